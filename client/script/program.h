/* A plain program, which has arguments and input, and no budget.
 *
 * The language differs from the reference, gvx/deja, in these ways:
 * - There are no modules, files, prompts or `time`.
 * - `each`, `min`, `max`, `sqrt`, `pow`, `log`, `atan2`, `pi` and the sorting of strings are new.
 *   `print` and `.` work, as in the language's first years.
 * - Dictionaries keep their order, any ident can be an error's kind, and any standard word can be
 *   redefined.
 * - Plain faults are mended. For example `+ 1/3 1/6` is 1/2, a fraction with a number that is not
 *   whole gives a number, `sort-by` uses every item's key, and `getglobal` finds what `setglobal`
 *   has set. */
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
