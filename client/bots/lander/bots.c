#include "client/bots/lander/bots.h"

static const Strategy *const strategies[] = {&lander_champion, &lander_soonest, NULL};

const GameBots lander_bots = {.game = "lander", .strategies = strategies};
