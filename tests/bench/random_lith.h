/* Random Lith texts, each a few values. */
#pragma once

#include "common/base/random.h"
#include "common/base/text.h"

static inline void random_lith_value(Random *random, int depth, Text *out) {
  int kind = random_between(random, 0, depth ? 9 : 3);
  if (kind <= 1) {
    text_add(out, "T");
  } else if (kind == 2) {
    text_format(out, "%d ", random_between(random, 0, 4));
  } else if (kind == 3) {
    static const char *const others[] = {"[]", "\"a\"", "\"\"", " #[\nT", ",2;"};
    text_add(out, others[random_between(random, 0, 4)]);
  } else if (kind <= 5) {
    text_add(out, "[");
    for (int count = random_between(random, 0, 3); count--;)
      random_lith_value(random, depth - 1, out);
    text_add(out, "]");
  } else if (kind <= 8) {
    text_add_char(out, "!$&?_@"[random_between(random, 0, 5)]);
    random_lith_value(random, depth - 1, out);
  } else {
    random_lith_value(random, depth - 1, out);
    text_add(out, ":");
    random_lith_value(random, depth - 1, out);
  }
}

static inline void random_lith(uint64_t seed, Text *out) {
  Random random = random_seeded(seed, 0);
  for (int count = random_between(&random, 1, 4); count--;)
    random_lith_value(&random, 3, out);
  text_add(out, "\n");
}
