/* A tournament's entries: what each is, what it may see, and whether it has changed. */
#pragma once

#include "server/process/bots.h"
#include "server/process/entries/belongings.h"
#include "server/support/fingerprint.h"

/* Of one entry's folder, as it is given, unpacked and installed. */
enum { ENTRY_SIZE_LIMIT_MB = 1024, ENTRY_FILE_LIMIT = 100000 };

typedef enum EntryKind { ENTRY_BUILT_IN, ENTRY_COMMAND, ENTRY_FOLDER, ENTRY_ARCHIVE } EntryKind;

typedef struct Entry {
  Bot *bot;
  EntryKind kind;
  char *source;   /* the folder or the archive, resolved */
  Belongings own; /* for a folder, `files` are its contents */
  Fingerprint fingerprint;
  Strings sandbox; /* what the bot's points to */
  bool ready;      /* to play, or to be refused */
} Entry;

typedef struct EntryList {
  Entry *entries; /* in the order of the bots */
  size_t count;
  bool confined;
  Sandbox sandbox;
  Secrets secrets;
} EntryList;

/* Adds each folder and archive in `folder` as a bot, under its name. */
bool entry_list_add_submissions(BotList *bots, const char *folder, Error *error);

/* Set `confined`, `sandbox` and the contest's own `secrets` first. The bots outlive the field.
 * An entry that is at fault gets a refusal; this fails only for the organiser's mistakes. */
bool entry_list_examine(EntryList *field, BotList *bots, Error *error);

/* Makes the entry's bot start in `folder` of a sandbox with this view. */
void entry_list_confine(const EntryList *field, Entry *entry, const Mounts *visible,
                        const char *folder);

void entry_list_free(EntryList *field);
