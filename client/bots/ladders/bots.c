#include "client/runtime/strategy.h"
#include "common/base/alloc.h"
#include "common/games/ladders/flood.h"
#include "common/games/ladders/lexicon.h"

typedef struct LadderBot LadderBot;
struct LadderBot {
  /* How promising a neighbour of the current word is: the least is played. */
  int64_t (*rank)(const LadderBot *ladder, int word);
  Lexicon lexicon;
  bool has_words;
  const WordGraph *graph; /* of this run; NULL before its first `T` */
  int goal;
  WordFlood from_goal;
  int *visits; /* to each word, in this run */
};

/* `step_limit word word ...` */
static bool learn_words(LadderBot *ladder, Span tokens, Error *error) {
  if (ladder->has_words)
    return FAIL(error, "the server sent a second word list");
  ladder->has_words = true;
  span_word(&tokens);
  for (Span word = span_word(&tokens); word.length; word = span_word(&tokens))
    if (!lexicon_add(&ladder->lexicon, word, error))
      return false;
  return true;
}

static void start_run(LadderBot *ladder, const WordGraph *graph, int here, int goal) {
  ladder->graph = graph;
  ladder->goal = goal;
  word_flood_between(&ladder->from_goal, graph, goal, here);
  free(ladder->visits);
  ladder->visits = NEW(int, graph->count);
}

/* `word goal` */
static bool answer_prompt(LadderBot *ladder, Span tokens, Link *link, Error *error) {
  int here = NO_WORD;
  int goal = NO_WORD;
  const WordGraph *graph = lexicon_find(&ladder->lexicon, span_word(&tokens), &here, error);
  if (!graph || lexicon_find(&ladder->lexicon, span_word(&tokens), &goal, error) != graph)
    return FAIL(error, "expected two words of one length from the list");
  if (graph != ladder->graph || goal != ladder->goal)
    start_run(ladder, graph, here, goal);
  ladder->visits[here]++;
  int best = NO_WORD;
  for (WordWalk walk = word_walk(here); word_walk_on(graph, &walk);)
    if (best == NO_WORD || ladder->rank(ladder, walk.neighbour) < ladder->rank(ladder, best))
      best = walk.neighbour;
  if (best == NO_WORD)
    return FAIL(error, "asked to go on from a word without neighbours");
  text_format(&link->out, "go %.*s;", graph->letters, word_graph_spelling(graph, best).data);
  return true;
}

static bool receive(void *bot, Span message, Link *link, Error *error) {
  LadderBot *ladder = bot;
  Span kind = span_word(&message);
  if (span_is(kind, "I"))
    return learn_words(ladder, message, error);
  if (span_is(kind, "E"))
    ladder->graph = NULL;
  span_word(&message); /* the time */
  return !link->prompt || answer_prompt(ladder, message, link, error);
}

static int64_t rank_by_distance(const LadderBot *ladder, int word) {
  int steps = ladder->from_goal.steps[word];
  return steps < 0 ? INT64_MAX : steps;
}

static int64_t rank_by_likeness(const LadderBot *ladder, int word) {
  return (int64_t)ladder->visits[word] * (WORD_LETTER_LIMIT + 1) +
         word_differences(word_graph_spelling(ladder->graph, word),
                          word_graph_spelling(ladder->graph, ladder->goal));
}

static void *create_champion(void) {
  LadderBot *ladder = NEW(LadderBot, 1);
  ladder->rank = rank_by_distance;
  return ladder;
}

static void *create_greedy(void) {
  LadderBot *ladder = NEW(LadderBot, 1);
  ladder->rank = rank_by_likeness;
  return ladder;
}

static void destroy(void *bot) {
  LadderBot *ladder = bot;
  lexicon_free(&ladder->lexicon);
  word_flood_free(&ladder->from_goal);
  free(ladder->visits);
  free(ladder);
}

static const Strategy champion = {"champion", "a shortest ladder, by breadth-first search",
                                  create_champion, receive, destroy};
static const Strategy greedy = {"greedy", "the fresh word that looks most like the goal",
                                create_greedy, receive, destroy};
static const Strategy *const strategies[] = {&champion, &greedy, NULL};

const GameBots ladders_bots = {.game = "ladders", .turn_based = true, .strategies = strategies};
