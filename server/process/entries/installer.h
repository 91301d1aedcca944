/* Copies or unpacks entries into folders of their own, and runs their install steps. */
#pragma once

#include "server/process/bot_process.h"
#include "server/process/entries/entry_list.h"

typedef struct InstallOptions {
  const char *folder; /* where installed entries are kept from one command to the next */
  double time_s;      /* for each step */
  int64_t jobs;       /* steps side by side */
  ProcessLimits limits;
} InstallOptions;

/* Makes ready each entry for which `wanted` is true. One that fails gets a refusal, which is shown
 * on stderr. False if it was interrupted, or if the arena itself failed. */
bool installer_run(EventLoop *loop, EntryList *field, const bool *wanted,
                   const InstallOptions *options, Error *error);
