#include "client/bots/rover/champion/champion.h"

#include "client/bots/rover/champion/drawing.h"
#include "client/bots/rover/champion/known_map.h"
#include "client/bots/rover/champion/planner.h"
#include "client/bots/rover/champion/reply.h"
#include "client/bots/rover/champion/rounding.h"
#include "client/bots/rover/champion/run_history.h"

/* Outside lockstep any command may land late: by this much, and by a multiple of what is usual. */
static const double LEAST_JITTER_S = 0.03, JITTER_MULTIPLE = 12, MOST_JITTER_S = 0.5;
static const float SLIP_S = 0.007F;
static const double MISSING_LEARNING_RATE = 0.01;
enum { FIELD_DRAWING_PERIOD_MS = 1000, CLOSING_STEPS = 2 };

typedef struct Champion {
  RoverMessage message;
  RoverEstimator estimator;
  KnownMap known;
  Martians martians;
  Forecast forecast;
  Planner planner;
  RunHistory history;
  double missed_ms; /* driving that went unanswered because the bot was behind, for each `T` */
  bool wedged; /* a bounce at a standstill leaves the rover unable to move until it has turned */
} Champion;

static void *create(void) {
  Champion *champion = NEW(Champion, 1);
  champion->planner.beam = beam_create();
  return champion;
}

static void destroy(void *bot) {
  Champion *champion = bot;
  rover_message_free(&champion->message);
  known_map_free(&champion->known);
  beam_free(champion->planner.beam);
  free(champion);
}

/* Only the 2008 simulator polls slowly. Until that shows, the stricter rules are supposed. */
static bool plays_2008_rules(const Champion *champion) {
  return champion->estimator.knows_poll &&
         champion->estimator.delivery.poll_ms == ROVER_SLOW_POLL_MS;
}

static Problem problem_of(const Champion *champion, const Link *link) {
  const RoverEstimator *estimator = &champion->estimator;
  const Planner *planner = &champion->planner;
  Problem problem = {.handling = handling_of(&estimator->vehicle),
                     .ground = &champion->known.ground,
                     .distances = &champion->known.distances,
                     .risk = &champion->known.risk,
                     .forecast = &champion->forecast,
                     .slip_s = SLIP_S};
  problem.steps = planner_steps(&problem.handling);
  problem.death_s =
      (float)run_history_death_s(&champion->history, planner->has_plan ? planner->earliest_ms : 0,
                                 champion->message.init.time_limit_ms);
  if (!link->lockstep)
    problem.jitter_s = (float)lesser(
        LEAST_JITTER_S +
            JITTER_MULTIPLE * (estimator->delivery.jitter_ms + champion->missed_ms) / 1000,
        MOST_JITTER_S);
  return problem;
}

static void think(Champion *champion, Problem *problem, const RoverOutlook *outlook) {
  Planner *planner = &champion->planner;
  double reaction_s = (double)(outlook->time_ms - champion->message.time_ms) / 1000;
  known_map_refresh(&champion->known, &champion->message, &champion->estimator.vehicle,
                    (BlindRiskSettings){reaction_s + problem->jitter_s / 2, problem->death_s,
                                        run_history_scatter_share(&champion->history),
                                        champion->history.has_been_home});
  forecast_clear(&champion->forecast);
  planner_shift(planner, problem, outlook);
  if (champion->martians.count) {
    forecast_make(&champion->forecast, &champion->martians, plays_2008_rules(champion),
                  &planner->plan, outlook->time_ms);
    rollout_follow(&planner->plan, problem, 0);
  }
  planner_improve(planner, problem, champion->known.busy);
}

static void drive(Champion *champion, Link *link) {
  const Plan *plan = &champion->planner.plan;
  RoverOutlook outlook = rover_estimator_outlook(&champion->estimator);
  Problem problem = problem_of(champion, link);
  Reply reply = {outlook.controls,
                 .opens_run = champion->history.runs_played && !champion->planner.has_plan};
  think(champion, &problem, &outlook);

  rounding_choose(&problem, &champion->estimator.vehicle, plan, reply.slots);
  if (champion->wedged && !reply.slots[0].steer)
    reply.slots[0].steer = STEER_LEFT;
  champion->wedged = false;
  reply.may_close_run = plan->poses[CLOSING_STEPS].ended ||
                        outlook.time_ms + PLAN_STEP_MS > champion->message.init.time_limit_ms;
  reply_send(reply, &champion->estimator, &link->out);

  if (link->drawing && champion->message.time_ms % FIELD_DRAWING_PERIOD_MS == 0)
    drawing_draw_field(link, problem.distances);
  if (link->drawing)
    drawing_draw_plan(link, &problem, plan);
}

static void receive_telemetry(Champion *champion, Link *link) {
  const RoverMessage *telemetry = &champion->message;
  known_map_observe(&champion->known, telemetry, plays_2008_rules(champion));
  if (!link->prompt) {
    champion->wedged |= telemetry->body.speed == 0;
    return;
  }
  martians_observe(&champion->martians, telemetry);
  champion->missed_ms +=
      MISSING_LEARNING_RATE * (link->behind * ROVER_TELEMETRY_MS - champion->missed_ms);
  if (!link->behind)
    drive(champion, link);
}

static void end_run(Champion *champion, const Link *link) {
  run_history_add(&champion->history, champion->message.score,
                  champion->message.init.time_limit_ms);
  known_map_end_run(&champion->known, &champion->estimator.vehicle, champion->history.runs_played,
                    !link->lockstep);
  champion->planner.has_plan = false;
  champion->martians.count = 0;
}

static bool receive(void *bot, Span text, Link *link, Error *error) {
  Champion *champion = bot;
  if (!rover_message_parse(&champion->message, text, error))
    return false;
  rover_estimator_receive(&champion->estimator, &champion->message);
  if (champion->message.kind == ROVER_INIT) {
    known_map_start_trial(&champion->known, &champion->message.init);
    champion->planner.random = random_seeded(link->seed, 0);
  } else if (champion->message.kind == ROVER_TELEMETRY) {
    receive_telemetry(champion, link);
  } else if (champion->message.kind == ROVER_RUN_ENDED) {
    end_run(champion, link);
  }
  return true;
}

const Strategy rover_champion = {
    .name = "champion",
    .summary = "searches for the fastest safe commands, over a map of the way home",
    .create = create,
    .receive = receive,
    .destroy = destroy,
};
