/* For the bots that the viewer starts, which have no result to carry their failure. */
#pragma once

#include "server/process/bot_process.h"

/* Says on stderr how the bot failed, with its last words. Silent if it did not fail. */
void bot_exit_complain(const char *who, const BotExit *exit);
