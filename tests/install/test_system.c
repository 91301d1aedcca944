/* What `make` says of a system, which stand-ins for its tools describe. */
#include "common/base/alloc.h"
#include "tests/support/shell.h"
#include "tests/support/test.h"

#define OBJECT "obj/common/base/error.o"

static void stand_in(const char *program, const char *body) {
  shell_run("chmod +x %s", scratch_file(program, formatted("#!/bin/sh\n%s\n", body)));
}

static Finished make_one_object(const char *arguments) {
  const char *here = scratch_path(".");
  return shell_run(
      "PATH=%s:$PATH env -u MAKEFLAGS -u SANITIZE -u WERROR make -s BUILD=%s %s %s/" OBJECT, here,
      here, arguments, here);
}

static const struct {
  const char *program, *body, *message;
  bool builds;
} systems[] = {
    {"pkg-config", "[ $2 = libuv ] && echo 1.43.0 || echo 99",
     "libuv 1.44 or later, but this is 1.43.0\n", false},
    {"pkg-config", "[ $2 = sqlite3 ] && echo 3.7.17 || echo 99",
     "sqlite3 3.38 or later, but this is 3.7.17\n", false},
    {"pkg-config", "[ $2 != nettle ] && echo 99", "nettle, which is missing\n", false},
    {"uname", "echo Darwin", "Linux, but this is Darwin\n", false},
    {"cc", "exit 1", "a C compiler", false},
    {"cc", "grep -q GLIBC && echo 2 31 || echo 99", "glibc 2.34 or later, but this is 2.31\n",
     false},
    {"uname", "[ $1 = -s ] && echo Linux || echo 5.4.0-150-generic",
     "Linux 5.11 or later, but this is 5.4.0\n", true},
    {"bwrap", "echo bubblewrap 0.9.0", "bubblewrap 0.11 or later, but this is 0.9.0\n", true},
    {"bwrap", "exit 127", "bubblewrap 0.11 or later, which is missing\n", true},
    {"node", "echo v12.22.9", "Node.js 18.18 or later, but this is 12.22.9\n", true},
};

TEST_LOOP(what_a_system_lacks_is_named_before_anything_is_compiled, COUNT_OF(systems)) {
  stand_in(systems[_i].program, systems[_i].body);
  Finished made = make_one_object("CC=cc");
  ASSERT_CONTAINS(made.err, systems[_i].message);
  ck_assert_int_eq(!made.status, systems[_i].builds);
  ck_assert_int_eq(!shell_run("test -e %s", scratch_path(OBJECT)).status, systems[_i].builds);
}

TEST(the_least_version_will_do) {
  stand_in("bwrap", "echo bubblewrap 0.11");
  ck_assert_str_eq(make_one_object("").err, "");
}

TEST(a_warning_fails_the_build_only_on_request) {
  const char *warning =
      formatted("CPPFLAGS='-include %s'", scratch_file("new.h", "static int unused;\n"));
  Finished plain = make_one_object(warning);
  ASSERT_CONTAINS(plain.err, "warning:");
  ck_assert_int_eq(plain.status, 0);
  ck_assert_int_ne(make_one_object(formatted("%s WERROR=1", warning)).status, 0);
}

TEST(the_manual_has_the_versions_that_are_checked) {
  Finished unstated = shell_run(
      "{ sed -n 's/^  \\[\\(.*\\)\\]=\\([0-9.]*\\).*/\\1 \\2/p' scripts/check-system; "
      "grep -oE '(bubblewrap|Linux) [0-9]+\\.[0-9]+' server/process/entries/sandbox.c; } | "
      "sed 's/sqlite3/SQLite/; s/libcjson/cJSON/' | "
      "while read -r need; do grep -qF \"$need\" docs/install.md && printf . || echo $need; done");
  ck_assert_str_eq(unstated.out, ".............");
}
