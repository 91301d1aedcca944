#include "client/bots/rover/champion/champion.h"

#include "client/bots/rover/champion/pilot.h"
#include "client/bots/rover/champion/reply.h"
#include "client/bots/rover/champion/rounding.h"
#include "client/bots/rover/champion/stakes.h"
#include "client/bots/rover/champion/survey.h"
#include "client/bots/rover/champion/thoughts.h"

/* Outside lockstep any command may land late: by this much, and by a multiple of what is usual. */
static const double LEAST_JITTER_S = 0.03, JITTER_MULTIPLE = 12, MOST_JITTER_S = 0.5;
static const float SLIP_S = 0.007F;
static const double MISSING_LEARNING_RATE = 0.01;
enum { FIELD_DRAWING_PERIOD_MS = 1000, CLOSING_STEPS = 2 };

typedef struct Champion {
  RoverMessage message;
  RoverEstimator estimator;
  Survey survey;
  Martians martians;
  Forecast forecast;
  Pilot pilot;
  Stakes stakes;
  double missed_ms; /* driving that went unanswered because the bot was behind, for each `T` */
  bool wedged; /* a bounce at a standstill leaves the rover unable to move until it has turned */
} Champion;

static void *create(void) {
  Champion *champion = NEW(Champion, 1);
  champion->pilot.beam = beam_create();
  return champion;
}

static void destroy(void *bot) {
  Champion *champion = bot;
  rover_message_free(&champion->message);
  survey_free(&champion->survey);
  beam_free(champion->pilot.beam);
  free(champion);
}

/* Only the 2008 simulator polls slowly. Until that shows, the stricter rules are supposed. */
static bool plays_2008_rules(const Champion *champion) {
  return champion->estimator.knows_poll &&
         champion->estimator.delivery.poll_ms == ROVER_SLOW_POLL_MS;
}

static Course course_of(const Champion *champion, const Link *link) {
  const RoverEstimator *estimator = &champion->estimator;
  const Pilot *pilot = &champion->pilot;
  Course course = {.handling = handling_of(&estimator->vehicle),
                   .ground = &champion->survey.ground,
                   .homing = &champion->survey.homing,
                   .caution = &champion->survey.caution,
                   .forecast = &champion->forecast,
                   .slip_s = SLIP_S};
  course.steps = pilot_steps(&course.handling);
  course.death_s =
      (float)stakes_death_s(&champion->stakes, pilot->has_plan ? pilot->earliest_ms : 0,
                            champion->message.init.time_limit_ms);
  if (!link->lockstep)
    course.jitter_s = (float)lesser(
        LEAST_JITTER_S +
            JITTER_MULTIPLE * (estimator->delivery.jitter_ms + champion->missed_ms) / 1000,
        MOST_JITTER_S);
  return course;
}

static void think(Champion *champion, Course *course, const RoverOutlook *outlook) {
  Pilot *pilot = &champion->pilot;
  double reaction_s = (double)(outlook->time_ms - champion->message.time_ms) / 1000;
  survey_refresh(&champion->survey, &champion->message, &champion->estimator.vehicle,
                 (CautionSetting){reaction_s + course->jitter_s / 2, course->death_s,
                                  stakes_scatter_share(&champion->stakes),
                                  champion->stakes.has_been_home});
  forecast_clear(&champion->forecast);
  pilot_carry_on(pilot, course, outlook);
  if (champion->martians.count) {
    forecast_make(&champion->forecast, &champion->martians, plays_2008_rules(champion),
                  &pilot->plan, outlook->time_ms);
    fleet_follow(&pilot->plan, course, 0);
  }
  pilot_improve(pilot, course, champion->survey.busy);
}

static void drive(Champion *champion, Link *link) {
  const Plan *plan = &champion->pilot.plan;
  RoverOutlook outlook = rover_estimator_outlook(&champion->estimator);
  Course course = course_of(champion, link);
  Reply reply = {outlook.controls,
                 .opens_run = champion->stakes.runs_played && !champion->pilot.has_plan};
  think(champion, &course, &outlook);

  rounding_choose(&course, &champion->estimator.vehicle, plan, reply.slots);
  if (champion->wedged && !reply.slots[0].steer)
    reply.slots[0].steer = STEER_LEFT;
  champion->wedged = false;
  reply.may_close_run = plan->poses[CLOSING_STEPS].ended ||
                        outlook.time_ms + PLAN_STEP_MS > champion->message.init.time_limit_ms;
  reply_send(reply, &champion->estimator, &link->out);

  if (link->drawing && champion->message.time_ms % FIELD_DRAWING_PERIOD_MS == 0)
    thoughts_draw_field(link, course.homing);
  if (link->drawing)
    thoughts_draw_plan(link, &course, plan);
}

static void receive_telemetry(Champion *champion, Link *link) {
  const RoverMessage *telemetry = &champion->message;
  survey_observe(&champion->survey, telemetry, plays_2008_rules(champion));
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
  stakes_end_run(&champion->stakes, champion->message.score, champion->message.init.time_limit_ms);
  survey_end_run(&champion->survey, &champion->estimator.vehicle, champion->stakes.runs_played,
                 !link->lockstep);
  champion->pilot.has_plan = false;
  champion->martians.count = 0;
}

static bool receive(void *bot, Span text, Link *link, Error *error) {
  Champion *champion = bot;
  if (!rover_message_parse(&champion->message, text, error))
    return false;
  rover_estimator_receive(&champion->estimator, &champion->message);
  if (champion->message.kind == ROVER_INIT) {
    survey_start_trial(&champion->survey, &champion->message.init);
    champion->pilot.random = random_seeded(link->seed, 0);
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
