/* Printing. `!print` takes text or a number, and `!.` shows any value. With `\` no line end
 * follows, and with `(` they take all values up to a `)`. */
#include "client/script/format.h"
#include "client/script/words/words.h"

#include <stdio.h>

enum { WRITING_COST = 20 };

void words_print(Vm *vm, Span text) {
  vm_charge(vm, WRITING_COST);
  bool had_room = vm->printed_bytes <= vm->print_limit;
  if ((vm->printed_bytes += (int64_t)text.length) > vm->print_limit)
    text = span_of(had_room ? "\n(the rest of what the script prints is left out)\n" : "");
  if (text.length)
    vm->in_mid_line = text.data[text.length - 1] != '\n';
  if (vm->options.output)
    text_add_span(vm->options.output, text);
  else
    fwrite(text.data, 1, text.length, stdout);
}

static void add_plain(Vm *vm, Text *out, Value value) {
  if (value_type(value) == TYPE_STRING)
    format_add(vm, out, value_span(value));
  else if (value_type(value) == TYPE_NUMBER)
    format_number(vm, out, value_number(value));
  else
    words_refuse_type(vm, "a number or a string (`!.` shows any value)", value);
}

typedef enum Style { PLAIN = 0, QUOTED = 1, MANY = 2, NO_LINE_END = 4 } Style;

static Value print(Vm *vm, unsigned style) {
  Text *out = format_begin(vm);
  size_t count = style & MANY ? words_count_to_mark(vm, vm->arguments_end) : 1;
  for (size_t i = 0; i < count; i++) {
    format_add(vm, out, span_of(i && style & QUOTED ? " " : ""));
    (style & QUOTED ? format_value : add_plain)(vm, out, vm_pop(vm));
  }
  if (style & MANY)
    vm_pop(vm);
  text_add(out, style & NO_LINE_END ? "" : "\n");
  words_print(vm, text_span(out));
  return VALUE_NONE;
}

EXPRESSION(print_line, print(vm, PLAIN))
EXPRESSION(print_part, print(vm, NO_LINE_END))
EXPRESSION(print_many, print(vm, MANY))
EXPRESSION(print_many_parts, print(vm, MANY | NO_LINE_END))
EXPRESSION(show_line, print(vm, QUOTED))
EXPRESSION(show_part, print(vm, QUOTED | NO_LINE_END))
EXPRESSION(show_many, print(vm, QUOTED | MANY))
EXPRESSION(show_many_parts, print(vm, QUOTED | MANY | NO_LINE_END))

void words_print_stack(Vm *vm) {
  Text *out = format_begin(vm);
  text_add(out, vm->top > vm->stack ? "[ " : "[");
  for (const Value *value = vm->top; value-- > vm->stack;) {
    format_value(vm, out, *value);
    format_add(vm, out, span_of(" "));
  }
  text_add(out, "]\n");
  words_print(vm, text_span(out));
}

static Value show_stack(Vm *vm, const Value *args) {
  (void)args;
  words_print_stack(vm);
  return VALUE_NONE;
}

/* The file's name is left out of the cost, which must not depend on it. */
static Value show_last_error(Vm *vm, const Value *args) {
  (void)args;
  Text *out = format_begin(vm);
  text_format(out, "%s\n", vm->failure.message);
  words_print(vm, text_span(out));
  return VALUE_NONE;
}

const Builtin output_words[] = {
    WORD("!print", "", print_line),
    WORD("!print\\", "", print_part),
    WORD("!print(", "", print_many),
    WORD("!print\\(", "", print_many_parts),
    WORD("!.", "", show_line),
    WORD("!.\\", "", show_part),
    WORD("!.(", "", show_many),
    WORD("!.\\(", "", show_many_parts),
    WORD("!(print-stack)", "", show_stack),
    WORD("print-traceback", "", show_last_error),
    /* Their names in the language's first years. */
    WORD("print", "", print_line),
    WORD("print(", "", print_many),
    WORD(".", "", show_line),
    {.name = NULL},
};
