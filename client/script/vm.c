#include "client/script/vm.h"

#include "client/script/dict.h"
#include "client/script/objects.h"
#include "client/script/words/words.h"
#include "common/base/alloc.h"

/* The interpreter reads this far below the top before it knows that the values are there. */
enum { STACK_GUARDS = 3 };
/* The frames have this part of the limit on memory, besides. */
enum { FRAMES_DIVISOR = 8 };

/* Not zeroed, so that only the pages in use cost anything. */
static void *reserve_bytes(size_t size) {
  return alloc_reserve(NULL, &(size_t){0}, size, 1);
}

Vm *vm_create(const VmOptions *options) {
  Vm *vm = NEW(Vm, 1);
  vm->options = *options;
  vm->random = random_seeded(options->seed, 0);
  vm->print_limit = INT64_MAX;
  vm_set_budget(vm, INT64_MAX, "");
  heap_init(&vm->heap, options->memory_bytes);

  /* The stack's height is checked once in a stretch, which pushes less than its text has bytes. */
  size_t values = STACK_GUARDS + (size_t)options->stack_values + SOURCE_LIMIT + STACK_GUARDS;
  vm->stack = reserve_bytes(values * sizeof(Value));
  for (int i = 0; i < STACK_GUARDS; i++)
    *vm->stack++ = VALUE_NONE;
  vm->top = vm->stack;
  size_t frame_bytes = (size_t)options->memory_bytes / FRAMES_DIVISOR;
  vm->frame = vm->frames = reserve_bytes(frame_bytes);
  *vm->frame = (Frame){0};
  vm->frames_end = (const char *)vm->frames + frame_bytes;

  vm->idents = dict_create(vm);
  vm->literals = list_create(vm, 0);
  words_install(vm);
  return vm;
}

void vm_free(Vm *vm) {
  heap_free(&vm->heap);
  unit_free(&vm->prelude);
  unit_free(&vm->script);
  free(vm->variables.entries);
  free(vm->stack - STACK_GUARDS);
  free(vm->frames);
  free(vm->pending);
  text_free(&vm->scratch);
  text_free(&vm->callers);
  free(vm);
}

VmEnding vm_attempt(Vm *vm, VmAction *action, const void *context) {
  vm->ending = VM_RETURNED;
  if (!setjmp(vm->escape))
    action(vm, context);
  return vm->ending;
}

Value vm_load(Vm *vm, const char *file, Span source) {
  unit_compile(vm, &vm->prelude, span_of(words_prelude));
  vm_call(vm, closure_create(vm, vm->prelude.top, NULL));
  vm->script.file = file;
  unit_compile(vm, &vm->script, source);
  return closure_create(vm, vm->script.top, NULL);
}

void vm_set_budget(Vm *vm, int64_t instructions, const char *purpose) {
  vm->fuel = vm->budget = instructions;
  vm->budget_purpose = purpose;
}

Ident *vm_intern(Vm *vm, Span name) {
  Value key = string_create(vm, name);
  Value *known = dict_insert(vm, vm->idents, key);
  if (*known == VALUE_NONE) {
    Ident *ident = heap_allocate(vm, TYPE_IDENT, sizeof(Ident));
    *ident = (Ident){.object = ident->object,
                     .name = value_object(key),
                     .global = VALUE_NONE,
                     .number = vm->idents->count};
    ident->object.hash = ~ident->name->object.hash;
    *known = value_of(ident);
  }
  return value_object(*known);
}

/* `environment` is the innermost one at `scope`. */
static Value *variable_in(Vm *vm, const Scope *scope, Environment *environment, Ident *name,
                          bool makes) {
  if (!scope->size)
    return NULL;
  Value *slots = scope->is_captured ? environment->slots : vm->frame->slots + scope->first_slot;
  uint64_t key = variable_key(scope, name);
  if (hash_map_has(&vm->variables, key))
    return &slots[hash_map_find(&vm->variables, key)->value - 1];
  Value *others = &slots[scope->size - 1];
  if (!scope->is_open || (*others == VALUE_NONE && !makes))
    return NULL;
  if (*others == VALUE_NONE)
    *others = value_of(dict_create(vm));
  return (makes ? dict_insert : dict_find)(vm, value_object(*others), value_of(name));
}

Value *vm_find_variable(Vm *vm, Ident *name) {
  Environment *environment = vm->frame->environment;
  for (const Scope *scope = vm->at->scope; scope && scope->outer; scope = scope->outer) {
    vm_charge(vm, 1);
    Value *variable = variable_in(vm, scope, environment, name, false);
    if (variable && *variable != VALUE_NONE)
      return variable;
    if (scope_has_environment(scope))
      environment = environment->outer; /* NOLINT(clang-analyzer-core.NullDereference) */
  }
  return name->global == VALUE_NONE ? NULL : &name->global;
}

Value *vm_local_variable(Vm *vm, Ident *name) {
  const Scope *scope = vm->at->scope;
  if (!scope || !scope->outer)
    return &name->global;
  Value *variable = variable_in(vm, scope, vm->frame->environment, name, true);
  if (!variable)
    vm_raise(vm, NAME_ERROR, "here `local` has to be called by its own name");
  return variable;
}
