#include "common/base/alloc.h"
#include "server/support/file.h"
#include "tests/support/test.h"

#include <signal.h>

/* Only there to end a hang: no test passes or fails on speed. */
enum { TIMEOUT_S = 300 };

typedef struct Registration {
  const TTest *test;
  int repeats;
} Registration;

static Registration *registrations;
static size_t count, capacity;

void test_register(const TTest *test, int repeats) {
  RESERVE(registrations, capacity, count + 1);
  registrations[count++] = (Registration){test, repeats};
}

int main(void) {
  signal(SIGPIPE, SIG_IGN);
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
  bool passed = srunner_ntests_run(runner) && !srunner_ntests_failed(runner);
  srunner_free(runner);
  return !passed;
}
