/* Starts a bot, on the terminal, and sends it a recording's telemetry. */
#pragma once

#include "server/net/replay_server.h"
#include "server/process/bots.h"

/* `speed` is 0 for lockstep, and `seed` is a script's. Fails if the bot never connects. */
bool replayed_bot_run(TelemetryReplay *telemetry, const Bot *bot, uint64_t seed, double speed,
                      Error *error);
