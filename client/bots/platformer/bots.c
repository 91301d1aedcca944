#include "client/bots/platformer/bots.h"

static const Strategy *const strategies[] = {&platformer_champion, &platformer_grid, NULL};

const GameBots platformer_bots = {.game = "platformer", .strategies = strategies};
