/* Freezes, unpacks and builds entries beside whatever else runs on a loop. It takes entries at any
 * time, works on each in a process of its own, and leaves the signals to its caller. */
#pragma once

#include "server/net/event_loop.h"
#include "server/process/entries/entry.h"
#include "server/process/keeper.h"

enum { DEFAULT_INSTALL_S = 600 };

typedef struct InstallOptions {
  const char *folder; /* resolved: where the copies are kept from one command to the next */
  bool confined;
  bool always_confined;   /* the command has no --no-confine to suggest */
  StringList shared;      /* what every entry may read */
  const Secrets *secrets; /* what none may; more can be added at any time */
  double time_s;          /* for each step */
  int64_t jobs;           /* entries side by side */
  ProcessLimits limits;
} InstallOptions;

typedef struct Installer Installer;

/* With a `failure` of the arena's own, such as a full disk, the entry is as it was and may be added
 * again. Otherwise it is NULL, and the entry has reached its goal or has a refusal. It may add
 * entries, but not free the installer. */
typedef void EntryCallback(void *context, Entry *entry, const Error *failure);

/* NULL if the folder cannot be made, or entries cannot be confined. `options` outlives it. */
Installer *installer_create(EventLoop *loop, const InstallOptions *options, Error *error);

/* Takes an entry that is not built in to a later stage. The callback runs once, from the loop.
 * Until then the entry and its bot stay where they are, unchanged. Entries with the same label and
 * fingerprint share their copies, so discard one only when no other is in use. */
void installer_add(Installer *installer, Entry *entry, EntryStage goal, EntryCallback *callback,
                   void *context);

/* Ends the work under way. No callback runs any more. */
void installer_free(Installer *installer);
