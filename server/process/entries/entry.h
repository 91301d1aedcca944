/* A bot as someone handed it in, on its way to being played. docs/entries.md has the rule. */
#pragma once

#include "server/process/bots.h"
#include "server/process/entries/command.h"
#include "server/support/fingerprint.h"

typedef enum EntryKind {
  ENTRY_BUILT_IN,
  ENTRY_COMMAND,
  ENTRY_PACKAGE, /* a folder, an archive or one source file */
} EntryKind;

typedef enum EntryStage {
  ENTRY_NEW,
  ENTRY_FROZEN,    /* it has a fingerprint, and its source is no longer needed */
  ENTRY_READY,     /* its bot can be played, or has a refusal */
  ENTRY_DISCARDED, /* its copies are deleted */
} EntryStage;

typedef struct Entry {
  Bot *bot; /* borrowed; it is changed to start the entry's copy */
  EntryKind kind;
  EntryStage stage;
  char *source;       /* of a package, resolved */
  CommandFiles files; /* of a command */
  Fingerprint fingerprint;
  char *summary;   /* what runs, for people; NULL until it is ready, and after a refusal */
  char *note;      /* "gets only ...", if a confined command lacks something; or NULL */
  Text log;        /* the end of what its install step printed */
  char *log_path;  /* where that is kept after a refusal, or NULL */
  Strings sandbox; /* what the bot's points to */
} Entry;

/* Tells what the bot is. Fails only if it names a package that is not there. Call entry_free()
 * either way. */
bool entry_init(Entry *entry, Bot *bot, Error *error);

/* Makes a command ready to run where it is, unconfined. */
void entry_run_in_place(Entry *entry);

/* Its package or its program, which is no secret from it; or NULL. */
const char *entry_own_path(const Entry *entry);

void entry_free(Entry *entry);
