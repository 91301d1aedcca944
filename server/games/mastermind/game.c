/* Mastermind: each run has one secret, and scores the guesses that it took. */
#include "common/base/alloc.h"
#include "common/base/random.h"
#include "server/games/mastermind/world.h"

static void tell(const void *opaque, Text *message) {
  const Mastermind *world = opaque;
  for (const MastermindRow *row = world->rows; row < world->rows + world->row_count; row++) {
    text_put_word(message, row->guess.letters);
    text_put_integer(message, row->answer.black);
    text_put_integer(message, row->answer.white);
  }
}

static bool guess(void *opaque, Span letters, Error *error) {
  Mastermind *world = opaque;
  const CodeRules *rules = world->rules;
  int number = 0;
  if (!code_parse(rules, letters, &number, error))
    return false;
  CodeAnswer answer =
      code_answer(code_numbered(rules, number), code_numbered(rules, world->secret));
  world->rows[world->row_count++] = (MastermindRow){code_name(rules, number), answer};
  world->draft = (CodeName){{0}};
  return true;
}

/* For people, who click a guess together. */
static bool peg(void *opaque, Span colour, Error *error) {
  Mastermind *world = opaque;
  char *draft = world->draft.letters;
  size_t length = strlen(draft);
  char last_colour = (char)('A' + world->rules->colours - 1);
  if (span_is(colour, "-")) {
    draft[length ? length - 1 : 0] = '\0';
    return true;
  }
  if (colour.length != 1 || colour.data[0] < 'A' || colour.data[0] > last_colour)
    return FAIL(error, "a peg is a letter from A to %c, or \"-\" to take one back", last_colour);
  draft[length++] = colour.data[0];
  return length < (size_t)world->rules->pegs || guess(world, span_of(draft), error);
}

static bool judge(const void *opaque, RunResult *result) {
  const Mastermind *world = opaque;
  if (world->row_count && world->rows[world->row_count - 1].answer.black == world->rules->pegs) {
    *result = (RunResult){.outcome = "found", .success = true, .score = world->row_count};
    return true;
  }
  *result = (RunResult){.outcome = "out_of_guesses", .score = world->turns.worst_score};
  return world->row_count == world->rules->guesses;
}

static int *choose_secrets(const MastermindMap *map, uint64_t seed) {
  Random random = random_seeded(seed, 0);
  int *secrets = NEW(int, map->runs);
  for (int run = 0; run < map->runs; run++)
    secrets[run] = map->plays_all ? run : random_between(&random, 0, map->rules.count - 1);
  if (map->plays_all)
    random_shuffle(&random, secrets, map->runs, sizeof *secrets);
  return secrets;
}

static const TurnRules turn_rules = {.verbs = {{"guess", guess}, {"peg", peg}},
                                     .example = "guess AABB;",
                                     .tell = tell,
                                     .judge = judge,
                                     .capitals = true};

static void *open_world(const void *opaque, const Rules *rules, uint64_t seed, Table *table) {
  (void)rules;
  const MastermindMap *map = opaque;
  Mastermind *world = NEW(Mastermind, 1);
  world->turns = turns_begin(&turn_rules, table, 1, code_miss_score(&map->rules));
  world->rules = &map->rules;
  world->secrets = choose_secrets(map, seed);
  text_format(table_message(table, 0), "I %d %d %d ", map->rules.pegs, map->rules.colours,
              map->rules.guesses);
  table_send(table, 0);
  return world;
}

static void close_world(void *opaque) {
  Mastermind *world = opaque;
  free(world->secrets);
  free(world);
}

static void start_run(void *opaque, int run) {
  Mastermind *world = opaque;
  world->secret = world->secrets[run];
  world->row_count = 0;
  world->draft = (CodeName){{0}};
}

const Game mastermind_game = {
    .name = "mastermind",
    .summary = "find a secret code in few guesses",
    .guide = "Find the secret code. Click colours to build a guess, or type its letters. Each "
             "black peg in the answer is a right colour in the right place, and each white peg is "
             "a right colour in the wrong place. The fewer guesses, the better.",
    .turn_rules = &turn_rules,
    .styles = mastermind_styles,
    .checks = {.shorten_key = "secrets", .shorten_to = 3},
    .load = mastermind_load,
    .free_map = free,
    .describe = mastermind_describe,
    .generate = mastermind_generate,
    .open = open_world,
    .close = close_world,
    .start_run = start_run,
    .step = turns_step,
    .draw_backdrop = mastermind_draw_backdrop,
    .draw_frame = mastermind_draw_frame,
};
