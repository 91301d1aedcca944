/* The Déjà Vu machine: its state, its limits and its failures. docs/scripts.md has the language.
 *
 * All that it counts is counted in its own units, so a script stops at the same word everywhere.
 * A failure leaves by longjmp(), so whatever is under way keeps its memory in the Vm. Garbage is
 * collected only between words, and a word need not protect the objects that it holds. */
#pragma once

#include "client/script/code.h"
#include "client/script/heap.h"
#include "common/base/error.h"
#include "common/base/hash_map.h"
#include "common/base/random.h"
#include "common/base/text.h"

#include <setjmp.h>

#define NAME_ERROR "name-error"
#define TYPE_ERROR "type-error"
#define VALUE_ERROR "value-error"
#define UNICODE_ERROR "unicode-error"

typedef struct VmOptions {
  int64_t memory_bytes;
  int depth;        /* of calls */
  int stack_values; /* on the stack of values */
  uint64_t seed;
  Text *output; /* takes what is printed; NULL for stdout */
  void *host;   /* for the words that the caller adds */
} VmOptions;

typedef enum VmEnding {
  VM_RETURNED,
  VM_EXITED, /* by the word `exit` */
  VM_FAILED, /* a syntax error, or an error that nothing caught */
  VM_OVER_LIMIT,
} VmEnding;

typedef struct Frame {
  struct Frame *caller;
  const Instruction *called_at;
  Environment *environment;
  Generator *generator; /* once it has yielded */
  int size, depth;
  Value slots[];
} Frame;

struct Vm {
  const Instruction *at;
  Value *stack, *top; /* `top` is past the last value */
  Frame *frames, *frame;
  const char *frames_end;
  int64_t fuel; /* instructions that are left */
  int64_t budget;
  const char *budget_purpose;

  VmOptions options;
  Heap heap;
  Random random;
  Dict *idents;            /* by their names */
  List *literals;          /* keeps them alive */
  Dict *eva;               /* the words that start with "!" */
  Value characters[128];   /* strings of one ASCII character, or 0 */
  Value types[TYPE_COUNT]; /* what `type` gives */
  Value list_end, dict_end, arguments_end;
  const Builtin *range, *in;
  Unit prelude, script;
  HashMap variables;
  uint32_t scope_count;

  Text scratch;   /* for one word at a time */
  Value *pending; /* in place of recursion into pairs */
  size_t pending_capacity;
  int64_t printed_bytes, print_limit;
  bool in_mid_line; /* what was printed lacks its line end */

  jmp_buf resume, escape;
  VmEnding ending;
  Error failure; /* the last, caught or not */
  Text callers;  /* of the one that ended it, a line for each */
};

/* It has the standard words, and no limit on instructions yet. */
Vm *vm_create(const VmOptions *options);
void vm_free(Vm *vm);

/* Runs `action`, within which alone the functions below may be used. Unless that returns, the Vm's
 * `failure` says why, and the script cannot be called again. */
typedef void VmAction(Vm *vm, const void *context);
VmEnding vm_attempt(Vm *vm, VmAction *action, const void *context);

/* Compiles the one script, and gives it as a function. Both texts must outlive the Vm. */
Value vm_load(Vm *vm, const char *file, Span source);

/* interpreter.c: calls a function to its end. Not from within a word. */
void vm_call(Vm *vm, Value function);

/* `purpose` ends the message when it runs out: "for one reply". */
void vm_set_budget(Vm *vm, int64_t instructions, const char *purpose);

Ident *vm_intern(Vm *vm, Span name);

/* The variable that the running instruction means by that name, or NULL if there is none. */
Value *vm_find_variable(Vm *vm, Ident *name);
/* The same in its own block, where it is made if need be. */
Value *vm_local_variable(Vm *vm, Ident *name);

/* failure.c. An error goes to its `catch`; vm_stop() cannot be caught. Both name the word. */
__attribute__((format(printf, 3, 4))) _Noreturn void vm_raise(Vm *vm, const char *kind,
                                                              const char *format, ...);
__attribute__((format(printf, 3, 4))) _Noreturn void vm_stop(Vm *vm, VmEnding ending,
                                                             const char *format, ...);
_Noreturn void vm_throw(Vm *vm, const Ident *kind); /* keeps the last message */
_Noreturn void vm_refuse_syntax(Vm *vm, const char *file, int line, Span word, const char *reason);
_Noreturn void vm_raise_empty(Vm *vm);
/* For whichever of the fuel and the stack has run out. */
_Noreturn void vm_stop_exhausted(Vm *vm);

static inline void vm_charge(Vm *vm, size_t instructions) {
  if ((vm->fuel -= (int64_t)instructions) < 0)
    vm_stop_exhausted(vm);
}

/* For reading or copying text. */
static inline void vm_charge_bytes(Vm *vm, size_t bytes) {
  vm_charge(vm, bytes / 4);
}

static inline void vm_push(Vm *vm, Value value) {
  *vm->top++ = value;
  if (vm->top - vm->stack > vm->options.stack_values)
    vm_stop_exhausted(vm);
}

static inline Value vm_pop(Vm *vm) {
  if (vm->top == vm->stack)
    vm_raise_empty(vm);
  return *--vm->top;
}
