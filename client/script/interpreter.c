/* Runs instructions. A call is a Frame on the VM's own stack, never on C's. */
#include "client/script/dict.h"
#include "client/script/objects.h"
#include "client/script/words/words.h"

#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)

static _Noreturn void stop_for_depth(Vm *vm) {
  if (vm->frame->depth < vm->options.depth)
    vm_stop(vm, VM_OVER_LIMIT, "over the limit of %td KB for the variables of nested calls",
            (vm->frames_end - (char *)vm->frames) >> 10);
  vm_stop(vm, VM_OVER_LIMIT, "over the limit of %d nested calls", vm->options.depth);
}

/* NULL if there is no room. Its slots are not set. */
static inline Frame *push_frame(const Vm *vm, Frame *caller, const Instruction *at, int size,
                                Environment *environment) {
  Frame *frame = (Frame *)(caller->slots + caller->size);
  ptrdiff_t room = vm->frames_end - (char *)frame - (ptrdiff_t)sizeof(Frame);
  if (UNLIKELY(caller->depth >= vm->options.depth || room < size * (ptrdiff_t)sizeof(Value)))
    return NULL;
  *frame = (Frame){caller, at, environment, NULL, size, caller->depth + 1};
  return frame;
}

/* What follows its `yield` was paid for then. */
static void resume_generator(Vm *vm, Generator *generator) {
  if (!generator->yielded_at)
    vm_raise(vm, VALUE_ERROR, "the generator is running, or has ended");
  vm_charge(vm, generator->count / STEPS_PER_INSTRUCTION);
  Frame *frame = push_frame(vm, vm->frame, vm->at, (int)generator->count, generator->environment);
  if (!frame)
    stop_for_depth(vm);
  if (vm->top - vm->stack > vm->options.stack_values)
    vm_stop_exhausted(vm);
  memcpy(frame->slots, generator->slots, generator->count * sizeof(Value));
  frame->generator = generator;
  vm->frame = frame;
  vm->at = generator->yielded_at;
  generator->yielded_at = NULL;
}

static inline void clear_slots(Value *slots, int count) {
  for (int i = 0; i < count; i++)
    slots[i] = VALUE_NONE;
}

static void enter_environment(Vm *vm, int count) {
  Environment *environment =
      heap_allocate(vm, TYPE_ENVIRONMENT, sizeof(Environment) + (size_t)count * sizeof(Value));
  environment->outer = vm->frame->environment;
  environment->count = (size_t)count;
  clear_slots(environment->slots, count);
  vm->frame->environment = environment;
}

static inline Value *captured_variable(const Frame *frame, const Instruction *at) {
  Environment *environment = frame->environment;
  for (int i = 0; i < at->count; i++)
    environment = environment->outer; /* NOLINT(clang-analyzer-core.NullDereference) */
  return &environment->slots[at->slot];
}

/* The item of a list at a plain index within it; otherwise NULL. */
static inline Value *list_item(Value container, Value index) {
  const List *list = value_as(container, TYPE_LIST);
  double number = value_double(index);
  return list && number >= 0 && number < (double)(int64_t)list->count
             ? &list->items[(int64_t)number]
             : NULL;
}

/* `range` keeps its two ends in the loop's slots, and not in a new pair for each pass. */
static void begin_pass(const Vm *vm, Value *loop, Value function, Value state) {
  const Pair *ends = function == value_of(vm->range) ? value_as(state, TYPE_PAIR) : NULL;
  bool counts = ends && value_is_double(ends->first) && value_is_double(ends->second);
  loop[LOOP_FUNCTION] = function;
  loop[LOOP_STATE] = counts ? ends->first : state;
  loop[LOOP_LAST] = counts ? ends->second : VALUE_NONE;
}

/* The registers are in variables, and go back to the Vm round whatever may look at it. */
#define SAVE() (vm->at = at, vm->top = top, vm->frame = frame, vm->fuel = fuel)
#define LOAD() (at = vm->at, top = vm->top, frame = vm->frame, fuel = vm->fuel)
/* NOLINTBEGIN(bugprone-macro-parentheses): these hold statements and operators */
#define NEXT() goto *labels[(++at)->opcode]
#define ENTER(target)                                                                              \
  do {                                                                                             \
    at = (target);                                                                                 \
    if (UNLIKELY((fuel -= at->cost) < 0 || top > ceiling))                                         \
      goto exhausted;                                                                              \
    goto *labels[at->opcode];                                                                      \
  } while (0)
#define NEED(count)                                                                                \
  if (UNLIKELY(top - (count) < bottom))                                                            \
  goto empty
#define PUSH_OR_CALL(word)                                                                         \
  if (value_is_function(value = (word)))                                                           \
    goto call;                                                                                     \
  *top++ = value;                                                                                  \
  NEXT()
/* Below the stack's bottom lies VALUE_NONE, so a test of type is one of height as well. */
#define TWO_NUMBERS()                                                                              \
  if (UNLIKELY(!value_is_double(top[-1]) || !value_is_double(top[-2])))                            \
    goto BUILTIN;                                                                                  \
  a = value_double(top[-1]);                                                                       \
  b = value_double(top[-2])
#define GIVE_NUMBER(result)                                                                        \
  top[-2] = value_of_number(result);                                                               \
  top--;                                                                                           \
  NEXT()
#define DICT_AND_KEY()                                                                             \
  if (!(dict = value_as(top[-1], TYPE_DICT)) || top[-2] == VALUE_NONE)                             \
    goto BUILTIN;                                                                                  \
  SAVE()
/* A comparison mostly decides a jump, which is then made at once. */
#define COMPARE(operator)                                                                          \
  TWO_NUMBERS();                                                                                   \
  top -= 2;                                                                                        \
  if (at[1].opcode != OP_JUMP_UNLESS) {                                                            \
    *top++ = value_of_bool(a operator b);                                                          \
    NEXT();                                                                                        \
  }                                                                                                \
  if (a operator b)                                                                                \
    ENTER(at + 2);                                                                                 \
  ENTER(at + 1 + at[1].jump)
/* NOLINTEND(bugprone-macro-parentheses) */

/* NOLINTNEXTLINE(readability-function-size): threaded code has to be one function */
__attribute__((noinline)) static void interpret(Vm *vm) {
#define X(name) &&name, /* NOLINT(bugprone-macro-parentheses): a label */
  static const void *const labels[] = {OPCODES(X)};
#undef X
  const Value *const bottom = vm->stack;
  const Value *const ceiling = bottom + vm->options.stack_values;
  const Instruction *at = NULL;
  Value *top = NULL;
  Frame *frame = NULL;
  int64_t fuel = 0;
  Value value = 0;
  Value *place = NULL;
  List *list = NULL;
  Dict *dict = NULL;
  const Pair *pair = NULL;
  const Builtin *builtin = NULL;
  double a = 0;
  double b = 0;
  LOAD();
  ENTER(at);

CONSTANT:
  *top++ = at->constant;
  NEXT();
SLOT_WORD:
  PUSH_OR_CALL(frame->slots[at->slot]);
SLOT_GET:
  *top++ = frame->slots[at->slot];
  NEXT();
SLOT_SET:
  NEED(1);
  frame->slots[at->slot] = *--top;
  NEXT();
SLOTS_CLEAR:
  clear_slots(frame->slots + at->slot, at->count);
  NEXT();
CAPTURED_WORD:
  PUSH_OR_CALL(*captured_variable(frame, at));
CAPTURED_GET:
  *top++ = *captured_variable(frame, at);
  NEXT();
CAPTURED_SET:
  NEED(1);
  *captured_variable(frame, at) = *--top;
  NEXT();
ENVIRONMENT_ENTER:
  SAVE();
  enter_environment(vm, at->count);
  goto reload;
ENVIRONMENT_LEAVE:
  frame->environment = frame->environment->outer;
  NEXT();
GLOBAL_WORD:
  PUSH_OR_CALL(at->ident->global);
GLOBAL_GET:
  if (UNLIKELY(at->ident->global == VALUE_NONE))
    goto unnamed;
  *top++ = at->ident->global;
  NEXT();
GLOBAL_SET:
  NEED(1);
  at->ident->global = *--top;
  NEXT();
CLOSURE:
  SAVE();
  vm_push(vm, closure_create(vm, at->opened, frame->environment));
  goto reload;

JUMP:
  ENTER(at + at->jump);
JUMP_UNLESS:
  NEED(1);
  if (value_is_true(*--top))
    ENTER(at + 1);
  ENTER(at + at->jump);
REPEAT:
  place = &frame->slots[at->slot];
  if (UNLIKELY(*place >= TAG_DATA)) {
    SAVE();
    vm_raise(vm, TYPE_ERROR, "it needs a number");
  }
  a = value_number(*place);
  *place = value_of_number(a - 1);
  if (a > 0)
    ENTER(at + 1);
  ENTER(at + at->jump);
FOR_TAKE:
  NEED(1);
  if (!value_is_true(value = *--top))
    ENTER(at + at->jump);
  NEED(1);
  begin_pass(vm, &frame->slots[at->slot], value, *--top);
  ENTER(at + 1);
FOR_STEP: /* a jump back to FOR_TAKE follows it, and then the loop's end */
  place = &frame->slots[at->slot];
  if (place[LOOP_LAST] != VALUE_NONE) {
    a = value_double(place[LOOP_STATE]);
    if (a > value_double(place[LOOP_LAST]))
      ENTER(at + 2);
    *top++ = place[LOOP_STATE];
    place[LOOP_STATE] = value_of_number(a + 1);
    ENTER(at + at->jump);
  }
  if (place[LOOP_FUNCTION] == value_of(vm->in) && (list = value_as(place[LOOP_STATE], TYPE_LIST))) {
    if (!list->count)
      ENTER(at + 2);
    *top++ = list->items[--list->count];
    ENTER(at + at->jump);
  }
  *top++ = place[LOOP_STATE];
  PUSH_OR_CALL(place[LOOP_FUNCTION]);

TAIL_CALL:
  NEED(1);
  if (frame->caller) {
    at = frame->called_at;
    frame = frame->caller;
  }
CALL:
  NEED(1);
  PUSH_OR_CALL(*--top);
call:
  if (UNLIKELY(value == VALUE_NONE))
    goto unnamed;
  if (value_type(value) == TYPE_CLOSURE) {
    const Closure *closure = value_object(value);
    int size = closure->scope->frame_size;
    Frame *callee = push_frame(vm, frame, at, size, closure->environment);
    if (UNLIKELY(!callee)) {
      SAVE();
      stop_for_depth(vm);
    }
    frame = callee;
    clear_slots(frame->slots, size);
    fuel -= size / STEPS_PER_INSTRUCTION;
    ENTER(closure->scope->start);
  }
  if (value_type(value) == TYPE_GENERATOR) {
    SAVE();
    resume_generator(vm, value_object(value));
    goto reload;
  }
  builtin = value_object(value);
  if (!builtin->run)
    goto *labels[builtin->opcode];
  goto run_builtin;
RETURN:
  if (UNLIKELY(!frame->caller))
    goto HALT;
  at = frame->called_at;
  frame = frame->caller;
  if (UNLIKELY(top > ceiling))
    goto exhausted;
  NEXT();
BUILTIN:
  builtin = at->builtin;
run_builtin:
  SAVE();
  builtin_run(vm, builtin);
reload:
  if (UNLIKELY(heap_wants_review(&vm->heap)))
    heap_review(vm);
  LOAD();
  NEXT();

DUP:
  NEED(1);
  top[0] = top[-1];
  top++;
  NEXT();
DROP:
  NEED(1);
  top--;
  NEXT();
SWAP:
  NEED(2);
  value = top[-1];
  top[-1] = top[-2];
  top[-2] = value;
  NEXT();
OVER:
  NEED(2);
  top[0] = top[-2];
  top++;
  NEXT();
ROT:
  NEED(3);
  value = top[-3];
  top[-3] = top[-2];
  top[-2] = top[-1];
  top[-1] = value;
  NEXT();
NOT:
  NEED(1);
  top[-1] = value_of_bool(!value_is_true(top[-1]));
  NEXT();
AND:
  NEED(2);
  top--;
  top[-1] = value_of_bool(value_is_true(top[0]) && value_is_true(top[-1]));
  NEXT();
OR:
  NEED(2);
  top--;
  top[-1] = value_of_bool(value_is_true(top[0]) || value_is_true(top[-1]));
  NEXT();

ADD:
  TWO_NUMBERS();
  GIVE_NUMBER(a + b);
SUBTRACT:
  TWO_NUMBERS();
  GIVE_NUMBER(a - b);
MULTIPLY:
  TWO_NUMBERS();
  GIVE_NUMBER(a * b);
DIVIDE:
  TWO_NUMBERS();
  if (UNLIKELY(b == 0))
    goto BUILTIN;
  GIVE_NUMBER(a / b);
REMAINDER:
  TWO_NUMBERS();
  if (UNLIKELY(b == 0 || !number_is_whole(a) || !number_is_whole(b)))
    goto BUILTIN;
  GIVE_NUMBER((double)((int64_t)a % (int64_t)b));
INCREMENT:
  if (UNLIKELY(!value_is_double(top[-1])))
    goto BUILTIN;
  top[-1] = value_of_number(value_double(top[-1]) + 1);
  NEXT();
DECREMENT:
  if (UNLIKELY(!value_is_double(top[-1])))
    goto BUILTIN;
  top[-1] = value_of_number(value_double(top[-1]) - 1);
  NEXT();
LESS:
  COMPARE(<);
GREATER:
  COMPARE(>);
AT_MOST:
  COMPARE(<=);
AT_LEAST:
  COMPARE(>=);
EQUAL:
  COMPARE(==);
UNEQUAL:
  COMPARE(!=);

GET_FROM:
  if (!(place = list_item(top[-1], top[-2]))) {
    DICT_AND_KEY();
    if (!(place = dict_find(vm, dict, top[-2]))) {
      if (dict->fallback == VALUE_NONE)
        goto BUILTIN;
      place = &dict->fallback;
    }
    fuel = vm->fuel;
  }
  top[-2] = *place;
  top--;
  NEXT();
SET_TO:
  if (top[-3] == VALUE_NONE)
    goto BUILTIN;
  if ((place = list_item(top[-1], top[-2]))) {
    *place = top[-3];
    top -= 3;
    NEXT();
  }
  DICT_AND_KEY();
  *dict_insert(vm, dict, top[-2]) = top[-3];
  vm->top -= 3;
  goto reload;
HAS:
  DICT_AND_KEY();
  top[-2] = value_of_bool(dict_find(vm, dict, top[-2]));
  top--;
  fuel = vm->fuel;
  NEXT();
PUSH_TO:
  list = value_as(top[-1], TYPE_LIST);
  if (!list || list->count == list->capacity || top[-2] == VALUE_NONE)
    goto BUILTIN;
  list->items[list->count++] = top[-2];
  top -= 2;
  NEXT();
POP_FROM:
  if (!(list = value_as(top[-1], TYPE_LIST)) || !list->count)
    goto BUILTIN;
  top[-1] = list->items[--list->count];
  NEXT();
PAIR:
  if (top[-1] >= TAG_DATA || top[-2] >= TAG_DATA)
    goto BUILTIN;
  SAVE();
  top[-2] = pair_create(vm, top[-1], top[-2]);
  vm->top--;
  goto reload;
FIRST:
  if (!(pair = value_as(top[-1], TYPE_PAIR)))
    goto BUILTIN;
  top[-1] = pair->first;
  NEXT();
SECOND:
  if (!(pair = value_as(top[-1], TYPE_PAIR)))
    goto BUILTIN;
  top[-1] = pair->second;
  NEXT();

unnamed:
  SAVE();
  vm_raise(vm, NAME_ERROR, "nothing has that name");
empty:
  SAVE();
  vm_raise_empty(vm);
exhausted:
  SAVE();
  vm_stop_exhausted(vm);
HALT:
  SAVE();
}

void vm_call(Vm *vm, Value function) {
  static const Instruction start[] = {{.opcode = OP_CALL}, {.opcode = OP_HALT}};
  vm->at = start;
  vm_push(vm, function);
  heap_review(vm);
  /* An error that is caught comes back here, with the Vm at its handler. */
  setjmp(vm->resume);
  interpret(vm);
}
