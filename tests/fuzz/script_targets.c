#include "tests/fuzz/script_targets.h"

#include "client/runtime/player.h"
#include "client/script/bot.h"
#include "tests/script/run.h"
#include "tests/support/paths.h"

#include <stdio.h>
#include <stdlib.h>

enum { BUDGET = 5000, RUNS_PER_EAGER_ONE = 8 };

bool run_script(Span input, Error *error) {
  /* A program may read its input. */
  static bool has_no_input;
  has_no_input = has_no_input || freopen("/dev/null", "r", stdin);
  VmOptions limits = small_limits;
  limits.memory_bytes = 64 << 10;
  Outcome lazy = run_program(input, limits, BUDGET, false);
  if (input.length % RUNS_PER_EAGER_ONE == 0) {
    Outcome eager = run_program(input, limits, BUDGET, true);
    if (!outcomes_agree(&lazy, &eager))
      abort();
    text_free(&eager.printed);
  }
  text_free(&lazy.printed);
  *error = lazy.failure;
  return !lazy.ending;
}

/* Also each paragraph alone, since the first error ends a program. */
void sample_scripts(SampleSink *sink, void *context) {
  for (const char *const *path = paths_matching("tests/script/*/*.deja"); *path; path++) {
    const char *text = contents_of(*path);
    sink(context, span_of(text));
    for (const char *end = NULL; (end = strstr(text, "\n\n")); text = end + 2)
      sink(context, (Span){text, (size_t)(end - text)});
  }
}

bool run_player(Span input, Error *error) {
  Span messages = {"", 0};
  span_line(&input, &messages);
  Text printed = {0};
  ScriptBot *bot = script_bot_create(&(Program){.file = "t.deja", .source = input}, 1, &printed);
  bot->first_budget = bot->budget = 4 * BUDGET;
  Player player = {.strategy = &script_strategy, .bot = bot, .link.drawing = true};
  bool accepted = player_receive(&player, messages, error);
  player_free(&player);
  text_free(&printed);
  return accepted;
}

void sample_players(SampleSink *sink, void *context) {
  sink(context, span_of(formatted("G tictactoe lockstep ;I X ;T 0 X...O.... ;E 0 1 ;\n%s",
                                  contents_of("client/kits/deja/tictactoe.deja"))));
  sink(context, span_of(formatted("I ;T 0 -- 9 0 90 1.5 b 5 0 1 ;B 1 ;T 1 ;E 2 2 ;\n%s",
                                  contents_of("client/kits/deja/rover.deja"))));
  sink(context, span_of("G rally lockstep ;I 1 ;T 0 ;T 1 ;\non-message words:\n !send words\n"
                        " !draw [ :label \"a b\" !budget 1/2 ]\n !. yield words"));
}
