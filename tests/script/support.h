/* Programs for the tests, with their output kept until the process ends. */
#pragma once

#include "tests/script/run.h"
#include "tests/support/shell.h"
#include "tests/support/test.h"

static inline Outcome run_kept(const char *source, VmOptions options, int64_t budget, bool eager) {
  Outcome outcome = run_program(span_of(source), options, budget, eager);
  keep(outcome.printed.data);
  return outcome;
}

static inline Outcome run_text(const char *source) {
  return run_kept(source, program_options, INT64_MAX, false);
}

/* The program must end well. */
static inline const char *output_of(const char *source) {
  Outcome outcome = run_text(source);
  ck_assert_msg(!outcome.ending, "%s", outcome.failure.message);
  return formatted("%s", text_string(&outcome.printed));
}
