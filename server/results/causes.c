#include "server/results/causes.h"

#include "common/base/alloc.h"
#include "server/support/json_writer.h"

#include <inttypes.h>

void causes_add(Causes *causes, Span outcome, int64_t runs) {
  size_t i = 0;
  while (i < causes->count && !span_is(outcome, causes->items[i].outcome))
    i++;
  if (i == causes->count) {
    RESERVE(causes->items, causes->capacity, i + 1);
    causes->items[causes->count++] =
        (Cause){alloc_format("%.*s", (int)outcome.length, outcome.data), 0};
  }
  causes->items[i].runs += runs;
}

int64_t causes_count(Causes *causes, Span failures) {
  int64_t runs = 0;
  for (Span outcome; (outcome = span_word(&failures)).length; runs++)
    causes_add(causes, outcome, 1);
  return runs;
}

static int commonest_first(const void *left, const void *right) {
  const Cause *a = left;
  const Cause *b = right;
  if (a->runs != b->runs)
    return a->runs > b->runs ? -1 : 1;
  return strcmp(a->outcome, b->outcome);
}

void causes_sort(Causes *causes) {
  if (causes->items)
    qsort(causes->items, causes->count, sizeof(Cause), commonest_first);
}

void causes_add_text(Text *out, const Causes *causes) {
  for (size_t i = 0; i < causes->count; i++) {
    text_format(out, "%s%" PRId64 " ", i ? ", " : "", causes->items[i].runs);
    text_add_printable(out, span_of(causes->items[i].outcome));
  }
}

void causes_write_json(Text *out, const char *key, const Causes *causes) {
  json_begin_object(out, key);
  for (size_t i = 0; i < causes->count; i++)
    json_write_integer(out, causes->items[i].outcome, causes->items[i].runs);
  json_end_object(out);
}

void causes_free(Causes *causes) {
  for (size_t i = 0; i < causes->count; i++)
    free(causes->items[i].outcome);
  free(causes->items);
  *causes = (Causes){0};
}
