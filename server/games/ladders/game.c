/* Word ladders: each run changes one word into another, a letter at a time, and scores steps. */
#include "common/base/alloc.h"
#include "server/games/ladders/world.h"

static void put_word(Text *message, const WordGraph *graph, int word) {
  text_add_span(message, word_graph_spelling(graph, word));
  text_add_char(message, ' ');
}

static void tell(const void *opaque, Text *message) {
  const Ladders *world = opaque;
  put_word(message, world->puzzle->graph, world->rungs[world->steps]);
  put_word(message, world->puzzle->graph, world->puzzle->to);
}

static bool go(void *opaque, Span word, Error *error) {
  Ladders *world = opaque;
  const WordGraph *graph = world->puzzle->graph;
  Span last = word_graph_spelling(graph, world->rungs[world->steps]);
  if (word.length != last.length || word_differences(word, last) != 1)
    return FAIL(error, "a step changes exactly one letter of %s", span_quote(last).text);
  int number = word_graph_find(graph, word);
  if (number == NO_WORD)
    return FAIL(error, "that word is not in the list");
  world->rungs[++world->steps] = number;
  return true;
}

static bool judge(const void *opaque, RunResult *result) {
  const Ladders *world = opaque;
  bool arrived = world->rungs[world->steps] == world->puzzle->to;
  *result = (RunResult){.outcome = arrived ? "arrived" : "out_of_steps",
                        .success = arrived,
                        .score = arrived ? world->steps : world->turns.worst_score,
                        .details = {{"shortest", world->puzzle->shortest}}};
  return arrived || world->steps == world->map->step_limit;
}

/* Only the lengths that the puzzles use are linked, and only those are sent. */
static void send_words(const LaddersMap *map, Table *table) {
  Text *message = table_message(table, 0);
  text_put_word(message, "I");
  text_put_integer(message, map->step_limit);
  for (int letters = 1; letters <= WORD_LETTER_LIMIT; letters++) {
    const WordGraph *graph = &map->lexicon.graphs[letters];
    for (int word = 0; graph->rings && word < graph->count; word++)
      put_word(message, graph, word);
  }
  table_send(table, 0);
}

static const TurnRules turn_rules = {
    .verbs = {{"go", go}}, .example = "go cord;", .tell = tell, .judge = judge};

static void *open_world(const void *opaque, const Rules *rules, uint64_t seed, Table *table) {
  (void)rules, (void)seed;
  Ladders *world = NEW(Ladders, 1);
  world->map = opaque;
  world->turns = turns_begin(&turn_rules, table, 1, ladders_miss_score(world->map));
  send_words(world->map, table);
  return world;
}

static void start_run(void *opaque, int run) {
  Ladders *world = opaque;
  world->puzzle = &world->map->puzzles[run];
  world->rungs[0] = world->puzzle->from;
  world->steps = 0;
}

const Game ladders_game = {
    .name = "ladders",
    .summary = "change one word into another, a letter at a time",
    .guide =
        "Change the top word into the bottom one. Each step changes one letter, and must make a "
        "word of the list. Click a word on the right, or type one. The fewer steps, the better.",
    .turn_rules = &turn_rules,
    .styles = ladders_styles,
    .load = ladders_load,
    .free_map = ladders_free_map,
    .describe = ladders_describe,
    .generate = ladders_generate,
    .open = open_world,
    .close = free,
    .start_run = start_run,
    .step = turns_step,
    .draw_backdrop = ladders_draw_backdrop,
    .draw_frame = ladders_draw_frame,
};
