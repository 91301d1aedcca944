/* Runs a program inside the process. The fuzzer does that too. */
#pragma once

#include "client/script/program.h"

typedef struct Outcome {
  VmEnding ending;
  Text printed; /* the caller frees it */
  Error failure;
  int64_t instructions;
} Outcome;

static const VmOptions small_limits = {
    .memory_bytes = 1 << 20, .depth = 200, .stack_values = 1000, .seed = 1};

/* `eager` collects garbage at every chance. */
static inline Outcome run_program(Span source, VmOptions options, int64_t budget, bool eager) {
  Outcome outcome = {0};
  options.output = &outcome.printed;
  Vm *vm = vm_create(&options);
  vm->heap.eager = eager;
  vm_set_budget(vm, budget, "in this test");
  outcome.ending = program_run(vm, &(Program){.file = "t.deja", .source = source});
  outcome.failure = outcome.ending ? vm->failure : (Error){""};
  outcome.instructions = budget - vm->fuel;
  vm_free(vm);
  return outcome;
}

static inline bool outcomes_agree(const Outcome *a, const Outcome *b) {
  return a->ending == b->ending && a->instructions == b->instructions &&
         !strcmp(a->failure.message, b->failure.message) &&
         a->printed.length == b->printed.length &&
         !memcmp(text_string(&a->printed), text_string(&b->printed), a->printed.length);
}
