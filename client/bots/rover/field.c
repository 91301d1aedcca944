#include "client/bots/rover/field.h"

#include "client/bots/rover/field_potential.h"
#include "client/runtime/draw.h"
#include "common/base/alloc.h"
#include "common/models/rover/estimator.h"

enum { PLIES = 3, PLY_STEP_LIMIT = 7, PATH_LIMIT = 1 + PLIES * PLY_STEP_LIMIT };
enum { HEAT_SIDE = 40, HEAT_PERIOD_MS = 300 };

#define STEP_S 0.1
#define CROSSING_WEIGHT 0.3 /* of the hills at each step, beside the slope at the last */
#define LEAST_RANGE 20.0
#define RANGE_S 2.0 /* the field takes in hazards this much driving further off */
#define DAWDLING_SPEED 4.0
#define DAWDLING_COST 3.0 /* for each m/s under that; without it the rover stops at a big rim */
#define WELL_INSIDE (ROVER_HOME_RADIUS - 1)
#define HEAT_RELIEF 25.0 /* hills are drawn this much higher, to stand out from the slope */
/* How many steps each command of a plan holds for. */
static const int ply_steps[PLIES] = {2, 3, 7};

typedef struct FieldBot {
  RoverMessage message;
  RoverEstimator estimator;
  RoverObstacles obstacles;
  Field field;
} FieldBot;

/* The rover as a plan would leave it. */
typedef struct Forecast {
  RoverBody body;
  RoverControls controls;
  double seconds; /* since the `T` */
  double climbed; /* the hills crossed so far */
  bool home;
} Forecast;

typedef struct Plan {
  RoverControls controls[PLIES];
  double height;
} Plan;

/* Whether home lies so far inside the circle of a hard turn that the rover would orbit it. */
static bool would_orbit(const Field *field, const RoverBody *body) {
  Vec left = {-body->direction.y, body->direction.x};
  double radius = field_turn_radius(field, body->speed);
  Vec centre = vec_along(body->position, left, -copysign(radius, vec_dot(left, body->position)));
  return vec_length(centre) < radius - ROVER_HOME_RADIUS / 2;
}

static void advance(const Field *field, Forecast *forecast) {
  forecast->seconds += STEP_S;
  if (forecast->home) {
    forecast->climbed -= forecast->body.speed * STEP_S;
    return;
  }
  rover_advance(&forecast->body, &field->vehicle, forecast->controls, STEP_S);
  forecast->climbed += CROSSING_WEIGHT * field_hills(field, &forecast->body, forecast->seconds);
  forecast->home = vec_length(forecast->body.position) < WELL_INSIDE;
}

static double final_height(const Field *field, const Forecast *forecast) {
  if (forecast->home)
    return forecast->climbed + WELL_INSIDE;
  double dawdling = greater(DAWDLING_SPEED - forecast->body.speed, 0);
  return forecast->climbed + field_slope(field, &forecast->body) + DAWDLING_COST * dawdling;
}

/* Tries each of the nine commands, and keeps in `best` the plan that ends lowest. */
static void search(const Field *field, const Forecast *from, int ply, bool must_brake, Plan *plan,
                   Plan *best) {
  if (ply == PLIES) {
    plan->height = final_height(field, from);
    if (plan->height < best->height)
      *best = *plan;
    return;
  }
  for (int pedal = from->controls.pedal + 1; pedal >= from->controls.pedal - 1; pedal--) {
    bool brakes = pedal < from->controls.pedal || pedal == PEDAL_BRAKE;
    if (abs(pedal) > PEDAL_ACCELERATE || (must_brake && !brakes))
      continue;
    for (int steer = from->controls.steer - 1; steer <= from->controls.steer + 1; steer++) {
      if (abs(steer) > STEER_HARD_LEFT)
        continue;
      Forecast next = *from;
      next.controls = plan->controls[ply] = (RoverControls){(int8_t)pedal, (int8_t)steer};
      for (int i = 0; i < ply_steps[ply]; i++)
        advance(field, &next);
      search(field, &next, ply + 1, must_brake, plan, best);
    }
  }
}

static void draw_plan(Link *link, const Field *field, Forecast forecast, const Plan *plan) {
  Vec path[PATH_LIMIT] = {forecast.body.position};
  size_t count = 1;
  for (int ply = 0; ply < PLIES; ply++) {
    forecast.controls = plan->controls[ply];
    for (int i = 0; i < ply_steps[ply]; i++) {
      advance(field, &forecast);
      path[count++] = forecast.body.position;
    }
  }
  draw_line(link, "ffffff", path, count);
}

/* The field round the rover, as it would be at each place with the present velocity. */
static void draw_field(Link *link, const Field *field, RoverBody body, double range) {
  float heights[HEAT_SIDE * HEAT_SIDE];
  double cell = 2 * range / HEAT_SIDE;
  Vec centre = body.position;
  Vec low = vec_sub(centre, (Vec){range, range});
  for (int row = 0; row < HEAT_SIDE; row++) {
    for (int column = 0; column < HEAT_SIDE; column++) {
      body.position = vec_along(low, (Vec){column + 0.5, row + 0.5}, cell);
      double hills = lesser(field_hills(field, &body, 0) * HEAT_RELIEF, range);
      bool in_range = vec_distance(body.position, centre) <= range;
      heights[row * HEAT_SIDE + column] =
          in_range ? (float)(vec_length(body.position) + hills) : NAN;
    }
  }
  draw_heat(link, low, cell, HEAT_SIDE, HEAT_SIDE, heights);
}

static void drive(FieldBot *bot, Link *link) {
  RoverOutlook outlook = rover_estimator_outlook(&bot->estimator);
  Forecast start = {outlook.body, outlook.controls,
                    .seconds = (double)(outlook.time_ms - bot->message.time_ms) / 1000};
  double range = LEAST_RANGE + RANGE_S * start.body.speed;
  Field *field = &bot->field;
  field_survey(field, &bot->estimator.vehicle, &bot->obstacles, &bot->message, range);
  Plan best = {.height = INFINITY};
  search(field, &start, 0, would_orbit(field, &start.body), &(Plan){0}, &best);

  size_t reply = link->out.length;
  rover_controls_request(&link->out, outlook.controls, best.controls[0]);
  rover_estimator_sent(&bot->estimator,
                       (Span){text_string(&link->out) + reply, link->out.length - reply});
  if (link->drawing)
    draw_plan(link, field, start, &best);
  if (link->drawing && bot->message.time_ms % HEAT_PERIOD_MS == 0)
    draw_field(link, field, start.body, range);
}

static bool receive(void *state, Span text, Link *link, Error *error) {
  FieldBot *bot = state;
  if (!rover_message_parse(&bot->message, text, error))
    return false;
  rover_estimator_receive(&bot->estimator, &bot->message);
  if (bot->message.kind != ROVER_TELEMETRY)
    return true;
  rover_obstacles_learn(&bot->obstacles, &bot->message);
  if (link->prompt && !link->behind)
    drive(bot, link);
  return true;
}

static void *create(void) {
  return NEW(FieldBot, 1);
}

static void destroy(void *state) {
  FieldBot *bot = state;
  rover_message_free(&bot->message);
  rover_obstacles_free(&bot->obstacles);
  free(bot);
}

const Strategy rover_field = {
    .name = "field",
    .summary = "rolls down a potential field, looking three commands ahead",
    .create = create,
    .receive = receive,
    .destroy = destroy,
};
