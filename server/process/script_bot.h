/* How a script differs from the other bots that the arena starts. It counts its own instructions,
 * so it has no limit on CPU time. */
#pragma once

#include "server/process/bot_process.h"

/* What its allowances are charged with: it neither computes nor sleeps. Only the long wait that
 * ends a bot that gets nowhere is left, in case syrtis-bot itself should hang. */
static const Activity script_activity = {.cpu_s = 0, .busy = true};

/* For its random numbers. It gives nothing away about the trial's seed, which may be a secret. */
uint64_t script_seed(uint64_t trial_seed, int seat);

/* Sets the exit's `failure` from the end of its log, and marks a limit as one. */
void script_read_failure(BotExit *exit);
