/* The champion gets going on a scout's route, improves that on the way, and meanwhile works out
 * the fastest route from the start, which it hands in ahead for the next run. */
#include "client/bots/platformer/bots.h"
#include "client/bots/platformer/pilot.h"
#include "client/bots/platformer/search.h"
#include "common/base/alloc.h"

/* In frames. */
enum { POLISH_SPARE = 12, FIRST_RETRY = 4, HASTY_RETRY_LIMIT = 32, LAST_RETRY = 64, SETTLING = 3 };
enum { FRUITLESS_FRAMES = 12, FEARED_LEAD = 12 };

typedef enum Errand { ERRAND_NONE, ERRAND_RESCUE, ERRAND_POLISH } Errand;

typedef struct Champion {
  Pilot pilot;
  int run;

  Search live; /* for the rest of this run */
  Errand errand;
  unsigned live_version;
  int live_began;
  int spare; /* frames that the last rescue took to think of */
  bool wants_polish;
  int late_polish; /* frames that the last one took, if it is being tried again */
  int retry_frame, retry_wait;
  unsigned retry_version;
  Movement fruitless; /* with these constants, a rescue ran out of work just now */
  int fruitless_until;

  Search rehearsal; /* from the start */
  unsigned rehearsed_version, rehearsed_physics;
  int rehearsed_run;
  int rehearsed_track; /* frames of the target's track that had been seen at its start */
} Champion;

/* In lockstep the clock waits, so the work need not be spread over frames. */
static bool work_on(Search *search, const Link *link) {
  do
    platformer_search_slice(search);
  while (link->lockstep && search->phase != PHASE_IDLE);
  return search->phase == PHASE_IDLE;
}

/* Starts the errand unless it is under way, and says whether its search is over. */
static bool run_errand(Champion *champion, Errand errand, int spare, const Link *link) {
  const Pilot *pilot = &champion->pilot;
  const Belief *belief = &pilot->belief;
  if (champion->errand != errand || champion->live_version != belief->version) {
    Attempt from = platformer_pilot_outlook(pilot, link->lockstep ? 0 : spare);
    SearchPhase phase = errand == ERRAND_RESCUE ? PHASE_SCOUT : PHASE_NARROW;
    /* A hard search is not worth it while the constants, or the target's way, may be other. */
    champion->live.hasty =
        platformer_can_hope(belief) ||
        (belief->level.goal == GOAL_CATCH && champion->retry_wait < HASTY_RETRY_LIMIT);
    champion->live.wary = platformer_doubts_top_speed(belief);
    platformer_search_start(&champion->live, &belief->level, &from, &pilot->schedule, phase, phase);
    champion->errand = errand;
    champion->live_version = belief->version;
    champion->live_began = belief->now.frame;
  }
  if (!work_on(&champion->live, link))
    return false;
  champion->errand = ERRAND_NONE;
  return true;
}

static bool send_if_it_wins(Pilot *pilot, Route *route, Link *link) {
  if (!route->count || !platformer_pilot_fit(pilot, route))
    return false;
  platformer_pilot_send(pilot, pilot->run, route, link);
  return true;
}

/* A search that has failed can only go better at another time, and seldom does. */
static void put_off_rescue(Champion *champion) {
  const Belief *belief = &champion->pilot.belief;
  bool chases = belief->level.goal == GOAL_CATCH;
  bool worth_retrying = chases || (belief->level.part_count && champion->retry_wait < LAST_RETRY);
  champion->retry_wait = most_of(FIRST_RETRY, (chases ? 2 : 4) * champion->retry_wait);
  champion->retry_frame =
      belief->now.frame + (worth_retrying ? champion->retry_wait : belief->level.frame_limit);
  champion->retry_version = belief->physics_version;
}

static bool rescue_is_put_off(const Champion *champion) {
  const Belief *belief = &champion->pilot.belief;
  return belief->now.frame < champion->retry_frame &&
         champion->retry_version == belief->physics_version;
}

/* Each frame in motion puts hopes back to what was measured, which would repeat the same search. */
static bool is_fruitless(const Champion *champion) {
  const Belief *belief = &champion->pilot.belief;
  return belief->now.frame < champion->fruitless_until && platformer_can_hope(belief) &&
         platformer_same_movement(&champion->fruitless, &belief->level.movement);
}

static void rescue(Champion *champion, Link *link) {
  Pilot *pilot = &champion->pilot;
  const Belief *belief = &pilot->belief;
  if (is_fruitless(champion)) {
    platformer_hope_for_more(&pilot->belief);
    return;
  }
  if (!run_errand(champion, ERRAND_RESCUE, champion->spare, link))
    return;
  if (champion->live.best.count) {
    champion->spare = 2 * (belief->now.frame - champion->live_began);
    champion->wants_polish = send_if_it_wins(pilot, &champion->live.best, link);
    champion->retry_wait = champion->retry_frame = 0;
  } else if (platformer_can_hope(belief)) {
    champion->fruitless = belief->level.movement;
    champion->fruitless_until = champion->live.gave_up ? belief->now.frame + FRUITLESS_FRAMES : 0;
    platformer_hope_for_more(&pilot->belief);
  } else {
    pilot->survey.stuck = true;
    put_off_rescue(champion);
  }
}

static void polish(Champion *champion, Link *link) {
  Pilot *pilot = &champion->pilot;
  int spare = POLISH_SPARE + 4 * pilot->lead + champion->late_polish;
  if (!run_errand(champion, ERRAND_POLISH, spare, link))
    return;
  Route *best = &champion->live.best;
  int now = pilot->belief.now.frame;
  bool is_late = best->start < now + pilot->lead;
  bool is_faster = route_end(best) < route_end(&pilot->schedule);
  /* One that came too late is tried once more, from further ahead. */
  champion->wants_polish = is_faster && is_late && !champion->late_polish;
  champion->late_polish = champion->wants_polish ? 1 + now - champion->live_began : 0;
  if (is_faster && !is_late)
    send_if_it_wins(pilot, best, link);
}

/* News of the target does not matter to a route that catches it earlier. */
static bool rehearsal_is_outdated(const Champion *champion) {
  const Belief *belief = &champion->pilot.belief;
  const Route *best = &champion->rehearsal.best;
  return champion->rehearsed_version != belief->version &&
         (champion->rehearsed_physics != belief->physics_version || !best->count ||
          route_end(best) >= champion->rehearsed_track);
}

/* Its own past counts as a route to beat, so a later run is never the slower. */
static void prepare_rehearsal(Champion *champion) {
  const Pilot *pilot = &champion->pilot;
  const Belief *belief = &pilot->belief;
  Search *rehearsal = &champion->rehearsal;
  rehearsal->wary = platformer_doubts_top_speed(belief);
  if (rehearsal_is_outdated(champion)) {
    platformer_search_start(rehearsal, &belief->level, &belief->start, &pilot->schedule,
                            PHASE_SCOUT, PHASE_BOLD);
    champion->rehearsed_physics = belief->physics_version;
    champion->rehearsed_track = belief->track_seen;
  }
  if (champion->rehearsed_version != belief->version || champion->rehearsed_run != pilot->run)
    platformer_search_offer(rehearsal, &belief->level, &belief->start, &pilot->victory);
  champion->rehearsed_version = belief->version;
  champion->rehearsed_run = pilot->run;
}

static bool differs(const Route *a, const Route *b) {
  return a->count != b->count || (a->count && memcmp(a->keys, b->keys, (size_t)a->count) != 0);
}

/* If so, a long search can wait: it would have to start again. */
static bool will_test_top_speed(const Pilot *pilot) {
  const Belief *belief = &pilot->belief;
  return platformer_doubts_top_speed(belief) &&
         platformer_reaches_top_speed(&belief->level, belief->now.body, belief->now.frame,
                                      &pilot->schedule);
}

static void hand_in_opening(Champion *champion, Link *link) {
  Pilot *pilot = &champion->pilot;
  const Route *best = &champion->rehearsal.best;
  if (best->count && !pilot->sent_opening.awaits_receipt && differs(best, &pilot->opening))
    platformer_pilot_send(pilot, pilot->run + 1, best, link);
}

/* Frames within which a change of plan would come too late. */
static int too_late_within(int lead) {
  return 3 * lead + 2;
}

static void rehearse(Champion *champion, Link *link) {
  const Pilot *pilot = &champion->pilot;
  prepare_rehearsal(champion);
  /* With latency, the next run's first frames can only be planned during this one. */
  int frames_left = route_end(&pilot->schedule) - pilot->belief.now.frame;
  if (pilot->lead && frames_left <= too_late_within(pilot->lead))
    work_on(&champion->rehearsal, link);
  else if (champion->rehearsal.phase < PHASE_WIDE || !will_test_top_speed(pilot))
    platformer_search_slice(&champion->rehearsal);
  hand_in_opening(champion, link);
}

static bool dies_soon(const Level *level, Attempt at, const Route *route, int lead) {
  platformer_follow(level, &at, route, at.frame + too_late_within(lead));
  return at.fate != FATE_ALIVE;
}

/* Whether this run may be lost before the next, which needs an opening, has one. */
static bool needs_insurance(const Pilot *pilot) {
  const Belief *belief = &pilot->belief;
  bool unmeasured = !pilot->run && !belief->now.frame;
  int lead = unmeasured ? FEARED_LEAD : pilot->lead;
  if (!lead || pilot->victory.count || pilot->run + 1 >= belief->runs)
    return false;
  return dies_soon(&belief->level, belief->start, &(Route){0}, lead) &&
         dies_soon(&belief->level, belief->now, &pilot->schedule, lead);
}

/* A start may need a key before any reply can come. An opening that rests on guesses is then better
 * than none, as it can be put right on the way. */
static void insure(Champion *champion, Link *link) {
  Search *rehearsal = &champion->rehearsal;
  prepare_rehearsal(champion);
  while (rehearsal->phase == PHASE_SCOUT || rehearsal->phase == PHASE_NARROW) {
    platformer_search_slice(rehearsal);
    if (!link->lockstep)
      break;
  }
  hand_in_opening(champion, link);
}

/* What the last run left no time for can be made up in lockstep. */
static bool open_in_lockstep(Champion *champion, Link *link) {
  Pilot *pilot = &champion->pilot;
  const Route *best = &champion->rehearsal.best;
  prepare_rehearsal(champion);
  work_on(&champion->rehearsal, link);
  if (!best->count || !differs(best, &pilot->schedule))
    return false;
  platformer_pilot_send(pilot, pilot->run, best, link);
  return true;
}

static void think(Champion *champion, PilotState state, Link *link) {
  const Pilot *pilot = &champion->pilot;
  const Belief *belief = &pilot->belief;
  if (champion->run != pilot->run) {
    champion->run = pilot->run;
    champion->errand = ERRAND_NONE;
    champion->wants_polish = false;
    champion->retry_frame = champion->retry_wait = champion->fruitless_until = 0;
    if (link->lockstep && !pilot->lead && !belief->now.frame && open_in_lockstep(champion, link))
      return;
  }
  /* A route is not worth improving while it rests on a guess that will soon be replaced. */
  bool guessing =
      (belief->level.goal == GOAL_CATCH && route_end(&pilot->schedule) > belief->track_seen) ||
      belief->steady_frames < SETTLING;
  if (state == PILOT_NEEDS_ROUTE && !rescue_is_put_off(champion))
    rescue(champion, link);
  else if (state == PILOT_CRUISING && champion->wants_polish && !guessing)
    polish(champion, link);
  else if (pilot->run + 1 < belief->runs && !guessing)
    rehearse(champion, link);
}

static void *create(void) {
  return NEW(Champion, 1);
}

static bool receive(void *bot, Span message, Link *link, Error *error) {
  Champion *champion = bot;
  PilotState state;
  if (!platformer_pilot_receive(&champion->pilot, message, link, &state, error))
    return false;
  if (state == PILOT_NEEDS_ROUTE || state == PILOT_CRUISING)
    think(champion, state, link);
  if (state != PILOT_ABSENT && needs_insurance(&champion->pilot))
    insure(champion, link);
  return true;
}

static void destroy(void *bot) {
  Champion *champion = bot;
  platformer_search_free(&champion->live);
  platformer_search_free(&champion->rehearsal);
  platformer_pilot_free(&champion->pilot);
  free(champion);
}

const Strategy platformer_champion = {"champion",
                                      "searches the real movement states for the fastest route",
                                      create, receive, destroy};
