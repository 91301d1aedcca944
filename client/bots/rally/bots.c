#include "client/bots/rally/novice.h"
#include "client/bots/rally/searcher.h"

static const Strategy *const strategies[] = {&rally_champion, &rally_racer, &rally_novice, NULL};

const GameBots rally_bots = {.game = "rally", .strategies = strategies};
