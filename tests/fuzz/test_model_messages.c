#include "common/base/alloc.h"
#include "common/base/random.h"
#include "tests/fuzz/model_targets.h"
#include "tests/support/test.h"

/* Each try replaces a few words of a real trial's start, mostly near the front of a message. */
static void replace_words(void *random, Span sound) {
  static const char *const words[] = {"0",    "1", "-1", "1e-12", "999999999",
                                      "1e12", "",  "T",  ";",     ";E 1 1 ;"};
  int refused = 0, tries = 300;
  for (int try = 0; try < tries; try++) {
    Text text = {0};
    Span rest = sound;
    int place = 0;
    for (Span word; (word = span_word(&rest)).length; text_add_char(&text, ' ')) {
      place = *word.data == ';' ? 0 : place + 1;
      bool kept = random_between(random, 0, place < 30 ? 60 : 400);
      text_add_span(&text,
                    kept ? word : span_of(words[random_between(random, 0, COUNT_OF(words) - 1)]));
    }
    refused += !run_model(text_span(&text), &(Error){0});
    text_free(&text);
  }
  ck_assert_msg(refused > 0 && refused < tries, "%d were refused", refused);
}

TEST(no_message_can_crash_a_model) {
  Random random = random_seeded(1, 0);
  sample_trials(replace_words, &random);
}
