/* Chooses the champion's work at each `T`; bots.h has the whole method. It finds a route if the
 * plan in force does not win, and then improves that. The rest of its time goes to the fastest
 * route from the start, which it hands in ahead as the next run's opening.
 *
 * If the constants seen so far give no route, it supposes better ones, and at last risks an unsafe
 * hop. Under --latency, a start that needs a key at once costs the first run. It then hands in an
 * opening for the second on its guesses, which may be fatally wrong too. */
#include "client/bots/platformer/bots.h"
#include "client/bots/platformer/executor.h"
#include "client/bots/platformer/search.h"
#include "common/base/alloc.h"

/* In frames. */
enum {
  IMPROVEMENT_SPARE = 12,
  FIRST_RETRY = 4,
  HASTY_RETRY_LIMIT = 32,
  LAST_RETRY = 64,
  SETTLING = 3
};
enum { FRUITLESS_FRAMES = 12, FEARED_LEAD = 12 };

typedef enum Job { JOB_NONE, JOB_FIND_ROUTE, JOB_IMPROVE_ROUTE } Job;

typedef struct Champion {
  Executor executor;
  int run;

  Search this_run; /* for the rest of this run */
  Job job;
  unsigned this_run_version;
  int this_run_began;
  int spare; /* frames that the last search for a route took */
  bool wants_improvement;
  int late_improvement; /* frames that the last improvement took, if it is being tried again */
  int retry_frame, retry_wait;
  unsigned retry_version;
  Movement fruitless; /* with these constants, a search ran out of work just now */
  int fruitless_until;

  Search next_run; /* from the start */
  unsigned next_run_version, next_run_physics;
  int next_run_offered_in;
  int next_run_track; /* frames of the target's track that had been seen at its start */
} Champion;

/* In lockstep the clock waits, so the work need not be spread over frames. */
static bool work_on(Search *search, const Link *link) {
  do
    platformer_search_slice(search);
  while (link->lockstep && search->phase != PHASE_IDLE);
  return search->phase == PHASE_IDLE;
}

/* Starts the job unless it is under way, and says whether its search is over. */
static bool run_job(Champion *champion, Job job, int spare, const Link *link) {
  const Executor *executor = &champion->executor;
  const Belief *belief = &executor->belief;
  if (champion->job != job || champion->this_run_version != belief->version) {
    Attempt from = platformer_executor_outlook(executor, link->lockstep ? 0 : spare);
    SearchPhase phase = job == JOB_FIND_ROUTE ? PHASE_GREEDY : PHASE_NARROW;
    /* A hard search is not worth it while the constants, or the target's way, may be other. */
    champion->this_run.hasty =
        platformer_can_hope(belief) ||
        (belief->level.goal == GOAL_CATCH && champion->retry_wait < HASTY_RETRY_LIMIT);
    champion->this_run.wary = platformer_doubts_top_speed(belief);
    platformer_search_start(&champion->this_run, &belief->level, &from, &executor->schedule, phase,
                            phase);
    champion->job = job;
    champion->this_run_version = belief->version;
    champion->this_run_began = belief->now.frame;
  }
  if (!work_on(&champion->this_run, link))
    return false;
  champion->job = JOB_NONE;
  return true;
}

static bool send_if_it_wins(Executor *executor, Route *route, Link *link) {
  if (!route->count || !platformer_executor_fit(executor, route))
    return false;
  platformer_executor_send(executor, executor->run, route, link);
  return true;
}

/* A search that has failed can only go better at another time, and seldom does. */
static void put_off_search(Champion *champion) {
  const Belief *belief = &champion->executor.belief;
  bool chases = belief->level.goal == GOAL_CATCH;
  bool worth_retrying = chases || (belief->level.part_count && champion->retry_wait < LAST_RETRY);
  champion->retry_wait = most_of(FIRST_RETRY, (chases ? 2 : 4) * champion->retry_wait);
  champion->retry_frame =
      belief->now.frame + (worth_retrying ? champion->retry_wait : belief->level.frame_limit);
  champion->retry_version = belief->physics_version;
}

static bool search_is_put_off(const Champion *champion) {
  const Belief *belief = &champion->executor.belief;
  return belief->now.frame < champion->retry_frame &&
         champion->retry_version == belief->physics_version;
}

/* Each frame in motion puts hopes back to what was measured, which would repeat the same search. */
static bool is_fruitless(const Champion *champion) {
  const Belief *belief = &champion->executor.belief;
  return belief->now.frame < champion->fruitless_until && platformer_can_hope(belief) &&
         platformer_same_movement(&champion->fruitless, &belief->level.movement);
}

static void find_route(Champion *champion, Link *link) {
  Executor *executor = &champion->executor;
  const Belief *belief = &executor->belief;
  if (is_fruitless(champion)) {
    platformer_hope_for_more(&executor->belief);
    return;
  }
  if (!run_job(champion, JOB_FIND_ROUTE, champion->spare, link))
    return;
  if (champion->this_run.best.count) {
    champion->spare = 2 * (belief->now.frame - champion->this_run_began);
    champion->wants_improvement = send_if_it_wins(executor, &champion->this_run.best, link);
    champion->retry_wait = champion->retry_frame = 0;
  } else if (platformer_can_hope(belief)) {
    champion->fruitless = belief->level.movement;
    champion->fruitless_until =
        champion->this_run.gave_up ? belief->now.frame + FRUITLESS_FRAMES : 0;
    platformer_hope_for_more(&executor->belief);
  } else {
    executor->experiments.stuck = true;
    put_off_search(champion);
  }
}

static void improve_route(Champion *champion, Link *link) {
  Executor *executor = &champion->executor;
  int spare = IMPROVEMENT_SPARE + 4 * executor->lead + champion->late_improvement;
  if (!run_job(champion, JOB_IMPROVE_ROUTE, spare, link))
    return;
  Route *best = &champion->this_run.best;
  int now = executor->belief.now.frame;
  bool is_late = best->start < now + executor->lead;
  bool is_faster = route_end(best) < route_end(&executor->schedule);
  /* One that came too late is tried once more, from further ahead. */
  champion->wants_improvement = is_faster && is_late && !champion->late_improvement;
  champion->late_improvement = champion->wants_improvement ? 1 + now - champion->this_run_began : 0;
  if (is_faster && !is_late)
    send_if_it_wins(executor, best, link);
}

/* News of the target does not matter to a route that catches it earlier. */
static bool next_run_is_outdated(const Champion *champion) {
  const Belief *belief = &champion->executor.belief;
  const Route *best = &champion->next_run.best;
  return champion->next_run_version != belief->version &&
         (champion->next_run_physics != belief->physics_version || !best->count ||
          route_end(best) >= champion->next_run_track);
}

/* Its own past counts as a route to beat, so a later run is never the slower. */
static void prepare_next_run(Champion *champion) {
  const Executor *executor = &champion->executor;
  const Belief *belief = &executor->belief;
  Search *next_run = &champion->next_run;
  next_run->wary = platformer_doubts_top_speed(belief);
  if (next_run_is_outdated(champion)) {
    platformer_search_start(next_run, &belief->level, &belief->start, &executor->schedule,
                            PHASE_GREEDY, PHASE_NOVELTY);
    champion->next_run_physics = belief->physics_version;
    champion->next_run_track = belief->track_seen;
  }
  if (champion->next_run_version != belief->version ||
      champion->next_run_offered_in != executor->run)
    platformer_search_offer(next_run, &belief->level, &belief->start, &executor->winning_route);
  champion->next_run_version = belief->version;
  champion->next_run_offered_in = executor->run;
}

static bool differs(const Route *a, const Route *b) {
  return a->count != b->count || (a->count && memcmp(a->keys, b->keys, (size_t)a->count) != 0);
}

/* If so, a long search can wait: it would have to start again. */
static bool will_test_top_speed(const Executor *executor) {
  const Belief *belief = &executor->belief;
  return platformer_doubts_top_speed(belief) &&
         platformer_reaches_top_speed(&belief->level, belief->now.body, belief->now.frame,
                                      &executor->schedule);
}

static void hand_in_opening(Champion *champion, Link *link) {
  Executor *executor = &champion->executor;
  const Route *best = &champion->next_run.best;
  if (best->count && !executor->sent_opening.awaits_receipt && differs(best, &executor->opening))
    platformer_executor_send(executor, executor->run + 1, best, link);
}

/* Frames within which a change of plan would come too late. */
static int too_late_within(int lead) {
  return 3 * lead + 2;
}

static void plan_next_run(Champion *champion, Link *link) {
  const Executor *executor = &champion->executor;
  prepare_next_run(champion);
  /* With latency, the next run's first frames can only be planned during this one. */
  int frames_left = route_end(&executor->schedule) - executor->belief.now.frame;
  if (executor->lead && frames_left <= too_late_within(executor->lead))
    work_on(&champion->next_run, link);
  else if (champion->next_run.phase < PHASE_WIDE || !will_test_top_speed(executor))
    platformer_search_slice(&champion->next_run);
  hand_in_opening(champion, link);
}

static bool dies_soon(const Level *level, Attempt at, const Route *route, int lead) {
  platformer_follow(level, &at, route, at.frame + too_late_within(lead));
  return at.fate != FATE_ALIVE;
}

/* Whether this run may be lost before the next, which needs an opening, has one. */
static bool needs_early_opening(const Executor *executor) {
  const Belief *belief = &executor->belief;
  bool unmeasured = !executor->run && !belief->now.frame;
  int lead = unmeasured ? FEARED_LEAD : executor->lead;
  if (!lead || executor->winning_route.count || executor->run + 1 >= belief->runs)
    return false;
  return dies_soon(&belief->level, belief->start, &(Route){0}, lead) &&
         dies_soon(&belief->level, belief->now, &executor->schedule, lead);
}

/* A start may need a key before any reply can come. An opening that rests on guesses is then better
 * than none, as it can be put right on the way. */
static void plan_early_opening(Champion *champion, Link *link) {
  Search *next_run = &champion->next_run;
  prepare_next_run(champion);
  while (next_run->phase != PHASE_IDLE && next_run->phase <= PHASE_NARROW) {
    platformer_search_slice(next_run);
    if (!link->lockstep)
      break;
  }
  hand_in_opening(champion, link);
}

/* What the last run left no time for can be made up in lockstep. */
static bool open_in_lockstep(Champion *champion, Link *link) {
  Executor *executor = &champion->executor;
  const Route *best = &champion->next_run.best;
  prepare_next_run(champion);
  work_on(&champion->next_run, link);
  if (!best->count || !differs(best, &executor->schedule))
    return false;
  platformer_executor_send(executor, executor->run, best, link);
  return true;
}

static void think(Champion *champion, ExecutorState state, Link *link) {
  const Executor *executor = &champion->executor;
  const Belief *belief = &executor->belief;
  if (champion->run != executor->run) {
    champion->run = executor->run;
    champion->job = JOB_NONE;
    champion->wants_improvement = false;
    champion->retry_frame = champion->retry_wait = champion->fruitless_until = 0;
    if (link->lockstep && !executor->lead && !belief->now.frame && open_in_lockstep(champion, link))
      return;
  }
  /* A route is not worth improving while it rests on a guess that will soon be replaced. */
  bool guessing =
      (belief->level.goal == GOAL_CATCH && route_end(&executor->schedule) > belief->track_seen) ||
      belief->steady_frames < SETTLING;
  if (state == EXECUTOR_NEEDS_ROUTE && !search_is_put_off(champion))
    find_route(champion, link);
  else if (state == EXECUTOR_ON_ROUTE && champion->wants_improvement && !guessing)
    improve_route(champion, link);
  else if (executor->run + 1 < belief->runs && !guessing)
    plan_next_run(champion, link);
}

static void *create(void) {
  return NEW(Champion, 1);
}

static bool receive(void *bot, Span message, Link *link, Error *error) {
  Champion *champion = bot;
  ExecutorState state;
  if (!platformer_executor_receive(&champion->executor, message, link, &state, error))
    return false;
  if (state == EXECUTOR_NEEDS_ROUTE || state == EXECUTOR_ON_ROUTE)
    think(champion, state, link);
  if (state != EXECUTOR_NO_NEWS && needs_early_opening(&champion->executor))
    plan_early_opening(champion, link);
  return true;
}

static void destroy(void *bot) {
  Champion *champion = bot;
  platformer_search_free(&champion->this_run);
  platformer_search_free(&champion->next_run);
  platformer_executor_free(&champion->executor);
  free(champion);
}

const Strategy platformer_champion = {"champion",
                                      "searches the real movement states for the fastest route",
                                      create, receive, destroy};
