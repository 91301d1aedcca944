#include "tests/support/play.h"

#include "client/runtime/player.h"
#include "common/base/alloc.h"
#include "server/games/games.h"
#include "server/maps/map_source.h"

typedef struct Owned {
  Map *map;
  Trial *trial;
} Owned;

/* Still pointed to at exit, so that leak checks pass over it. */
static Owned *owned;
static size_t owned_count, owned_capacity;

static Owned own(Owned item) {
  RESERVE(owned, owned_capacity, owned_count + 1);
  return owned[owned_count++] = item;
}

void play_free(const void *map_or_trial) {
  for (size_t i = owned_count; i--;) {
    if (owned[i].map == map_or_trial || owned[i].trial == map_or_trial) {
      trial_free(owned[i].trial);
      map_free(owned[i].map);
      owned[i] = owned[--owned_count];
      return;
    }
  }
}

static const Map *own_map(Map *map, const Error *error) {
  if (!map)
    give_up("%s", error->message);
  return own((Owned){.map = map}).map;
}

const Map *play_map(const char *operand) {
  Error error;
  return own_map(map_open(operand, &error), &error);
}

static Map *parse(const char *json, Error *error) {
  char *text = alloc_string(json);
  for (char *quote = text; (quote = strchr(quote, '\''));)
    *quote = '"';
  Map *map = map_parse("test", span_of(text), (MapFiles){.folder = alloc_string(".")}, error);
  free(text);
  return map;
}

const Map *play_map_json(const char *json) {
  Error error;
  return own_map(parse(json, &error), &error);
}

const char *play_map_error(const char *json) {
  Error error;
  Map *map = parse(json, &error);
  const char *message = map ? "" : formatted("%s", error.message);
  map_free(map);
  return message;
}

static const Rules *rules_named(const Map *map, const char *name) {
  Error error;
  const Rules *rules = game_rules(map->game, name, &error);
  if (!rules)
    give_up("%s", error.message);
  return rules;
}

static Trial *start(const Bout *bout) {
  TrialSetup setup = bout->setup;
  setup.lockstep = true;
  if (!setup.rules)
    setup.rules = rules_named(setup.map, NULL);
  Trial *trial = own((Owned){.trial = trial_create(&setup)}).trial;
  if (bout->observer)
    trial_observe(trial, bout->observer, bout->context);
  trial_start(trial);
  return trial;
}

static Bout bout_of(const Map *map, const char *label, const char *rules, uint64_t seed) {
  return (Bout){
      .setup = {
          .map = map, .rules = rules_named(map, rules), .seed = seed, .labels = {label, label}}};
}

Trial *play_start(const Map *map, const char *rules, uint64_t seed) {
  Bout bout = bout_of(map, "test", rules, seed);
  return start(&bout);
}

void play_send(Trial *trial, int seat, const char *bytes) {
  trial_receive(trial, seat, span_of(bytes));
}

const char *play_read(Trial *trial, int seat) {
  static Text read;
  text_truncate(&read, 0);
  for (;;) {
    Text *output = trial_output(trial, seat);
    text_add_span(&read, text_span(output));
    text_truncate(output, 0);
    if (!trial_is_held_up(trial) || !trial_awaits(trial, seat))
      return text_string(&read);
    play_send(trial, seat, "");
  }
}

/* False if the seat had nothing to read. */
static bool give_turn(const Bout *bout, Trial *trial, int seat, Player *player) {
  Text *output = trial_output(trial, seat);
  if (!output->length)
    return false;
  double started = bout->on_reply ? cpu_seconds_now() : 0;
  Error error;
  if (!player_receive(player, text_span(output), &error))
    trial_fault(trial, seat, FAULT_DISCONNECTED, error.message);
  if (bout->on_reply)
    bout->on_reply(bout->context, seat, cpu_seconds_now() - started);
  text_truncate(output, 0);
  trial_receive(trial, seat, text_span(&player->link.out));
  text_truncate(&player->link.out, 0);
  return true;
}

Trial *play_bout(const Bout *bout) {
  Trial *trial = start(bout);
  int seats = bout->setup.map->facts.seats;
  Player players[SEAT_LIMIT];
  for (int seat = 0; seat < SEAT_LIMIT; seat++)
    players[seat] = (Player){.strategy_name = bout->setup.labels[seat],
                             .strategy = bout->guests[seat],
                             .link = {.drawing = bout->drawing,
                                      .seed = bout->setup.seed + seat,
                                      .effort = bout->efforts[seat]}};
  for (bool moved = true; moved;) {
    moved = false;
    for (int seat = 0; seat < seats; seat++)
      moved |= give_turn(bout, trial, seat, &players[seat]);
  }
  for (int seat = 0; seat < seats; seat++) {
    if (trial_awaits(trial, seat))
      trial_fault(trial, seat, FAULT_TOO_SLOW, "the bot did not answer");
    player_free(&players[seat]);
  }
  return trial;
}

Trial *play_strategy(const Map *map, const char *strategy, const char *rules, uint64_t seed) {
  Bout bout = bout_of(map, strategy, rules, seed);
  return play_bout(&bout);
}
