/* Variables by computed names, the stack, truth, calls and errors. */
#include "client/script/dict.h"
#include "client/script/words/words.h"

static Value get(Vm *vm, const Value *args) {
  const Ident *name = value_object(args[0]);
  const Value *variable = vm_find_variable(vm, value_object(args[0]));
  if (!variable)
    vm_raise(vm, NAME_ERROR, "nothing has the name %s", span_quote(string_span(name->name)).text);
  return *variable;
}

static Value get_global(Vm *vm, const Value *args) {
  const Ident *name = value_object(args[0]);
  if (name->global == VALUE_NONE)
    vm_raise(vm, NAME_ERROR, "no global has the name %s", span_quote(string_span(name->name)).text);
  return name->builtin ? value_of(name->builtin) : name->global;
}

static Value set_global(Vm *vm, const Value *args) {
  (void)vm;
  ((Ident *)value_object(args[0]))->global = args[1];
  return VALUE_NONE;
}

static Value set(Vm *vm, const Value *args) {
  Value *variable = vm_find_variable(vm, value_object(args[0]));
  if (!variable)
    return set_global(vm, args);
  *variable = args[1];
  return VALUE_NONE;
}

static Value set_local(Vm *vm, const Value *args) {
  *vm_local_variable(vm, value_object(args[0])) = args[1];
  return VALUE_NONE;
}

static Value list_globals(Vm *vm, const Value *args) {
  (void)args;
  List *names = list_create(vm, 0);
  uint32_t index = 0;
  for (const DictEntry *entry = NULL; (entry = dict_next(vm, vm->idents, &index));)
    if (((Ident *)value_object(entry->value))->global != VALUE_NONE)
      list_add(vm, names, entry->value);
  return value_of(names);
}

EXPRESSION(exists, value_of_bool(vm_find_variable(vm, value_object(args[0]))))
EXPRESSION(type_of, vm->types[value_type(args[0])])
EXPRESSION(pass, VALUE_NONE)
EXPRESSION(choose_by, value_is_true(args[0]) ? args[1] : args[2])
EXPRESSION(just_one, value_of_bool(value_is_true(args[0]) != value_is_true(args[1])))
EXPRESSION(equal, value_of_bool(value_equals(vm, args[0], args[1])))
EXPRESSION(unequal, value_of_bool(!value_equals(vm, args[0], args[1])))

static Value clear(Vm *vm, const Value *args) {
  (void)args;
  vm->top = vm->stack;
  return VALUE_NONE;
}

static Value repeat_value(Vm *vm, const Value *args) {
  int64_t count = words_clamp(args[0], 0, (int64_t)vm->options.stack_values + 1);
  vm_charge(vm, (size_t)count);
  while (count--)
    vm_push(vm, args[1]);
  return VALUE_NONE;
}

static Frame *calling_frame(Vm *vm) {
  if (!vm->frame->caller)
    vm_raise(vm, VALUE_ERROR, "no function is running");
  return vm->frame;
}

/* Starts the function again, with the variables that it has. */
static Value recurse(Vm *vm, const Value *args) {
  (void)args;
  Frame *frame = calling_frame(vm);
  const Scope *scope = vm->at->scope;
  for (; !scope->is_function; scope = scope->outer) {
    vm_charge(vm, 1);
    if (scope_has_environment(scope))
      frame->environment = frame->environment->outer;
  }
  const Instruction *start = scope->start + scope_has_environment(scope);
  vm_charge(vm, (size_t)start->cost);
  if (vm->top - vm->stack > vm->options.stack_values)
    vm_stop_exhausted(vm);
  vm->at = start - 1;
  return VALUE_NONE;
}

/* Returns, and gives a function that goes on from here. */
static Value yield(Vm *vm, const Value *args) {
  (void)args;
  const Frame *frame = calling_frame(vm);
  size_t count = (size_t)frame->size;
  Generator *generator = frame->generator;
  vm_charge(vm, count / STEPS_PER_INSTRUCTION);
  if (!generator)
    generator = heap_allocate(vm, TYPE_GENERATOR, sizeof(Generator) + count * sizeof(Value));
  *generator = (Generator){generator->object, vm->at, frame->environment, count};
  memcpy(generator->slots, frame->slots, count * sizeof(Value));
  vm->at = frame->called_at;
  vm->frame = frame->caller;
  return value_of(generator);
}

static Value exit_script(Vm *vm, const Value *args) {
  (void)args;
  vm_stop(vm, VM_EXITED, "the script ends here");
}

static _Noreturn void raise_with(Vm *vm, Value kind, const char *message) {
  vm_raise(vm, ((Ident *)value_object(kind))->name->bytes, "%.400s", message);
}

static Value raise_plain(Vm *vm, const Value *args) {
  raise_with(vm, args[0], "the script raised an error");
}

static Value raise_message(Vm *vm, const Value *args) {
  raise_with(vm, args[0], value_span(args[1]).data);
}

static Value raise_again(Vm *vm, const Value *args) {
  if (!vm->failure.message[0])
    raise_plain(vm, args);
  vm_throw(vm, value_object(args[0]));
}

static Value raise_error(Vm *vm, const Value *args) {
  (void)args;
  return raise_plain(vm, &(Value){value_of(vm_intern(vm, span_of("error")))});
}

const Builtin control_words[] = {
    WORD("get", "i", get),
    WORD("getglobal", "i", get_global),
    WORD("set", "i.", set),
    WORD("setglobal", "i.", set_global),
    WORD("local", "i.", set_local),
    WORD("exists?", "i", exists),
    WORD("(list-globals)", "", list_globals),
    WORD("type", ".", type_of),
    FAST_WORD("dup", "", NULL, OP_DUP),
    FAST_WORD("drop", "", NULL, OP_DROP),
    FAST_WORD("swap", "", NULL, OP_SWAP),
    FAST_WORD("over", "", NULL, OP_OVER),
    FAST_WORD("rot", "", NULL, OP_ROT),
    WORD("pass", "", pass),
    WORD("clear", "", clear),
    WORD("rep", "n.", repeat_value),
    WORD("if", "...", choose_by),
    FAST_WORD("not", "", NULL, OP_NOT),
    FAST_WORD("and", "", NULL, OP_AND),
    FAST_WORD("or", "", NULL, OP_OR),
    WORD("xor", "..", just_one),
    FAST_WORD("=", "..", equal, OP_EQUAL),
    FAST_WORD("/=", "..", unequal, OP_UNEQUAL),
    FAST_WORD("call", "", NULL, OP_CALL),
    FAST_WORD("tail-call", "", NULL, OP_TAIL_CALL),
    FAST_WORD("return", "", NULL, OP_RETURN),
    WORD("recurse", "", recurse),
    WORD("yield", "", yield),
    WORD("exit", "", exit_script),
    WORD("raise", "i", raise_plain),
    WORD("Raise", "is", raise_message),
    WORD("reraise", "i", raise_again),
    WORD("error", "", raise_error),
    WORD("undef", "", raise_error),
    {.name = NULL},
};
