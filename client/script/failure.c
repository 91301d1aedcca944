/* Errors and limits: wording them, and finding the `catch` that wants an error. */
#include "client/script/vm.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

enum { CALLERS_SHOWN = 10, RAISE_COST = 50 };

static void add_place(Text *out, const char *file, int line, Span word) {
  text_add_printable(out, span_of(file));
  text_format(out, ":%d: %s", line, word.length ? span_quote(word).text : "");
}

static bool is_in_script(const Instruction *at) {
  return at && at->scope && at->scope->unit->file;
}

/* Appends where the script stands, from its `skipped`th innermost call. False if there is none. */
static bool add_caller(Vm *vm, Text *out, int skipped) {
  const Instruction *at = vm->at;
  for (const Frame *frame = vm->frame; frame; at = frame->called_at, frame = frame->caller) {
    if (is_in_script(at) && !skipped--) {
      add_place(out, at->scope->unit->file, at->token->line, at->token->text);
      return true;
    }
  }
  return false;
}

static void describe(Vm *vm, const char *kind, const char *format, va_list arguments) {
  Error cause;
  vsnprintf(cause.message, sizeof cause.message, format, arguments);
  Text message = {0};
  if (!add_caller(vm, &message, 0))
    text_add_printable(&message, span_of(vm->script.file ? vm->script.file : "the script"));
  text_add(&message, ": ");
  text_add_printable(&message, span_of(cause.message));
  if (kind)
    text_format(&message, " (%.100s)", kind);
  error_set(&vm->failure, "%s", message.data);
  text_free(&message);
}

static _Noreturn void escape(Vm *vm, VmEnding ending) {
  Text caller = {0};
  for (int i = 1; i <= CALLERS_SHOWN && add_caller(vm, &caller, i); i++) {
    text_format(&vm->callers, "called from %s\n", caller.data);
    text_truncate(&caller, 0);
  }
  text_free(&caller);
  vm->ending = ending;
  longjmp(vm->escape, 1);
}

void vm_stop(Vm *vm, VmEnding ending, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  describe(vm, NULL, format, arguments);
  va_end(arguments);
  escape(vm, ending);
}

void vm_stop_exhausted(Vm *vm) {
  if (vm->fuel < 0)
    vm_stop(vm, VM_OVER_LIMIT, "over the limit of %" PRId64 " instructions %s", vm->budget,
            vm->budget_purpose);
  vm_stop(vm, VM_OVER_LIMIT, "over the limit of %d values on the stack", vm->options.stack_values);
}

void vm_refuse_syntax(Vm *vm, const char *file, int line, Span word, const char *reason) {
  Text place = {0};
  add_place(&place, file, line, word);
  error_set(&vm->failure, "%s%s%s (syntax error)", place.data, word.length ? ": " : "", reason);
  text_free(&place);
  escape(vm, VM_FAILED);
}

static const Handler *handler_for(Vm *vm, const Scope *scope, const Ident *kind) {
  const Handler *handler = scope->handlers;
  for (; handler && handler->error != kind; handler = handler->next)
    vm_charge(vm, 1);
  return handler;
}

/* A `try` costs nothing until there is an error: then the scopes of each call are searched. */
void vm_throw(Vm *vm, const Ident *kind) {
  vm_charge(vm, RAISE_COST);
  const Instruction *at = vm->at;
  for (Frame *frame = vm->frame; frame->caller; at = frame->called_at, frame = frame->caller) {
    Environment *environment = frame->environment;
    for (const Scope *scope = at->scope; !scope->is_function; scope = scope->outer) {
      vm_charge(vm, 1);
      if (scope_has_environment(scope))
        environment = environment->outer;
      const Handler *handler = handler_for(vm, scope, kind);
      if (handler) {
        vm->frame = frame;
        frame->environment = environment;
        vm->at = &scope->unit->code[handler->start_index];
        heap_review(vm);
        longjmp(vm->resume, 1);
      }
    }
  }
  escape(vm, VM_FAILED);
}

void vm_raise(Vm *vm, const char *kind, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  describe(vm, kind, format, arguments);
  va_end(arguments);
  vm_throw(vm, vm_intern(vm, span_of(kind)));
}

void vm_raise_empty(Vm *vm) {
  vm_raise(vm, "stack-empty", "the stack has too few values");
}
