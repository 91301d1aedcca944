/* The Rust and Java kits, which are skipped where their compilers are absent. */
#include "common/base/alloc.h"
#include "tests/kits/support.h"

#include <unistd.h>

static const char *runs_of(const char *bot, const char *game) {
  const char *map = !strcmp(game, "rally") ? "--bot novice rally:craters:1" : "rover:forest:1";
  const char *tapes = scratch_path(formatted("tapes%s", bot));
  Finished match = shell_run(
      "RUSTFLAGS=-Dwarnings syrtis match --lockstep --json --draw --record %s/ --bot kit=%s %s "
      "| grep '\"bot\":\"kit\"' | grep -o '\"runs\":.*' | sort",
      tapes, bot, map);
  ck_assert_msg(*match.out && !strstr(match.out, "reason"), "%.1000s%.1000s", match.out, match.err);
  ck_assert(!shell_run("zcat -f %s/* | grep -q 'D [a-z]* [0-9a-f]\\{6\\} '", tapes).status);
  return match.out;
}

/* All of a game's kits are one design, so their results must agree to the digit. */
static void check_kit(const char *language, const char *game) {
  const char *bot = new_bot(language, game);
  const char *runs = runs_of(bot, game);
  ck_assert_str_eq(runs, runs_of(new_bot("c", game), game));
  if (!strcmp(game, "rover"))
    check_complaints(bot, game, "I 1 ;T 0 --");
}

/* A program's path, or its bare name if it is not on the PATH. */
static const char *found(const char *program) {
  Span rest = span_of(formatted("%s:", getenv("PATH") ? getenv("PATH") : ""));
  for (Span folder; span_cut(&rest, ':', &folder);) {
    const char *path = formatted("%.*s/%s", (int)folder.length, folder.data, program);
    if (!access(path, X_OK))
      return path;
  }
  return program;
}

TEST_NEEDING(a_rust_kit_plays_as_the_c_kit_does, 2, found("rustc")) {
  check_kit("rust", _i ? "rally" : "rover");
}

TEST_NEEDING(a_java_kit_plays_as_the_c_kit_does, 2, found("javac")) {
  check_kit("java", _i ? "rally" : "rover");
}
