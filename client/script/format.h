/* Values as text. These charge for their work, and hold `out` to the limit on memory. */
#pragma once

#include "client/script/vm.h"

/* With up to 15 digits. */
void format_number(Vm *vm, Text *out, double number);

/* As `!.` shows it: much as a script would write it. */
void format_value(Vm *vm, Text *out, Value value);

/* "a list" */
const char *format_type(Type type);

/* The Vm's `scratch`, emptied. */
Text *format_begin(Vm *vm);
void format_add(Vm *vm, Text *out, Span text);
