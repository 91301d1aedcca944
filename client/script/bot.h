/* A script as a bot: it is called with each message, and has a budget for each reply.
 *
 * A word costs one instruction each time that it runs, `a!b` costs four, and a test or a pass of a
 * loop adds about two. A long word costs about one for each item, each 4 bytes of text and each 8
 * bytes of new memory. Trigonometry costs 10 more, and printing a number that is not whole 40. The
 * words up to the next test or jump are paid for together, before they run. Drawings are paid for
 * whether or not anyone watches, so the counts are fixed for a version of Syrtis.
 *
 * Memory is what the script can still reach, and is checked after each 8 MB that it allocates. No
 * `catch` stops a limit. */
#pragma once

#include "client/runtime/strategy.h"
#include "client/script/program.h"

enum { REPLY_BUDGET = 1000000, FIRST_REPLY_BUDGET = 20000000, SCRIPT_MEMORY_LIMIT = 64 << 20 };

/* A Player's `bot`, for script_strategy, which frees it. */
typedef struct ScriptBot {
  Vm *vm;
  int64_t first_budget, budget;
  const Ident *handler;
  Value script;            /* until it has been run */
  Text commands, drawings; /* of the reply so far */
  int messages, moves;
  VmEnding ending;
} ScriptBot;

extern const Strategy script_strategy;

/* The program's texts must outlive it. Its `ending` tells whether it compiled. `output` is as for a
 * Vm. */
ScriptBot *script_bot_create(const Program *program, uint64_t seed, Text *output);
