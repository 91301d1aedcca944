#include "client/script/program.h"

#include "client/script/format.h"
#include "client/script/words/words.h"

#include <errno.h>
#include <stdio.h>

const VmOptions program_options = {
    .memory_bytes = 1 << 30, .depth = 1000000, .stack_values = 10000000, .seed = 1};

static bool read_past(FILE *file, size_t limit, Text *out) {
  char block[4096];
  for (size_t length = 0; out->length <= limit && (length = fread(block, 1, sizeof block, file));)
    text_add_span(out, (Span){block, length});
  return !ferror(file);
}

bool program_read(const char *path, Text *source, Error *error) {
  FILE *file = fopen(path, "re");
  bool ok = (file && read_past(file, SOURCE_LIMIT, source)) ||
            FAIL(error, "%s: %s", path, strerror(errno));
  if (file)
    fclose(file);
  return ok;
}

static Value read_input(Vm *vm, const Value *args) {
  if (args[0] != value_of(vm_intern(vm, span_of("stdin"))))
    vm_raise(vm, VALUE_ERROR, "a script has no files, and reads only :stdin");
  Text *input = format_begin(vm);
  if (!read_past(stdin, (size_t)vm->options.memory_bytes, input))
    vm_raise(vm, VALUE_ERROR, "cannot read the input: %s", strerror(errno));
  heap_require(vm, (double)input->length);
  return blob_create(vm, input->length, text_span(input));
}

static void add_argument(Vm *vm, List *arguments, const char *argument) {
  Span text = span_of(argument);
  Quoted escaped = span_quote(text);
  list_add(vm, arguments,
           string_create(vm, span_utf8_length(text) == text.length ? text : span_of(escaped.text)));
}

static void run(Vm *vm, const void *context) {
  static const Builtin words[] = {WORD("!read", ".", read_input), {.name = NULL}};
  const Program *program = context;
  List *arguments = list_create(vm, 0);
  add_argument(vm, arguments, program->file);
  for (size_t i = 0; i < program->arguments.count; i++)
    add_argument(vm, arguments, program->arguments.items[i]);
  words_add_to_eva(vm, "args", value_of(arguments));
  words_add(vm, words);
  vm_call(vm, vm_load(vm, program->file, program->source));
}

static void show_result(Vm *vm, const void *context) {
  (void)context;
  words_print(vm, span_of("Result:\n"));
  words_print_stack(vm);
}

VmEnding program_run(Vm *vm, const Program *program) {
  VmEnding ending = vm_attempt(vm, run, program);
  if (ending > VM_EXITED)
    return ending;
  return vm->top > vm->stack ? vm_attempt(vm, show_result, NULL) : VM_RETURNED;
}
