#include "common/base/alloc.h"
#include "server/support/file.h"
#include "tests/support/test.h"

#include <signal.h>
#include <stdio.h>
#include <unistd.h>

/* Only there to end a hang: no test passes or fails on speed. */
enum { TIMEOUT_S = 300 };

typedef struct Registration {
  const TTest *test;
  int repeats;
} Registration;

static Registration *registrations;
static size_t count, capacity;
static int skipped;

void test_register(const TTest *test, int repeats, const char *needed) {
  if (needed && access(needed, F_OK)) {
    printf("skipped %s: %s is absent\n", test->name, needed);
    skipped += repeats;
    return;
  }
  RESERVE(registrations, capacity, count + 1);
  registrations[count++] = (Registration){test, repeats};
}

int main(void) {
  signal(SIGPIPE, SIG_IGN);
  fflush(stdout);
  SRunner *runner = srunner_create(NULL);
  Suite *suite = NULL;
  for (size_t i = 0; i < count; i++) {
    const TTest *test = registrations[i].test;
    if (!i || strcmp(test->file, registrations[i - 1].test->file) != 0) {
      suite = suite_create((char *)keep(file_stem(test->file)) + strlen("test_"));
      srunner_add_suite(runner, suite);
    }
    TCase *test_case = tcase_create(test->name);
    tcase_set_timeout(test_case, TIMEOUT_S);
    tcase_add_loop_test(test_case, test, 0, registrations[i].repeats);
    suite_add_tcase(suite, test_case);
  }
  srunner_run_all(runner, CK_ENV);
  int run = srunner_ntests_run(runner);
  int failed = srunner_ntests_failed(runner);
  printf("%d passed, %d failed, %d skipped\n", run - failed, failed, skipped);
  bool passed = run + skipped && !failed;
  srunner_free(runner);
  return !passed;
}
