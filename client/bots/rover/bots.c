#include "client/bots/rover/champion/champion.h"
#include "client/bots/rover/field.h"
#include "common/games/rover/messages.h"

static const Strategy *const strategies[] = {&rover_champion, &rover_field, NULL};

const GameBots rover_bots = {
    .game = "rover", .strategies = strategies, .is_prompt = rover_is_prompt};
