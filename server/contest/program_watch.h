/* Notices when the program of a bot that plays without a copy is edited or rebuilt, so that the
 * results of two versions do not pass for those of one. */
#pragma once

#include "server/contest/job.h"
#include "server/process/entries/entry_list.h"

typedef struct ProgramWatch ProgramWatch;

/* Watches each built-in strategy's program, and the programs and source files that each unconfined
 * command names. Other files may be the bot's own output. The list outlives it. */
ProgramWatch *program_watch_create(const EntryList *list);

/* Fails if a program of the job's bots, which are the list's, has changed since then. */
bool program_watch_check(const ProgramWatch *watch, const Job *job, Error *error);

/* Takes NULL too. */
void program_watch_free(ProgramWatch *watch);
