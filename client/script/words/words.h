/* The words that are written in C. Each file of this folder has a table of them. */
#pragma once

#include "client/script/objects.h"

/* `args[0]` was on top of the stack, and so is written first. Gives what to push, or VALUE_NONE. */
typedef Value WordFunction(Vm *vm, const Value *args);

struct Builtin {
  Object object;
  const char *name; /* with "!" first, it goes into the dictionary `eva` */
  /* A letter for each argument that is taken off the stack for it: n(umber), r(ational: a number
   * or a fraction), i(dent), s(tring), p(air), b(lob), l(ist), d(ictionary), or . for any. */
  const char *takes;
  WordFunction *run; /* NULL if the opcode does it all */
  Opcode opcode;
};

/* A table of these ends with a row of zeros. */
#define FAST_WORD(name, takes, run, opcode)                                                        \
  { {.type = TYPE_BUILTIN, .marked = true}, name, takes, run, opcode }
#define WORD(name, takes, run) FAST_WORD(name, takes, run, OP_BUILTIN)

/* Defines a WordFunction that only gives `result`. */
#define EXPRESSION(name, result)                                                                   \
  static Value name(Vm *vm, const Value *args) {                                                   \
    (void)vm;                                                                                      \
    (void)args;                                                                                    \
    return (result);                                                                               \
  }

extern const Builtin control_words[], number_words[], random_words[], collection_words[],
    string_words[], blob_words[], output_words[];

/* The standard words that call others, in Déjà Vu. */
extern const char words_prelude[];

/* Gives a new Vm all of the above but the prelude. */
void words_install(Vm *vm);
/* Before vm_load(). */
void words_add(Vm *vm, const Builtin *words);
/* Makes `!name` give the value. */
void words_add_to_eva(Vm *vm, const char *name, Value value);

void builtin_run(Vm *vm, const Builtin *builtin);

_Noreturn void words_refuse_type(Vm *vm, const char *wanted, Value given);

/* How many values lie above the topmost `mark` on the stack. Raises an error if there is none. */
size_t words_count_to_mark(Vm *vm, Value mark);

/* Of a number or a fraction. */
double words_rational(Value value);

/* Drops the fraction, and holds it between the two. A NaN gives `low`. */
static inline int64_t words_clamp(Value number, int64_t low, int64_t high) {
  double given = value_number(number);
  return given >= (double)high ? high : given > (double)low ? (int64_t)given : low;
}

/* blobs.c: `get-from` and `set-to` do these for a blob. */
Value blob_get(Vm *vm, const Value *args);
Value blob_set(Vm *vm, const Value *args);

/* sort.c: sorts the second list in place, by the first or, given `false`, by itself. */
Value list_sort(Vm *vm, const Value *args);

/* output.c */
void words_print(Vm *vm, Span text);
/* Top first, as a list is shown. */
void words_print_stack(Vm *vm);
