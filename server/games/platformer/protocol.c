#include "server/games/platformer/protocol.h"

#include "common/base/alloc.h"
#include "common/games/platformer/messages.h"

void *platformer_open(const void *map, const Rules *rules, uint64_t seed, Table *table) {
  (void)rules;
  (void)seed;
  PlatformerPlay *play = NEW(PlatformerPlay, 1);
  play->map = map;
  play->table = table;
  platformer_write_level(table_message(table, 0), &play->map->level, table_run_count(table));
  table_send(table, 0);
  return play;
}

void platformer_close(void *context) {
  PlatformerPlay *play = context;
  free(play->plan.keys);
  free(play->next_plan.keys);
  free(play->incoming.keys);
  free(play);
}

void platformer_start_run(void *context, int run) {
  (void)run;
  PlatformerPlay *play = context;
  play->run = table_run(play->table);
  platformer_world_reset(&play->world, play->map);
  play->held = 0;
  platformer_route_copy(&play->plan, &play->next_plan);
  route_restart(&play->next_plan, 0);
}

/* A plan is taken whole or not at all, so a late one can never be played from the wrong place. */
static bool take_plan(PlatformerPlay *play, Span rest, Error *error) {
  Receipt receipt = {.frame = play->world.attempt.frame};
  if (!platformer_read_plan(rest, &receipt.run, &play->incoming, error))
    return false;
  if (receipt.run > play->run + 1)
    return FAIL(error, "a plan is for this run, %d, or the next", play->run + 1);
  receipt.start = play->incoming.start;
  bool for_now = receipt.run == play->run;
  receipt.accepted = for_now ? receipt.start >= receipt.frame : receipt.run > play->run;
  if (receipt.accepted)
    platformer_route_splice(for_now ? &play->plan : &play->next_plan, &play->incoming);
  if (receipt.accepted && for_now)
    play->held = play->tapped = 0;
  platformer_write_receipt(table_message(play->table, 0), receipt);
  table_send(play->table, 0);
  return true;
}

static bool take_command(PlatformerPlay *play, Span command, Error *error) {
  char kind = command.data[0];
  Span rest = span_trim((Span){command.data + 1, command.length - 1});
  if (kind == 'P')
    return take_plan(play, rest, error);
  Keys keys;
  if ((kind != '+' && kind != '-' && kind != '=') || !platformer_read_keys(rest, &keys))
    return FAIL(error, "commands are +KEYS, -KEYS, =KEYS and P; keys are l, r, u, d, j and s");
  play->held = kind == '+' ? play->held | keys : kind == '-' ? play->held & ~keys : keys;
  play->tapped = kind == '+' ? play->tapped | keys : kind == '-' ? play->tapped : 0;
  route_restart(&play->plan, 0);
  return true;
}

static bool poll_commands(PlatformerPlay *play) {
  play->tapped = 0;
  for (Span command; table_next_command(play->table, 0, &command);) {
    Error error;
    if (!take_command(play, command, &error)) {
      table_reject(play->table, 0, command, error.message);
      return false;
    }
  }
  return true;
}

static void end_run(const PlatformerPlay *play) {
  static const char *const deaths[] = {[FATE_ALIVE] = "timeout",
                                       [FATE_PIT] = "pit",
                                       [FATE_HAZARD] = "hazard",
                                       [FATE_ENEMY] = "enemy"};
  const Level *level = &play->map->level;
  const Attempt *attempt = &play->world.attempt;
  const char *victory = level->goal == GOAL_CATCH ? "caught" : "exit";
  RunResult result = {
      .outcome = attempt->won ? victory : deaths[attempt->fate],
      .success = attempt->won,
      .score = platformer_world_score(&play->world, play->map),
      .details = {{"frames", attempt->frame}, {"coins", attempt->purse.count}},
  };
  text_format(table_message(play->table, 0), "%s %s ", attempt->won ? "W" : "X", result.outcome);
  table_send(play->table, 0);
  table_end_run(play->table, &result);
}

static bool play_frame(PlatformerPlay *play) {
  const Level *level = &play->map->level;
  Attempt *attempt = &play->world.attempt;
  Keys keys = play->held | play->tapped | route_keys(&play->plan, attempt->frame);

  const Purse before = attempt->purse;
  bool goes_on = platformer_world_step(&play->world, play->map, keys);
  for (int coin = 0; attempt->purse.count > before.count && coin < level->coin_count; coin++) {
    if (attempt->purse.taken[coin] && !before.taken[coin]) {
      platformer_write_coin(table_message(play->table, 0), level->coins[coin]);
      table_send(play->table, 0);
    }
  }
  if (!goes_on)
    end_run(play);
  return goes_on;
}

int64_t platformer_play_step(void *context) {
  PlatformerPlay *play = context;
  int64_t now = table_now(play->table);
  if (now && (!poll_commands(play) || !play_frame(play)))
    return now;
  Sighting sighting;
  platformer_world_observe(&play->world, play->map, &sighting);
  platformer_write_sighting(table_message(play->table, 0), &play->map->level, &sighting);
  table_prompt(play->table, 0);
  return now + FRAME_MS;
}
