#include "client/bots/platformer/executor.h"

#include "client/runtime/draw.h"
#include "common/base/alloc.h"

/* In frames. */
enum {
  LEAST_LEAD = 2, /* outside lockstep */
  LEAD_LIMIT = 1000,
  ENEMY_PATIENCE = 150, /* for one to turn; a platform gets a third of the time limit */
  SAFE_WAIT = 16,
  DRAWN_POINT_LIMIT = 1500,
};

/* In lockstep the delay is exact. Otherwise the lead keeps well above it, and shrinks slowly. */
static void adjust_lead(Executor *executor, const Link *link, int delay) {
  executor->lead = link->lockstep ? delay : most_of(2 * delay + LEAST_LEAD, executor->lead * 3 / 4);
  executor->lead = least_of(executor->lead, LEAD_LIMIT);
}

static void take_receipt(Executor *executor, Receipt receipt, const Link *link) {
  bool opens = receipt.run == executor->run + 1;
  SentPlan *sent = opens ? &executor->sent_opening : &executor->sent;
  if (!sent->awaits_receipt || receipt.run != executor->run + opens ||
      receipt.start != sent->route.start)
    return;
  sent->awaits_receipt = false;
  executor->stale = true;
  adjust_lead(executor, link, most_of(receipt.frame - sent->frame, 0));
  if (receipt.accepted)
    platformer_route_splice(opens ? &executor->opening : &executor->schedule, &sent->route);
  else if (!opens && executor->experiment_end > receipt.start) {
    executor->experiments = executor->experiments_before;
    executor->experiment_end = 0;
  }
}

/* The server drops commands that it has not read when a run starts, so no receipt is owed. */
static void end_run(Executor *executor) {
  executor->run = least_of(executor->run + 1, PLATFORMER_RUN_LIMIT);
  executor->belief.running = executor->sent.awaits_receipt = executor->sent_opening.awaits_receipt =
      false;
  executor->stale = true;
  executor->experiment_end = 0;
  platformer_route_copy(&executor->schedule, &executor->opening);
  route_restart(&executor->opening, 0);
}

Attempt platformer_executor_outlook(const Executor *executor, int spare) {
  const Belief *belief = &executor->belief;
  /* If the run would be over by then, a plan that may be late is the best chance. */
  for (int ahead = executor->lead + spare;; ahead /= 2) {
    Attempt outlook = belief->now;
    if (platformer_follow(&belief->level, &outlook, &executor->schedule, outlook.frame + ahead))
      return outlook;
  }
}

bool platformer_executor_fit(const Executor *executor, Route *route) {
  Attempt from = platformer_executor_outlook(
      executor, most_of(route->start - executor->belief.now.frame - executor->lead, 0));
  route->start = from.frame;
  return platformer_route_wins(&executor->belief.level, from, route);
}

/* A line that crosses the edge of a level that wraps is drawn in pieces. */
static void draw_route(const Executor *executor, const Route *route, Link *link) {
  const Level *level = &executor->belief.level;
  Vec points[DRAWN_POINT_LIMIT];
  size_t count = 0;
  Attempt at = executor->belief.now;
  for (bool goes_on = true; goes_on && at.frame < route_end(route);) {
    Spot before = {at.body.x, at.body.y};
    Keys keys = route_keys(at.frame < route->start ? &executor->schedule : route, at.frame);
    goes_on = platformer_play_frame(level, &at, keys);
    if (count == DRAWN_POINT_LIMIT || abs(at.body.x - before.x) > level->columns * TILE / 2) {
      draw_line(link, "7dfff0", points, count);
      count = 0;
    }
    points[count++] =
        (Vec){at.body.x + level->body_width / 2.0, at.body.y + level->body_height / 2.0};
  }
  draw_line(link, "7dfff0", points, count);
}

void platformer_executor_send(Executor *executor, int run, const Route *route, Link *link) {
  platformer_write_plan(&link->out, run, route);
  if (link->drawing && run == executor->run)
    draw_route(executor, route, link);
  SentPlan *sent = run == executor->run ? &executor->sent : &executor->sent_opening;
  platformer_route_copy(&sent->route, route);
  sent->frame = executor->belief.now.frame;
  sent->awaits_receipt = true;
}

static bool start_experiment(Executor *executor, Link *link) {
  Route keys_to_try = {0};
  executor->experiments_before = executor->experiments;
  Attempt from = platformer_executor_outlook(executor, 0);
  bool started =
      platformer_next_experiment(&executor->experiments, &executor->belief, from,
                                 from.frame >= route_end(&executor->schedule), &keys_to_try);
  if (started) {
    platformer_executor_send(executor, executor->run, &keys_to_try, link);
    executor->experiment_end = route_end(&keys_to_try);
  }
  free(keys_to_try.keys);
  return started;
}

/* A part that has not turned yet may do so at any time: it is best watched from a safe place. */
static bool should_watch(const Executor *executor) {
  const Belief *belief = &executor->belief;
  const Level *level = &belief->level;
  bool wanted = false;
  for (int i = 0; i < level->part_count; i++)
    wanted |=
        !belief->parts[i].known &&
        belief->now.frame < (level->parts[i].deadly ? ENEMY_PATIENCE : level->frame_limit / 3);
  Attempt later = belief->now;
  return wanted && platformer_follow(level, &later, &executor->schedule,
                                     later.frame + executor->lead + SAFE_WAIT);
}

static ExecutorState attend(Executor *executor, Link *link) {
  const Belief *belief = &executor->belief;
  if (executor->sent.awaits_receipt || belief->now.frame < executor->experiment_end)
    return EXECUTOR_BUSY;
  /* Two sightings give the enemies' courses. */
  bool may_experiment =
      !executor->winning_route.count && (belief->now.frame || !belief->level.part_count);
  if (may_experiment && start_experiment(executor, link))
    return EXECUTOR_BUSY;
  if (executor->stale || executor->checked_version != belief->version)
    executor->wins = platformer_route_wins(&belief->level, belief->now, &executor->schedule);
  executor->stale = false;
  executor->checked_version = belief->version;
  return executor->wins           ? EXECUTOR_ON_ROUTE
         : should_watch(executor) ? EXECUTOR_BUSY
                                  : EXECUTOR_NEEDS_ROUTE;
}

static bool take_sighting(Executor *executor, Span rest, Link *link, ExecutorState *state,
                          Error *error) {
  Belief *belief = &executor->belief;
  if (!platformer_believe_sighting(belief, rest, error))
    return false;
  executor->stale |= belief->surprised;
  if (!link->lockstep)
    executor->lead = most_of(executor->lead, LEAST_LEAD);
  if (link->drawing && !belief->now.frame)
    draw_route(executor, &executor->schedule, link);
  if (!link->behind)
    *state = attend(executor, link);
  return true;
}

bool platformer_executor_receive(Executor *executor, Span message, Link *link, ExecutorState *state,
                                 Error *error) {
  *state = EXECUTOR_NO_NEWS;
  Span rest = message;
  Span kind = span_word(&rest);
  if (span_is(kind, "I"))
    return platformer_believe_level(&executor->belief, rest, error);
  if (span_is(kind, "T"))
    return take_sighting(executor, rest, link, state, error);
  if (span_is(kind, "A") || span_is(kind, "L")) {
    Receipt receipt = {.accepted = span_is(kind, "A")};
    if (!platformer_read_receipt(rest, &receipt))
      return FAIL(error, "malformed receipt: %s", span_quote(message).text);
    take_receipt(executor, receipt, link);
  }
  if (span_is(kind, "W"))
    platformer_route_copy(&executor->winning_route, &executor->schedule);
  if (span_is(kind, "E"))
    end_run(executor);
  return true;
}

void platformer_executor_free(Executor *executor) {
  platformer_level_free(&executor->belief.level);
  free(executor->schedule.keys);
  free(executor->opening.keys);
  free(executor->sent.route.keys);
  free(executor->sent_opening.route.keys);
  free(executor->winning_route.keys);
}
