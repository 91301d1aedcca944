/* Check tests that register themselves. A file is a suite, and tests run from the top of the
 * source tree, each in its own process and with its own scratch folder. */
#pragma once

#include "tests/support/paths.h"

#include <check.h>

void test_register(const TTest *test, int repeats, const char *needed);

/* The body runs `repeats` times, with `_i` counting from 0. Where the file or folder `needed` is
 * absent it is reported as skipped; NULL needs nothing. */
#define TEST_NEEDING(name, repeats, needed)                                                        \
  static void name(int _i);                                                                        \
  __attribute__((constructor)) static void register_##name(void) {                                 \
    static const TTest test = {#name, name, __FILE__, __LINE__};                                   \
    test_register(&test, (int)(repeats), (needed));                                                \
  }                                                                                                \
  static void name(int _i __attribute__((unused)))

#define TEST_LOOP(name, repeats) TEST_NEEDING(name, repeats, NULL)
#define TEST(name) TEST_LOOP(name, 1)

#define ASSERT_CONTAINS(text, part)                                                                \
  do {                                                                                             \
    const char *whole_ = (text), *part_ = (part);                                                  \
    ck_assert_msg(strstr(whole_, part_) != NULL, "no \"%s\" in: %.1500s", part_, whole_);          \
  } while (0)
