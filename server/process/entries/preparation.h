/* The work on one entry. It blocks, so the installer does it in a process of its own. */
#pragma once

#include "server/process/entries/installer.h"
#include "server/process/entries/problem.h"
#include "server/process/entries/sandbox.h"

/* Each label has a folder, in which whoever holds `lock` works:
 *
 *   draft/                   what is being copied or unpacked
 *   FINGERPRINT/frozen/      the entry as it was given, until it is installed
 *   FINGERPRINT/files/       the entry as trials find it
 *   FINGERPRINT/ready        its program and its summary, once `files` is complete
 *   FINGERPRINT/log          what its install step printed
 *   FINGERPRINT/trials/      the copies that unconfined trials play in */
typedef struct Preparation {
  const InstallOptions *options;
  const Sandbox *sandbox; /* NULL if nothing is confined */
  Entry *entry;
  const char *folder; /* of its label */
  Problem problem;
  Strings paths; /* that preparation_path() gave */
} Preparation;

/* Takes the entry to the stage `goal` or past it. False for a failure of the arena's own. */
bool prepare_entry(const InstallOptions *options, const Sandbox *sandbox, Entry *entry,
                   EntryStage goal, Error *error);

/* A path in the folder of the entry's fingerprint. It lasts as long as the preparation. */
const char *preparation_path(Preparation *work, const char *name);
/* The path of the draft, which is then not there. */
const char *preparation_clear_draft(Preparation *work);

/* freeze.c: copies and fingerprints the entry. A command is then ready. */
bool preparation_freeze(Preparation *work);

/* install.c: unpacks and builds a frozen package, unless that was done before. */
bool preparation_install(Preparation *work);

/* A program that works on the entry's files, under its limits and in its sandbox. */
typedef struct Step {
  const char *name;   /* for messages: "its install step" */
  const char *folder; /* to run in, and the only one to write in */
  const char *script; /* for sh */
  bool unpacks;       /* it is syrtis-unpack, which keeps to the size limits by itself */
} Step;

/* step.c */
bool preparation_run(Preparation *work, const Step *step);
