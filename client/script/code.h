/* What the compiler makes, and the interpreter runs. */
#pragma once

#include "client/script/syntax.h"

/* Those from RETURN on are standard words. From ADD on they do only the common case, and leave the
 * rest to the word's function. */
/* clang-format off */
#define OPCODES(X)                                                                                 \
  X(CONSTANT) X(SLOT_WORD) X(SLOT_GET) X(SLOT_SET) X(SLOTS_CLEAR)                                  \
  X(CAPTURED_WORD) X(CAPTURED_GET) X(CAPTURED_SET) X(ENVIRONMENT_ENTER) X(ENVIRONMENT_LEAVE)       \
  X(GLOBAL_WORD) X(GLOBAL_GET) X(GLOBAL_SET) X(CLOSURE) X(BUILTIN) X(HALT)                         \
  X(JUMP) X(JUMP_UNLESS) X(REPEAT) X(FOR_TAKE) X(FOR_STEP) X(RETURN)                               \
  X(CALL) X(TAIL_CALL) X(DUP) X(DROP) X(SWAP) X(OVER) X(ROT) X(NOT) X(AND) X(OR)                   \
  X(ADD) X(SUBTRACT) X(MULTIPLY) X(DIVIDE) X(REMAINDER) X(INCREMENT) X(DECREMENT)                  \
  X(LESS) X(GREATER) X(AT_MOST) X(AT_LEAST) X(EQUAL) X(UNEQUAL)                                    \
  X(GET_FROM) X(SET_TO) X(HAS) X(PUSH_TO) X(POP_FROM) X(PAIR) X(FIRST) X(SECOND)
/* clang-format on */

#define X(name) OP_##name,
typedef enum Opcode { OPCODES(X) } Opcode;
#undef X

/* Each of these goes on by charging for the stretch of code that it goes to. */
static inline bool opcode_ends_stretch(Opcode opcode) {
  return opcode >= OP_JUMP && opcode <= OP_RETURN;
}

/* A `for` loop keeps these in its frame. */
enum { LOOP_FUNCTION, LOOP_STATE, LOOP_LAST, LOOP_SLOTS };

/* So many slots that are cleared, or environments that are passed, cost one instruction. */
enum { STEPS_PER_INSTRUCTION = 4 };

typedef struct Instruction {
  Opcode opcode;
  int cost; /* of all from here to the end of the stretch, which is paid on coming here */
  int slot;
  int count; /* of the slots to make or clear, or of the environments out to the variable's */
  union {
    Value constant;
    Ident *ident;
    const Builtin *builtin;
    const struct Scope *opened;
    int jump; /* in instructions from here */
  };
  const Token *token;
  const struct Scope *scope;
} Instruction;

/* A function, or a statement's block. Its variables are slots of the call's frame, or of an
 * Environment if there is a function within it. */
typedef struct Scope {
  const struct Scope *outer; /* NULL for the file, whose variables are the globals */
  const struct Unit *unit;
  uint32_t number;
  int size;       /* its variables, and then one slot for a dictionary if it is open */
  int first_slot; /* in the frame */
  bool is_open;   /* `local` may make variables whose names are computed */
  bool is_captured, is_function;
  /* A function's */
  const Instruction *start;
  int start_index, frame_size;
  /* A `try`'s */
  const struct Handler *handlers;
  struct Scope *next; /* in its unit */
} Scope;

typedef struct Handler {
  const Ident *error;
  int start_index;
  const struct Handler *next;
} Handler;

/* One compiled text. */
typedef struct Unit {
  const char *file; /* NULL for the prelude, which errors do not name */
  Syntax syntax;
  Instruction *code;
  size_t count, capacity;
  Scope *scopes;
  const Scope *top;
  Handler *handlers; /* room for one for each token */
  size_t handler_count;
} Unit;

/* In the VM's table of variables, whose values are an index in the scope plus 1. */
static inline uint64_t variable_key(const Scope *scope, const Ident *name) {
  return (uint64_t)scope->number << 32 | name->number;
}

static inline bool scope_has_environment(const Scope *scope) {
  return scope->is_captured && scope->size;
}

/* Fills a unit of zeros but for its `file`. `source` must outlive it. A syntax error stops the VM.
 */
void unit_compile(Vm *vm, Unit *unit, Span source);
void unit_free(Unit *unit);
