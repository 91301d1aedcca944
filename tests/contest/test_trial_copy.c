#include "common/base/alloc.h"
#include "common/base/random.h"
#include "tests/contest/arena.h"

#define DESCRIBE "find . -printf '%p %M %l\\n' | sort && grep -r . | sort"

static const char *in_a_copy(const char *commands) {
  return arena_do("syrtis-copy source copies /bin/sh -c \"%s\"", commands).out;
}

TEST(whatever_a_trial_does_to_its_copy_is_undone) {
  static const char *const deeds[] = {"echo 9 >a/x; touch -d 2000-01-01 a/x",
                                      "mv a c; mv b a; mv c b",
                                      "rm -r b",
                                      "chmod 0 run",
                                      "chmod 500 a",
                                      "chmod 755 .",
                                      "mkdir -p empty/d; : >empty/d/new",
                                      "ln -sfn run link",
                                      "rm -r a; ln -s ../../source/b a",
                                      "rm run; mkdir run",
                                      "mkfifo pipe",
                                      "ln -f a/x b/x"};
  arena_do("mkdir -p copies source/a source/b source/empty && cd source && echo 1 >a/x && "
           "echo 2 >b/x && echo 3 >run && ln -s a/x link && touch -d 2000-01-01 a/x b/x run");
  const char *fresh = in_a_copy(DESCRIBE);
  ASSERT_CONTAINS(fresh, "b/x:2");
  Random random = random_seeded(1, 0);
  for (size_t round = 0; round < 2 * COUNT_OF(deeds); round++) {
    const char *first = deeds[round % COUNT_OF(deeds)];
    const char *second =
        round < COUNT_OF(deeds) ? ":" : deeds[random_between(&random, 0, COUNT_OF(deeds) - 1)];
    /* A deed that went through the link would change the source. */
    in_a_copy(formatted("%s; [ -L a ] || { %s; }; true", first, second));
    ck_assert_str_eq(in_a_copy(DESCRIBE), fresh);
  }
}

TEST(a_write_through_mmap_on_tmpfs_is_undone) {
  arena_write_script("source/run", "exec python3 -c \"import mmap; f = open('count', 'r+b'); "
                                   "m = mmap.mmap(f.fileno(), 0); print(m[0]); m[0] += 1\"");
  Finished seen = arena_do("printf A >source/count && copies=$(mktemp -d -p /dev/shm) && "
                           "for i in 1 2 3; do syrtis-copy source $copies ./run; done; "
                           "rm -r $copies");
  ck_assert_str_eq(seen.out, "65\n65\n65\n");
}
