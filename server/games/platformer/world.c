#include "server/games/platformer/world.h"

#include "common/base/alloc.h"
#include "common/games/platformer/messages.h"

void *platformer_open(const void *map, const Rules *rules, uint64_t seed, Table *table) {
  (void)rules;
  (void)seed;
  PlatformerWorld *world = NEW(PlatformerWorld, 1);
  world->map = map;
  world->table = table;
  platformer_write_level(table_message(table, 0), &world->map->level, world->map->runs);
  table_send(table, 0);
  return world;
}

void platformer_close(void *context) {
  PlatformerWorld *world = context;
  free(world->plan.keys);
  free(world->next_plan.keys);
  free(world->incoming.keys);
  free(world);
}

void platformer_start_run(void *context, int run) {
  PlatformerWorld *world = context;
  world->run = run;
  world->attempt = first_attempt(world->map);
  world->held = world->played = 0;
  world->facing = 1;
  platformer_route_copy(&world->plan, &world->next_plan);
  route_restart(&world->next_plan, 0);
}

/* A plan is taken whole or not at all, so a late one can never be played from the wrong place. */
static bool take_plan(PlatformerWorld *world, Span rest, Error *error) {
  Receipt receipt = {.frame = world->attempt.frame};
  if (!platformer_read_plan(rest, &receipt.run, &world->incoming, error))
    return false;
  if (receipt.run > world->run + 1)
    return FAIL(error, "a plan is for this run, %d, or the next", world->run + 1);
  receipt.start = world->incoming.start;
  bool for_now = receipt.run == world->run;
  receipt.accepted = for_now ? receipt.start >= receipt.frame : receipt.run > world->run;
  if (receipt.accepted)
    platformer_route_splice(for_now ? &world->plan : &world->next_plan, &world->incoming);
  if (receipt.accepted && for_now)
    world->held = world->tapped = 0;
  platformer_write_receipt(table_message(world->table, 0), receipt);
  table_send(world->table, 0);
  return true;
}

static bool take_command(PlatformerWorld *world, Span command, Error *error) {
  char kind = command.data[0];
  Span rest = span_trim((Span){command.data + 1, command.length - 1});
  if (kind == 'P')
    return take_plan(world, rest, error);
  Keys keys;
  if ((kind != '+' && kind != '-' && kind != '=') || !platformer_read_keys(rest, &keys))
    return FAIL(error, "commands are +KEYS, -KEYS, =KEYS and P; keys are l, r, u, d, j and s");
  world->held = kind == '+' ? world->held | keys : kind == '-' ? world->held & ~keys : keys;
  world->tapped = kind == '+' ? world->tapped | keys : kind == '-' ? world->tapped : 0;
  route_restart(&world->plan, 0);
  return true;
}

static bool poll_commands(PlatformerWorld *world) {
  world->tapped = 0;
  for (Span command; table_next_command(world->table, 0, &command);) {
    Error error;
    if (!take_command(world, command, &error)) {
      table_reject(world->table, 0, command, error.message);
      return false;
    }
  }
  return true;
}

static void end_run(const PlatformerWorld *world) {
  static const char *const deaths[] = {[FATE_ALIVE] = "timeout",
                                       [FATE_PIT] = "pit",
                                       [FATE_HAZARD] = "hazard",
                                       [FATE_ENEMY] = "enemy"};
  const Level *level = &world->map->level;
  const Attempt *attempt = &world->attempt;
  const char *victory = level->goal == GOAL_CATCH ? "caught" : "exit";
  RunResult result = {
      .outcome = attempt->won ? victory : deaths[attempt->fate],
      .success = attempt->won,
      .score = attempt->won ? attempt->frame * FRAME_MS : failure_score(level),
      .details = {{"frames", attempt->frame}, {"coins", attempt->purse.count}},
  };
  text_format(table_message(world->table, 0), "%s %s ", attempt->won ? "W" : "X", result.outcome);
  table_send(world->table, 0);
  table_end_run(world->table, &result);
}

static bool play_frame(PlatformerWorld *world) {
  const Level *level = &world->map->level;
  Attempt *attempt = &world->attempt;
  world->played = world->held | world->tapped | route_keys(&world->plan, attempt->frame);
  if (key_direction(world->played))
    world->facing = key_direction(world->played);
  const Purse before = attempt->purse;
  bool goes_on = platformer_play_frame(level, attempt, world->played);
  for (int coin = 0; attempt->purse.count > before.count && coin < level->coin_count; coin++) {
    if (attempt->purse.taken[coin] && !before.taken[coin]) {
      platformer_write_coin(table_message(world->table, 0), level->coins[coin]);
      table_send(world->table, 0);
    }
  }
  if (!goes_on)
    end_run(world);
  return goes_on;
}

int64_t platformer_step_world(void *context) {
  PlatformerWorld *world = context;
  int64_t now = table_now(world->table);
  if (now && (!poll_commands(world) || !play_frame(world)))
    return now;
  platformer_write_sighting(table_message(world->table, 0), &world->map->level, &world->attempt,
                            world->played);
  table_prompt(world->table, 0);
  return now + FRAME_MS;
}
