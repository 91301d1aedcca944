#include "client/bots/rover/champion/champion.h"
#include "client/bots/rover/field.h"

static const Strategy *const strategies[] = {&rover_champion, &rover_field, NULL};

const GameBots rover_bots = {.game = "rover", .strategies = strategies};
