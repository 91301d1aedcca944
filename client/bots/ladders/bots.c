#include "client/runtime/strategy.h"
#include "common/base/alloc.h"
#include "common/games/ladders/lexicon.h"

typedef struct Climber Climber;
struct Climber {
  /* How promising a neighbour of the current word is: the least is played. */
  int64_t (*rank)(const Climber *climber, int word);
  Lexicon lexicon;
  bool has_words;
  const WordGraph *graph; /* of this run; NULL before its first `T` */
  int goal;
  WordFlood from_goal;
  int *visits; /* to each word, in this run */
};

/* `step_limit word word ...` */
static bool learn_words(Climber *climber, Span tokens, Error *error) {
  if (climber->has_words)
    return FAIL(error, "the server sent a second word list");
  climber->has_words = true;
  span_word(&tokens);
  for (Span word = span_word(&tokens); word.length; word = span_word(&tokens))
    if (!lexicon_add(&climber->lexicon, word, error))
      return false;
  return true;
}

static void start_run(Climber *climber, const WordGraph *graph, int here, int goal) {
  climber->graph = graph;
  climber->goal = goal;
  word_flood(&climber->from_goal, graph, goal, here, INT32_MAX);
  free(climber->visits);
  climber->visits = NEW(int, graph->count);
}

/* `word goal` */
static bool answer_prompt(Climber *climber, Span tokens, Link *link, Error *error) {
  int here = NO_WORD;
  int goal = NO_WORD;
  const WordGraph *graph = lexicon_find(&climber->lexicon, span_word(&tokens), &here, error);
  if (!graph || lexicon_find(&climber->lexicon, span_word(&tokens), &goal, error) != graph)
    return FAIL(error, "expected two words of one length from the list");
  if (graph != climber->graph || goal != climber->goal)
    start_run(climber, graph, here, goal);
  climber->visits[here]++;
  int best = NO_WORD;
  for (WordWalk walk = word_walk(here); word_walk_on(graph, &walk);)
    if (best == NO_WORD || climber->rank(climber, walk.neighbour) < climber->rank(climber, best))
      best = walk.neighbour;
  if (best == NO_WORD)
    return FAIL(error, "asked to go on from a word without neighbours");
  text_format(&link->out, "go %.*s;", graph->letters, word_graph_spelling(graph, best).data);
  return true;
}

static bool receive(void *bot, Span message, Link *link, Error *error) {
  Climber *climber = bot;
  Span kind = span_word(&message);
  if (span_is(kind, "I"))
    return learn_words(climber, message, error);
  if (span_is(kind, "E"))
    climber->graph = NULL;
  span_word(&message); /* the time */
  return !link->prompt || answer_prompt(climber, message, link, error);
}

static int64_t rank_by_distance(const Climber *climber, int word) {
  int steps = climber->from_goal.steps[word];
  return steps < 0 ? INT64_MAX : steps;
}

static int64_t rank_by_likeness(const Climber *climber, int word) {
  return (int64_t)climber->visits[word] * (WORD_LETTER_LIMIT + 1) +
         word_differences(word_graph_spelling(climber->graph, word),
                          word_graph_spelling(climber->graph, climber->goal));
}

static void *create_champion(void) {
  Climber *climber = NEW(Climber, 1);
  climber->rank = rank_by_distance;
  return climber;
}

static void *create_greedy(void) {
  Climber *climber = NEW(Climber, 1);
  climber->rank = rank_by_likeness;
  return climber;
}

static void destroy(void *bot) {
  Climber *climber = bot;
  lexicon_free(&climber->lexicon);
  word_flood_free(&climber->from_goal);
  free(climber->visits);
  free(climber);
}

static const Strategy champion = {"champion", "a shortest ladder, by breadth-first search",
                                  create_champion, receive, destroy};
static const Strategy greedy = {"greedy", "the fresh word that looks most like the goal",
                                create_greedy, receive, destroy};
static const Strategy *const strategies[] = {&champion, &greedy, NULL};

const GameBots ladders_bots = {.game = "ladders", .turn_based = true, .strategies = strategies};
