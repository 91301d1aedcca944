/* How many runs failed with each outcome. */
#pragma once

#include "common/base/text.h"

typedef struct Cause {
  char *outcome;
  int64_t runs;
} Cause;

/* {0} is empty. */
typedef struct Causes {
  Cause *items;
  size_t count, capacity;
} Causes;

void causes_add(Causes *causes, Span outcome, int64_t runs);

/* `failures` has a word for each failed run. Gives their number. */
int64_t causes_count(Causes *causes, Span failures);

/* The commonest first. */
void causes_sort(Causes *causes);

/* "4 crater, 1 timeout" */
void causes_add_text(Text *out, const Causes *causes);

/* An object with a member for each outcome. */
void causes_write_json(Text *out, const char *key, const Causes *causes);

void causes_free(Causes *causes);
