/* A folder with an entry for each team. */
#pragma once

#include "server/process/bots.h"
#include "server/process/entries/secrets.h"

/* Adds each folder and file in `folder` as a bot, under its name. Leaves out the secrets, and names
 * on stderr the documents that it leaves out. Several under one name are one bot, with a refusal.
 */
bool submissions_add(BotList *bots, const char *folder, const Secrets *secrets, Error *error);
