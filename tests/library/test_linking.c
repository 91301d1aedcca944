#include "tests/support/shell.h"
#include "tests/support/test.h"

#ifdef __SANITIZE_ADDRESS__
#define BUILD "build/sanitize"
#define FLAGS "-fsanitize=address,undefined"
#else
#define BUILD "build"
#define FLAGS ""
#endif

TEST(only_the_prefix_is_exported) {
  Finished names =
      shell_run("cd " BUILD " && (nm -gj --defined-only libsyrtis.a; nm -Dj "
                "--defined-only libsyrtis.so) | sed 's/^syrtis_.*/syrtis_/' | sort -u");
  ck_assert_str_eq(names.out, "syrtis_\n");
}

TEST(a_program_builds_against_the_installed_library) {
  const char *prefix = scratch_path("prefix");
  Finished built =
      shell_run("make -s -o library install-library BUILD=" BUILD
                " PREFIX=%1$s && mkdir -p %1$s/share/syrtis && "
                "cp -r maps %1$s/share/syrtis && export PKG_CONFIG_PATH=%1$s/lib/pkgconfig && "
                "build='cc " FLAGS
                " -std=c99 -pedantic -Wall -Werror -x c tests/library/user.c.in -x none' && "
                "$build -o %1$s/shared $(pkg-config --cflags --libs syrtis) && "
                "$build -o %1$s/static -Wl,--as-needed %1$s/lib/libsyrtis.a $(pkg-config --static "
                "--cflags --libs syrtis)",
                prefix);
  ck_assert_msg(!built.status, "%.1500s", built.err);
  ck_assert_str_eq(shell_run("cd / && %s/shared first-steps", prefix).out, "timeout\n");
  ck_assert_str_eq(shell_run("%s/static rover:craters:1", prefix).out, "timeout\n");
  Finished refused = shell_run("%s/shared nowhere.json", prefix);
  ASSERT_CONTAINS(refused.out, "nowhere.json: No such file");
  ck_assert_str_eq(refused.err, "");
}
