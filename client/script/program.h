/* A plain program, which has arguments and input, and no budget. */
#pragma once

#include "client/script/vm.h"
#include "common/base/options.h"

typedef struct Program {
  const char *file; /* for messages */
  Span source;
  StringList arguments; /* `!args` has the file's name, and then these */
} Program;

extern const VmOptions program_options;

/* Reads a script's file into `source`, but no further than shows that it is too long. */
bool program_read(const char *path, Text *source, Error *error);

/* Runs it in a new Vm, and shows what it leaves on the stack. */
VmEnding program_run(Vm *vm, const Program *program);
