/* The one bot that a command starts for its user: any entry, installed but not confined. */
#pragma once

#include "server/process/entries/entry_list.h"

typedef struct OwnBot {
  BotList list;
  EntryList entries;
} OwnBot;

/* `spec` is as for --bot. NULL on failure. Call own_bot_free() either way. */
const Bot *own_bot_prepare(OwnBot *own, const char *spec, Error *error);
void own_bot_free(OwnBot *own);
