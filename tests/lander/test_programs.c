#include "tests/lander/cases.h"
#include "tests/support/shell.h"
#include "tests/support/test.h"

static const char *import(const char *text) {
  Finished imported =
      shell_run("syrtis map import --from codingame %s", scratch_file("case.txt", text));
  ck_assert_int_eq(imported.status, 0);
  return scratch_file("case.json", imported.out);
}

TEST(a_match_reports_the_fuel_that_is_left) {
  const char *map = import(OWN_CASE);
  double left =
      run_detail(only_run(play_strategy(play_map(map), "champion", NULL, 1)), "fuel_left");
  Finished match = shell_run("syrtis match --lockstep --bot champion --json %s", map);
  ASSERT_CONTAINS(match.out, "\"success\":true");
  ASSERT_CONTAINS(match.out, formatted("\"fuel_left\":%.0f,", left));
}
