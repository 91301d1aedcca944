/* The entries of a command that knows them all from the start, and can wait for them. */
#pragma once

#include "server/process/entries/installer.h"

/* Set `options` and add the contest's own `secrets` first. Without `options.folder` the copies are
 * kept in a temporary one. It must stay where it is until it is freed. */
typedef struct EntryList {
  InstallOptions options;
  Secrets secrets;
  Entry *entries; /* in the order of the bots */
  size_t count;
  char *temporary_folder;
} EntryList;

/* Tells what each bot is, and makes the entries secrets from each other. The bots outlive the list.
 * Call entry_list_free() either way. */
bool entry_list_init(EntryList *list, BotList *bots, Error *error);

/* Runs the loop until each entry is at the stage `goal` or has a refusal; with `wanted`, only those
 * for which it is true. False if it was interrupted, or if the arena failed. */
bool entry_list_advance(EntryList *list, EventLoop *loop, EntryStage goal, const bool *wanted,
                        Error *error);

/* Both of those for a user's own bots: commands run where they are, and packages are installed. */
bool entry_list_install(EntryList *list, BotList *bots, Error *error);
/* The same, but it fails on a refusal too, and shows the end of the install step's output. */
bool entry_list_prepare(EntryList *list, BotList *bots, Error *error);

/* The bots that it made ready can then no longer be played. */
void entry_list_free(EntryList *list);
