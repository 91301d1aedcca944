/* The small process that stands between the arena and each bot. It adopts all that the bot
 * leaves behind, drains its output, holds it to its limits, and kills the whole tree when the
 * arena says so or dies, however it dies. */
#pragma once

#include "common/base/strings.h"

#include <stdbool.h>
#include <stdint.h>

enum { BOT_LOG_LIMIT = 64 << 10 };

/* For the bot's whole tree of processes. 0 lifts a limit. */
typedef struct ProcessLimits {
  int64_t memory_mb; /* as tree_memory.h counts it */
  int64_t processes;
  int64_t output_mb; /* of stdout and stderr together, and of any one file */
  double cpu_s;
} ProcessLimits;

/* The descriptors that a bot may be given: its stdin, its stdout, and its number 3. */
enum { GIVEN_STDIN, GIVEN_STDOUT, GIVEN_CARRIER, GIVEN_COUNT };

typedef struct Launch {
  const char *const *argv; /* the program is looked up on PATH */
  const char *folder;      /* to start in, or NULL */
  ProcessLimits limits;
  int helpers;            /* processes of the arena's own in the tree, which the limit leaves out */
  int given[GIVEN_COUNT]; /* 0 for none */
  bool drawing;           /* sets SYRTIS_DRAW=1 */
  bool on_terminal;       /* it shares the arena's stdin and stderr, as a debugger needs */
  bool keeps_stdout;      /* with on_terminal: its stdout too, which otherwise goes to stderr */
  const char *javascript; /* a module that Node.js is to run first, or NULL */
} Launch;

/* The variables that the bot gets, as names and values in turn. */
Strings launch_environment(const Launch *launch);

/* What the keeper writes to the arena before it exits. The end of the bot's output follows. */
typedef struct KeeperReport {
  bool stopped;   /* by the keeper, rather than of its own accord */
  bool signalled; /* the keeper was, as when a scheduler ends a job: that is not the bot's fault */
  int status;     /* as from wait(), unless it was stopped */
  double cpu_s;   /* of the whole tree */
  char limit[96]; /* "used more than ...", or empty */
} KeeperReport;

/* For a freshly forked child with all signals blocked. The end of input on the socket `arena`
 * is the order to stop the bot. */
_Noreturn void keeper_run(const Launch *launch, int arena);
