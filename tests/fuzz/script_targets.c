#include "tests/fuzz/script_targets.h"

#include "client/runtime/player.h"
#include "client/script/bot.h"
#include "client/script/words/words.h"
#include "common/base/alloc.h"
#include "common/base/strings.h"
#include "tests/bench/random_lith.h"
#include "tests/script/run.h"
#include "tests/support/paths.h"

#include <stdio.h>
#include <stdlib.h>

enum { BUDGET = 20000, RUNS_PER_EAGER_ONE = 8 };

/* What a program's `!read :stdin` gets. */
static void set_input(Span text) {
  static FILE *stream;
  if (stream)
    fclose(stream);
  stdin = stream = fmemopen((void *)text.data, text.length, "r");
}

bool run_script(Span input, Error *error) {
  static const char *lith;
  lith = lith ? lith : contents_of("examples/lith/lith.deja");
  bool is_lith = input.length && input.data[0] == '\f';
  Span source = is_lith ? span_of(lith) : input;
  Span text = is_lith ? (Span){input.data + 1, input.length - 1} : span_of("");
  VmOptions limits = small_limits;
  limits.memory_bytes = is_lith ? 256 << 10 : 64 << 10;
  set_input(text);
  Outcome lazy = run_program(source, limits, BUDGET, false);
  if (input.length % RUNS_PER_EAGER_ONE == 0) {
    set_input(text);
    Outcome eager = run_program(source, limits, BUDGET, true);
    if (!outcomes_agree(&lazy, &eager))
      abort();
    text_free(&eager.printed);
  }
  /* Lith may refuse a text, or reach a limit. Any other error is a fault in the example. */
  if (is_lith && lazy.ending == VM_FAILED && !strstr(lazy.failure.message, "\"Raise\"") &&
      !strstr(lazy.failure.message, UNICODE_ERROR))
    abort();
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
  for (uint64_t seed = 0; seed < 20; seed++) {
    Text text = {0};
    text_add_char(&text, '\f');
    random_lith(seed, &text);
    sink(context, text_span(&text));
    text_free(&text);
  }
}

static const Strings *vocabulary(void) {
  static const Builtin *const tables[] = {control_words,   number_words, random_words,
                                          output_words,    string_words, blob_words,
                                          collection_words};
  static Strings words;
  if (words.count)
    return &words;
  for (size_t i = 0; i < COUNT_OF(tables); i++)
    for (const Builtin *word = tables[i]; word->name; word++)
      if (strcmp(word->name, "exit") != 0)
        strings_add(&words, word->name);
  strings_add_words(&words,
                    "0 1 2 -1 0.5 300 9007199254740993 1/3 -9223372036854775807/2 true "
                    "\"\" \"a\" \"é,\\{0}\" \"nan\" ] } ) :a :b :error :quoted :utf-8 a b @a @b "
                    "a! b!a @call @yield @return @local @tail-call @recurse @range @in for "
                    "while map sort sort-by list once $ replace");
  return &words;
}

bool run_words(Span input, Error *error) {
  static const char *const heads[] = {"if",    "while",     "repeat", "for a", "for b range 1 3",
                                      "labda", "local a b", "func b"};
  enum { DEEPEST = 6, FIRST_HEAD = 200, FIRST_CLOSER = 208, FIRST_LINE_END = 216 };
  const Strings *words = vocabulary();
  Text source = {0};
  Text line = {0};
  text_add(&source, "set :a [ 1 \"a\" ] set :b { :a 2 }\n");
  int level = 0;
  for (size_t i = 0; i <= input.length; i++) {
    size_t byte = i < input.length ? (unsigned char)input.data[i] : FIRST_LINE_END;
    if (byte < FIRST_HEAD) {
      text_format(&line, " %s", words->items[byte % words->count]);
    } else if (byte < FIRST_CLOSER && level < DEEPEST) {
      size_t head = byte - FIRST_HEAD;
      text_format(&source, "%*s%s %s:\n", level, "", heads[head], head < 4 ? "dup" : "");
      text_format(&source, "%*spass\n", ++level, "");
    } else {
      text_format(&source, "%*stry:\n%*s pass%s\n", level, "", level, "", text_string(&line));
      text_format(&source, "%*scatch error name-error type-error value-error stack-empty:\n%*s 1\n",
                  level, "", level, "");
      text_truncate(&line, 0);
      level -= level && byte < FIRST_LINE_END;
    }
  }
  bool accepted = run_script(text_span(&source), error);
  text_free(&source);
  text_free(&line);
  return accepted;
}

void sample_words(SampleSink *sink, void *context) {
  Random random = random_seeded(1, 0);
  for (int count = 0; count < 100; count++) {
    char bytes[200];
    for (size_t i = 0; i < sizeof bytes; i++)
      bytes[i] = (char)random_next(&random);
    sink(context, (Span){bytes, sizeof bytes});
  }
}

bool run_player(Span input, Error *error) {
  Span messages = {"", 0};
  span_line(&input, &messages);
  Text printed = {0};
  ScriptBot *bot = script_bot_create(&(Program){.file = "t.deja", .source = input}, 1, &printed);
  bot->first_budget = bot->budget = BUDGET;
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
  sink(context, span_of(formatted("G rally lockstep ;I p 9 0 p 0 9 c 4 4 1 ;T 0%s ;\n%s",
                                  repeated(" r a- 1 2 90 3 0 1 0", 4),
                                  contents_of("client/kits/deja/rally.deja"))));
  sink(context, span_of("G rally lockstep ;I 1 ;T 0 ;T 1 ;\non-message words:\n !send words\n"
                        " !draw [ :label \"a b\" !budget 1/2 ]\n !. yield words"));
}
