#include "common/base/alloc.h"
#include "common/base/random.h"
#include "server/support/file.h"
#include "tests/fuzz/targets.h"
#include "tests/support/test.h"

/* A file's name starts with its target's. */
static const struct {
  const char *file;
  const char *refusal; /* NULL if the input is sound */
} findings[] = {
    {"map-empty-lists", NULL},
};

TEST(every_finding_has_its_right_answer_here) {
  size_t count = 0;
  for (const char *const *path = paths_matching("tests/fuzz/found/*"); *path; path++)
    count++;
  ck_assert_uint_eq(count, COUNT_OF(findings));
}

TEST_LOOP(what_the_fuzzer_found_gets_the_right_answer, COUNT_OF(findings)) {
  const FuzzTarget *target = fuzz_targets;
  while (strncmp(findings[_i].file, target->name, strlen(target->name)) != 0)
    target++;
  Text input = {0};
  Error error = {""};
  ck_assert(file_read(formatted("tests/fuzz/found/%s", findings[_i].file), TEXT_FILE_LIMIT, &input,
                      &error));
  bool accepted = target->run(text_span(&input), &error);
  text_free(&input);
  ck_assert_msg(accepted == !findings[_i].refusal, "accepted: %d; %s", accepted, error.message);
  if (!accepted)
    ASSERT_CONTAINS(error.message, findings[_i].refusal);
}

typedef struct Cutter {
  const FuzzTarget *target;
  Random random;
  int accepted;
} Cutter;

static void run_whole_and_cut(void *context, Span sample) {
  Cutter *cutter = context;
  Error error;
  cutter->accepted += cutter->target->run(sample, &error);
  for (int i = 0; i < 2; i++) {
    Span cut = {sample.data, (size_t)random_between(&cutter->random, 0, (int)sample.length)};
    error = (Error){""};
    ck_assert_msg(cutter->target->run(cut, &error) || error.message[0],
                  "refused without a cause: %.*s", (int)cut.length, cut.data);
  }
}

static size_t count_targets(void) {
  size_t count = 0;
  while (fuzz_targets[count].name)
    count++;
  return count;
}

TEST_LOOP(real_input_cut_anywhere_is_taken_or_refused_with_a_cause, count_targets()) {
  Cutter cutter = {&fuzz_targets[_i], random_seeded(1, 0), 0};
  cutter.target->make_samples(run_whole_and_cut, &cutter);
  ck_assert_int_gt(cutter.accepted, 0);
}
