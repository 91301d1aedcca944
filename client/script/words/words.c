#include "client/script/words/words.h"

#include "client/script/dict.h"
#include "client/script/format.h"
#include "common/base/alloc.h"

#include <math.h>

enum { ARGUMENT_LIMIT = 3 };

const char words_prelude[] = "func for:\n"
                             "  while dup:\n"
                             "    call\n"
                             "  drop\n"
                             "func while test action:\n"
                             "  while test:\n"
                             "    action\n"
                             "$ outer inner:\n"
                             "  labda:\n"
                             "    outer inner\n"
                             "over-3 a b c:\n"
                             "  @c @a @b @c\n"
                             "once:\n"
                             "  @pass false\n"
                             "list:\n"
                             "  local :items []\n"
                             "  for item:\n"
                             "    push-to items @item\n"
                             "  items\n"
                             "map action:\n"
                             "  for item in swap :]:\n"
                             "    action @item\n"
                             "  [\n"
                             "replace:\n"
                             "  join swap split\n"
                             "sort:\n"
                             "  (sort) false\n"
                             "sort-by key items:\n"
                             "  local :keys []\n"
                             "  for item each items:\n"
                             "    push-to keys key @item\n"
                             "  (sort) keys items\n";

void words_add_to_eva(Vm *vm, const char *name, Value value) {
  *dict_insert(vm, vm->eva, value_of(vm_intern(vm, span_of(name)))) = value;
}

static Ident *define(Vm *vm, const char *name, Value value) {
  Ident *ident = vm_intern(vm, span_of(name));
  ident->global = value == VALUE_NONE ? value_of(ident) : value;
  return ident;
}

void words_add(Vm *vm, const Builtin *words) {
  for (const Builtin *word = words; word->name; word++) {
    if (word->name[0] == '!')
      words_add_to_eva(vm, word->name + 1, value_of(word));
    else
      define(vm, word->name, value_of(word))->builtin = word;
  }
}

void words_install(Vm *vm) {
  static const Builtin *const tables[] = {control_words,   number_words, random_words,
                                          output_words,    string_words, blob_words,
                                          collection_words};
  static const char *const types[TYPE_COUNT] = {"num",  "frac", "ident", "str",  "pair", "blob",
                                                "list", "dict", "func",  "func", "func", "func"};
  vm->eva = dict_create(vm);
  for (size_t i = 0; i < COUNT_OF(tables); i++)
    words_add(vm, tables[i]);
  for (size_t i = 0; i < COUNT_OF(types); i++)
    vm->types[i] = value_of(vm_intern(vm, span_of(types[i])));
  define(vm, "eva", value_of(vm->eva));
  define(vm, "true", VALUE_TRUE);
  define(vm, "false", VALUE_FALSE);
  define(vm, "pi", value_of_number(M_PI));
  /* These stand for their own idents. */
  define(vm, "(", VALUE_NONE);
  vm->arguments_end = define(vm, ")", VALUE_NONE)->global;
  vm->list_end = define(vm, "]", VALUE_NONE)->global;
  vm->dict_end = define(vm, "}", VALUE_NONE)->global;
  vm->range = vm_intern(vm, span_of("range"))->builtin;
  vm->in = vm_intern(vm, span_of("in"))->builtin;
}

void words_refuse_type(Vm *vm, const char *wanted, Value given) {
  vm_raise(vm, TYPE_ERROR, "it needs %s, not %s", wanted, format_type(value_type(given)));
}

void builtin_run(Vm *vm, const Builtin *builtin) {
  static const uint8_t types[128] = {
      ['n'] = TYPE_NUMBER, ['r'] = TYPE_NUMBER, ['i'] = TYPE_IDENT, ['s'] = TYPE_STRING,
      ['p'] = TYPE_PAIR,   ['b'] = TYPE_BLOB,   ['l'] = TYPE_LIST,  ['d'] = TYPE_DICT};
  Value args[ARGUMENT_LIMIT];
  int count = 0;
  int wrong = -1;
  for (char letter = 0; (letter = builtin->takes[count]); count++) {
    Value value = args[count] = vm->top[-1 - count];
    if (value == VALUE_NONE)
      vm_raise_empty(vm);
    if (letter != '.' && value_type(value) != types[(int)letter] && wrong < 0 &&
        (letter != 'r' || value_type(value) != TYPE_FRACTION))
      wrong = count;
  }
  vm->top -= count;
  if (wrong >= 0)
    words_refuse_type(vm, format_type(types[(int)builtin->takes[wrong]]), args[wrong]);
  Value result = builtin->run(vm, args);
  if (result != VALUE_NONE)
    vm_push(vm, result);
}

size_t words_count_to_mark(Vm *vm, Value mark) {
  const Value *place = vm->top;
  while (place > vm->stack && place[-1] != mark)
    place--;
  size_t count = (size_t)(vm->top - place);
  vm_charge(vm, count);
  if (place == vm->stack) {
    vm->top = vm->stack;
    vm_raise(vm, "stack-empty", "there is no \"%s\" to close it",
             ((Ident *)value_object(mark))->name->bytes);
  }
  return count;
}
