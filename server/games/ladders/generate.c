/* Makes puzzles of a chosen length and difficulty: it floods from random words, and picks the
 * other end among those at the right distance. */
#include "common/base/alloc.h"
#include "common/base/random.h"
#include "server/games/ladders/difficulty.h"
#include "server/games/ladders/world.h"

enum { MEDIUM, EASY, HARD };

const MapStyle ladders_styles[] = {
    [MEDIUM] = {"medium", "4 letters, 5 steps (--set letters, steps, choices, puzzles, words)"},
    [EASY] = {"easy", "4 letters, 3 steps, with few choices at each"},
    [HARD] = {"hard", "5 letters, 9 steps, with many choices at each"},
    {0}};

/* Words and edges to read in vain before giving up: a second or two. */
static const int64_t patience = 50000000;
/* A puzzle's choices at each step are this near to those asked for. */
static const double choice_tolerance = 0.5;

typedef struct Maker {
  int style;
  int steps;
  double choices; /* 0 leaves it to the style */
  const WordGraph *graph;
  Random random;
  LadderDifficulty difficulty;
  bool *used;          /* as an end of a puzzle */
  double fewest, most; /* choices seen, to help with a request that cannot be met */
} Maker;

/* The far end for the flood's origin, or NO_WORD. */
static int pick_end(Maker *maker) {
  const WordFlood *flood = &maker->difficulty.flood;
  int best = NO_WORD;
  double best_rank = INFINITY;
  for (int i = flood->reached - 1; flood->steps[flood->order[i]] == maker->steps; i--) {
    int word = flood->order[i];
    double choices = ladder_difficulty_choices(&maker->difficulty, word);
    maker->fewest = lesser(maker->fewest, choices);
    maker->most = greater(maker->most, choices);
    if (maker->used[word] ||
        (maker->choices > 0 && fabs(choices - maker->choices) > choice_tolerance))
      continue;
    double rank = random_uniform(&maker->random, 0, 1);
    if (maker->choices == 0 && maker->style != MEDIUM)
      rank += maker->style == EASY ? choices : -choices;
    if (rank < best_rank) {
      best_rank = rank;
      best = word;
    }
  }
  return best;
}

/* Gives how many it made. */
static int add_puzzles(Maker *maker, int wanted, Text *text) {
  const WordGraph *graph = maker->graph;
  int *starts = NEW(int, graph->count);
  for (int word = 0; word < graph->count; word++)
    starts[word] = word;
  random_shuffle(&maker->random, starts, graph->count, sizeof *starts);
  int made = 0;
  int64_t wasted = 0;
  for (int i = 0; i < graph->count && made < wanted && wasted < patience; i++) {
    if (maker->used[starts[i]])
      continue;
    WordFlood *flood = &maker->difficulty.flood;
    word_flood(flood, graph, starts[i], maker->steps);
    bool gets_far = flood->steps[flood->order[flood->reached - 1]] == maker->steps;
    int64_t edges = gets_far ? ladder_difficulty_measure(&maker->difficulty, graph) : 0;
    int end = pick_end(maker);
    if (end == NO_WORD) {
      wasted += flood->reached + edges;
      continue;
    }
    maker->used[starts[i]] = maker->used[end] = true;
    text_format(text, "%s\n    {\"from\": \"%.*s\", \"to\": \"%.*s\"}", made++ ? "," : "",
                graph->letters, word_graph_spelling(graph, starts[i]).data, graph->letters,
                word_graph_spelling(graph, end).data);
  }
  free(starts);
  return made;
}

/* The words themselves, since a path would hold only where the map was made. */
static void add_words(const WordGraph *graph, Text *text) {
  enum { WORDS_A_LINE = 10 };
  text_add(text, ",\n  \"words\": [");
  for (int word = 0; word < graph->count; word++) {
    text_add(text, !word ? "\n    \"" : word % WORDS_A_LINE ? ", \"" : ",\n    \"");
    text_add_span(text, word_graph_spelling(graph, word));
    text_add_char(text, '"');
  }
  text_add(text, "\n  ]");
}

static bool write_map(Maker *maker, bool has_own_list, int wanted, Text *text, Error *error) {
  text_add(text, "{\n  \"game\": \"ladders\",\n");
  if (maker->steps > LADDER_DEFAULT_STEP_LIMIT / 2)
    text_format(text, "  \"step_limit\": %d,\n", 2 * maker->steps);
  text_add(text, "  \"puzzles\": [");
  int made = add_puzzles(maker, wanted, text);
  text_add(text, "\n  ]");
  if (has_own_list)
    add_words(maker->graph, text);
  text_add(text, "\n}\n");
  if (maker->most == 0)
    return FAIL(error, "found no ladder of that many letters and steps in the word list");
  return made == wanted ||
         FAIL(error, "found only %d of %d puzzles; such ladders have %.1f to %.1f choices a step",
              made, wanted, maker->fewest, maker->most);
}

bool ladders_generate(const GenerateRequest *request, Text *text, Error *error) {
  static const struct {
    int letters, steps;
  } defaults[] = {[MEDIUM] = {4, 5}, [EASY] = {4, 3}, [HARD] = {5, 9}};
  enum { DEFAULT_PUZZLES = 10 };
  Json settings = request->settings;
  int style = request->style;
  Maker maker = {.style = style, .random = random_seeded(request->seed, 0), .fewest = INFINITY};
  int64_t letters =
      json_integer_or(settings, "letters", 1, WORD_LETTER_LIMIT, defaults[style].letters);
  maker.steps =
      (int)json_integer_or(settings, "steps", 1, LADDER_STEP_LIMIT / 2, defaults[style].steps);
  maker.choices = json_number_or(settings, "choices", 1, WORD_NEIGHBOUR_LIMIT, 0);
  int wanted = (int)json_integer_or(settings, "puzzles", 1, LADDER_PUZZLE_LIMIT, DEFAULT_PUZZLES);

  Lexicon lexicon = {0};
  ladders_read_words(settings, request->files, &lexicon);
  word_graph_link(&lexicon.graphs[letters]);
  maker.graph = &lexicon.graphs[letters];
  maker.used = NEW(bool, maker.graph->count);
  /* An error in the settings is the caller's to report. */
  bool has_own_list = json_find(settings, "words").item != NULL;
  bool done = !json_ok(settings) || write_map(&maker, has_own_list, wanted, text, error);
  ladder_difficulty_free(&maker.difficulty);
  free(maker.used);
  lexicon_free(&lexicon);
  return done;
}
