/* How often Déjà Vu and its Lith agree with the originals. The texts that differ are listed.
 * Usage: script_peers VU LITH [PROGRAM...], where VU is the program that gvx/deja builds, LITH is a
 * checkout of gvx/lith, and each PROGRAM is someone else's. */
#include "tests/bench/random_lith.h"
#include "tests/script/random_program.h"
#include "tests/support/shell.h"

#include <stdio.h>

enum { RANDOM_PROGRAMS = 500, RANDOM_TEXTS = 1000 };

typedef struct Tally {
  int agreed, differed, failed; /* the last: only the original does */
} Tally;

/* Two that both fail agree, if they printed the same before that. */
static void compare(Tally *tally, const char *name, Finished ours, Finished theirs) {
  bool they_failed = theirs.status || *theirs.err;
  if (!strcmp(ours.out, theirs.out) && !ours.status == !they_failed) {
    tally->agreed++;
  } else if (they_failed && !ours.status) {
    tally->failed++;
  } else {
    tally->differed++;
    printf("    differs: %s\n", name);
  }
}

static void report(const char *what, Tally tally) {
  printf("  %-24s %4d agree, %3d differ, and on %3d only the original fails\n", what, tally.agreed,
         tally.differed, tally.failed);
}

static void compare_program(Tally *tally, const char *reference, const char *name,
                            const char *source) {
  static int count;
  const char *path = scratch_file(formatted("%d.deja", count++), source);
  compare(tally, name, shell_run("timeout 20 syrtis-bot --run %s", path),
          shell_run("timeout 20 %s %s", reference, path));
}

static void compare_files(const char *what, const char *reference, const char *const *paths) {
  Tally tally = {0};
  for (; *paths; paths++)
    compare_program(&tally, reference, *paths, contents_of(*paths));
  report(what, tally);
}

static void compare_random_programs(const char *reference) {
  Tally tally = {0};
  for (int seed = 0; seed < RANDOM_PROGRAMS; seed++) {
    Text source = {0};
    random_program((uint64_t)seed, &source);
    compare_program(&tally, reference, formatted("seed %d", seed), source.data);
    text_free(&source);
  }
  report("random programs", tally);
}

static void compare_lith(const char *folder) {
  Tally tally = {0};
  for (int seed = 0; seed < RANDOM_TEXTS; seed++) {
    Text text = {0};
    if (seed)
      random_lith((uint64_t)seed, &text);
    else
      text_add(&text, contents_of(formatted("%s/test.lith", folder)));
    const char *path = scratch_file("text.lith", text.data);
    compare(&tally, text.data, shell_run("syrtis-bot --run examples/lith/lith.deja <%s", path),
            shell_run("python3 -S %s/write_tree.py <%s", folder, path));
    text_free(&text);
  }
  report("Lith texts", tally);
}

int main(int argc, char **argv) {
  if (argc < 3) {
    puts("Skipped the comparison with gvx/deja and gvx/lith: give ARGS='VU LITH [PROGRAM...]'");
    return 0;
  }
  puts("Beside gvx/deja and gvx/lith");
  compare_files("the tests' programs", argv[1], paths_matching("tests/script/agreed/*.deja"));
  compare_random_programs(argv[1]);
  compare_files("the programs given", argv[1], (const char *const *)argv + 3);
  compare_lith(argv[2]);
  return 0;
}
