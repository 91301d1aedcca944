#include "client/bots/platformer/pilot.h"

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
static void adjust_lead(Pilot *pilot, const Link *link, int delay) {
  pilot->lead = link->lockstep ? delay : most_of(2 * delay + LEAST_LEAD, pilot->lead * 3 / 4);
  pilot->lead = least_of(pilot->lead, LEAD_LIMIT);
}

static void take_receipt(Pilot *pilot, Receipt receipt, const Link *link) {
  bool opens = receipt.run == pilot->run + 1;
  SentPlan *sent = opens ? &pilot->sent_opening : &pilot->sent;
  if (!sent->awaits_receipt || receipt.run != pilot->run + opens ||
      receipt.start != sent->route.start)
    return;
  sent->awaits_receipt = false;
  pilot->stale = true;
  adjust_lead(pilot, link, most_of(receipt.frame - sent->frame, 0));
  if (receipt.accepted)
    platformer_route_splice(opens ? &pilot->opening : &pilot->schedule, &sent->route);
  else if (!opens && pilot->experiment_end > receipt.start) {
    pilot->survey = pilot->survey_before;
    pilot->experiment_end = 0;
  }
}

/* The server drops commands that it has not read when a run starts, so no receipt is owed. */
static void end_run(Pilot *pilot) {
  pilot->run = least_of(pilot->run + 1, PLATFORMER_RUN_LIMIT);
  pilot->belief.running = pilot->sent.awaits_receipt = pilot->sent_opening.awaits_receipt = false;
  pilot->stale = true;
  pilot->experiment_end = 0;
  platformer_route_copy(&pilot->schedule, &pilot->opening);
  route_restart(&pilot->opening, 0);
}

Attempt platformer_pilot_outlook(const Pilot *pilot, int spare) {
  const Belief *belief = &pilot->belief;
  /* If the run would be over by then, a plan that may be late is the best chance. */
  for (int ahead = pilot->lead + spare;; ahead /= 2) {
    Attempt outlook = belief->now;
    if (platformer_follow(&belief->level, &outlook, &pilot->schedule, outlook.frame + ahead))
      return outlook;
  }
}

bool platformer_pilot_fit(const Pilot *pilot, Route *route) {
  Attempt from = platformer_pilot_outlook(
      pilot, most_of(route->start - pilot->belief.now.frame - pilot->lead, 0));
  route->start = from.frame;
  return platformer_route_wins(&pilot->belief.level, from, route);
}

/* A line that crosses the edge of a level that wraps is drawn in pieces. */
static void draw_route(const Pilot *pilot, const Route *route, Link *link) {
  const Level *level = &pilot->belief.level;
  Vec points[DRAWN_POINT_LIMIT];
  size_t count = 0;
  Attempt at = pilot->belief.now;
  for (bool goes_on = true; goes_on && at.frame < route_end(route);) {
    Spot before = {at.body.x, at.body.y};
    Keys keys = route_keys(at.frame < route->start ? &pilot->schedule : route, at.frame);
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

void platformer_pilot_send(Pilot *pilot, int run, const Route *route, Link *link) {
  platformer_write_plan(&link->out, run, route);
  if (link->drawing && run == pilot->run)
    draw_route(pilot, route, link);
  SentPlan *sent = run == pilot->run ? &pilot->sent : &pilot->sent_opening;
  platformer_route_copy(&sent->route, route);
  sent->frame = pilot->belief.now.frame;
  sent->awaits_receipt = true;
}

static bool start_experiment(Pilot *pilot, Link *link) {
  Route script = {0};
  pilot->survey_before = pilot->survey;
  Attempt from = platformer_pilot_outlook(pilot, 0);
  bool started = platformer_next_experiment(&pilot->survey, &pilot->belief, from,
                                            from.frame >= route_end(&pilot->schedule), &script);
  if (started) {
    platformer_pilot_send(pilot, pilot->run, &script, link);
    pilot->experiment_end = route_end(&script);
  }
  free(script.keys);
  return started;
}

/* A part that has not turned yet may do so at any time: it is best watched from a safe place. */
static bool should_watch(const Pilot *pilot) {
  const Belief *belief = &pilot->belief;
  const Level *level = &belief->level;
  bool wanted = false;
  for (int i = 0; i < level->part_count; i++)
    wanted |=
        !belief->parts[i].known &&
        belief->now.frame < (level->parts[i].deadly ? ENEMY_PATIENCE : level->frame_limit / 3);
  Attempt later = belief->now;
  return wanted &&
         platformer_follow(level, &later, &pilot->schedule, later.frame + pilot->lead + SAFE_WAIT);
}

static PilotState attend(Pilot *pilot, Link *link) {
  const Belief *belief = &pilot->belief;
  if (pilot->sent.awaits_receipt || belief->now.frame < pilot->experiment_end)
    return PILOT_BUSY;
  /* Two sightings give the enemies' courses. */
  bool may_experiment = !pilot->victory.count && (belief->now.frame || !belief->level.part_count);
  if (may_experiment && start_experiment(pilot, link))
    return PILOT_BUSY;
  if (pilot->stale || pilot->checked_version != belief->version)
    pilot->wins = platformer_route_wins(&belief->level, belief->now, &pilot->schedule);
  pilot->stale = false;
  pilot->checked_version = belief->version;
  return pilot->wins ? PILOT_CRUISING : should_watch(pilot) ? PILOT_BUSY : PILOT_NEEDS_ROUTE;
}

static bool take_sighting(Pilot *pilot, Span rest, Link *link, PilotState *state, Error *error) {
  Belief *belief = &pilot->belief;
  if (!platformer_believe_sighting(belief, rest, error))
    return false;
  pilot->stale |= belief->surprised;
  if (!link->lockstep)
    pilot->lead = most_of(pilot->lead, LEAST_LEAD);
  if (link->drawing && !belief->now.frame)
    draw_route(pilot, &pilot->schedule, link);
  if (!link->behind)
    *state = attend(pilot, link);
  return true;
}

bool platformer_pilot_receive(Pilot *pilot, Span message, Link *link, PilotState *state,
                              Error *error) {
  *state = PILOT_ABSENT;
  Span rest = message;
  Span kind = span_word(&rest);
  if (span_is(kind, "I"))
    return platformer_believe_level(&pilot->belief, rest, error);
  if (span_is(kind, "T"))
    return take_sighting(pilot, rest, link, state, error);
  if (span_is(kind, "A") || span_is(kind, "L")) {
    Receipt receipt = {.accepted = span_is(kind, "A")};
    if (!platformer_read_receipt(rest, &receipt))
      return FAIL(error, "malformed receipt: %s", span_quote(message).text);
    take_receipt(pilot, receipt, link);
  }
  if (span_is(kind, "W"))
    platformer_route_copy(&pilot->victory, &pilot->schedule);
  if (span_is(kind, "E"))
    end_run(pilot);
  return true;
}

void platformer_pilot_free(Pilot *pilot) {
  platformer_level_free(&pilot->belief.level);
  free(pilot->schedule.keys);
  free(pilot->opening.keys);
  free(pilot->sent.route.keys);
  free(pilot->sent_opening.route.keys);
  free(pilot->victory.keys);
}
