/* Serves a recording's telemetry to one bot: the work behind `syrtis replay -p`. */
#pragma once

#include "server/referee/recording/telemetry_replay.h"

/* `speed` is 0 for lockstep. Prints the findings. A bot may take as long as it likes, for it may
 * be in a debugger. */
bool replay_server_run(TelemetryReplay *telemetry, const char *address, int port, double speed,
                       Error *error);
