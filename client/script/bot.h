/* A script as a bot: it is called with each message, and has a budget for each reply. */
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
