/* Predictions drive over the ground that has been seen, and take the rest as free. Each Martian in
 * view is taken to keep its velocity. */
#include "common/games/rover/contact.h"
#include "common/models/rover/estimator.h"
#include "common/models/rover/obstacles.h"
#include "server/library/games/rover/senses.h"

/* Gaps are measured up to these, in metres. */
static const double MOST_CLEARANCE = 5, MOST_MARTIAN_GAP = 100;

typedef struct SeenMartian {
  Vec position, velocity;
} SeenMartian;

typedef struct Knowledge {
  RoverMessage message;
  RoverEstimator estimator;
  RoverObstacles obstacles;
  /* For the present predictions: what any of them can reach, and room for a part of that. */
  RoverObstacle *near, *close;
  size_t near_count, near_capacity, close_capacity;
  SeenMartian *martians;
  size_t martian_count, martian_capacity;
} Knowledge;

typedef struct Prediction {
  RoverBody body;
  int64_t time_ms;
  int result, bounces;
  double clearance, martian_gap; /* the least so far */
  double room;                   /* no obstacle is nearer than this now */
} Prediction;

static bool receive(void *context, Span text, Error *error) {
  Knowledge *knowledge = context;
  if (!rover_message_parse(&knowledge->message, text, error))
    return false;
  rover_estimator_receive(&knowledge->estimator, &knowledge->message);
  if (knowledge->message.kind == ROVER_TELEMETRY)
    rover_obstacles_learn(&knowledge->obstacles, &knowledge->message);
  return true;
}

static void release(void *context) {
  Knowledge *knowledge = context;
  rover_message_free(&knowledge->message);
  rover_obstacles_free(&knowledge->obstacles);
  free(knowledge->near);
  free(knowledge->close);
  free(knowledge->martians);
}

static void observe(const void *knowledge, float *observation) {
  rover_sense(&((const Knowledge *)knowledge)->message, observation);
}

static void command(void *context, const double *action, Text *commands) {
  Knowledge *knowledge = context;
  rover_controls_request(commands, rover_estimator_outlook(&knowledge->estimator).controls,
                         rover_controls_for(action));
  rover_estimator_sent(&knowledge->estimator, text_span(commands));
}

static void constants(const void *knowledge, double *values) {
  rover_list_constants(&((const Knowledge *)knowledge)->estimator.vehicle, values);
}

static void ground(const void *context, Things *things) {
  const Knowledge *knowledge = context;
  things_add(things, ROVER_HOME, (Vec){0, 0}, ROVER_HOME_RADIUS);
  for (size_t i = 0; i < knowledge->obstacles.count; i++) {
    const RoverObstacle *obstacle = &knowledge->obstacles.items[i];
    things_add(things, obstacle->crater ? ROVER_CRATER : ROVER_BOULDER, obstacle->centre,
               obstacle->radius);
  }
  for (size_t i = 0; i < knowledge->message.object_count; i++)
    if (knowledge->message.objects[i].kind == ROVER_MARTIAN)
      things_add(things, ROVER_MARTIAN, knowledge->message.objects[i].centre, ROVER_MARTIAN_RADIUS);
}

static double gap_to(const RoverObstacle *obstacle, Vec position) {
  return vec_distance(position, obstacle->centre) - obstacle->radius;
}

static void begin(void *context, size_t steps, void *start) {
  Knowledge *knowledge = context;
  RoverOutlook outlook = rover_estimator_outlook(&knowledge->estimator);
  double fastest = greater(outlook.body.speed, knowledge->estimator.vehicle.max_speed);
  double reach = fastest * (double)steps * ROVER_TELEMETRY_MS / 1000 + 2 * MOST_CLEARANCE;
  RESERVE(knowledge->near, knowledge->near_capacity, knowledge->obstacles.count);
  RESERVE(knowledge->close, knowledge->close_capacity, knowledge->obstacles.count);
  RESERVE(knowledge->martians, knowledge->martian_capacity, knowledge->message.object_count);
  knowledge->near_count = knowledge->martian_count = 0;
  /* Each grows to where the rover's centre touches it. */
  for (size_t i = 0; i < knowledge->obstacles.count; i++) {
    RoverObstacle obstacle = knowledge->obstacles.items[i];
    obstacle.radius += obstacle.crater ? 0 : ROVER_RADIUS;
    if (gap_to(&obstacle, outlook.body.position) < reach)
      knowledge->near[knowledge->near_count++] = obstacle;
  }
  for (size_t i = 0; i < knowledge->message.object_count; i++) {
    const RoverObject *object = &knowledge->message.objects[i];
    if (object->kind == ROVER_MARTIAN)
      knowledge->martians[knowledge->martian_count++] = (SeenMartian){
          object->centre, vec_scale(vec_from_degrees(object->heading), object->speed)};
  }
  *(Prediction *)start = (Prediction){.body = outlook.body,
                                      .time_ms = outlook.time_ms,
                                      .clearance = MOST_CLEARANCE,
                                      .martian_gap = MOST_MARTIAN_GAP};
}

/* Lists the obstacles that could matter within `stride` metres, and gives their count. */
static size_t find_close(const Knowledge *knowledge, Prediction *at, double stride) {
  size_t count = 0;
  if (at->room - stride < at->clearance) {
    at->room = INFINITY;
    for (size_t i = 0; i < knowledge->near_count; i++) {
      double gap = gap_to(&knowledge->near[i], at->body.position);
      at->room = lesser(at->room, gap);
      if (gap - stride < at->clearance)
        knowledge->close[count++] = knowledge->near[i];
    }
  }
  at->room -= stride;
  return count;
}

static void meet(Prediction *at, const RoverObstacle *obstacle, Vec from) {
  double gap = gap_to(obstacle, at->body.position);
  at->clearance = clamp(gap, 0, at->clearance);
  if (gap >= 0)
    return;
  if (obstacle->crater) {
    at->result = RESULT_FAILED;
    return;
  }
  Vec span = vec_sub(at->body.position, from);
  double entry = rover_entry_fraction(vec_sub(from, obstacle->centre), span, obstacle->radius);
  at->body.position = vec_along(from, span, lesser(entry, 1));
  rover_bounce_off_circle(&at->body, obstacle->centre, obstacle->radius + ROVER_BOUNCE_GAP);
  at->bounces++;
}

static Vec martian_at(const Knowledge *knowledge, const SeenMartian *martian, int64_t time_ms) {
  return vec_along(martian->position, martian->velocity,
                   (double)(time_ms - knowledge->message.time_ms) / 1000);
}

static void pass_martians(const Knowledge *knowledge, Prediction *at, Vec from, int64_t from_ms) {
  for (size_t i = 0; i < knowledge->martian_count; i++) {
    Vec first = vec_sub(martian_at(knowledge, &knowledge->martians[i], from_ms), from);
    Vec last =
        vec_sub(martian_at(knowledge, &knowledge->martians[i], at->time_ms), at->body.position);
    double gap = vec_length(segment_nearest(first, last, (Vec){0, 0})) -
                 (ROVER_RADIUS + ROVER_MARTIAN_RADIUS);
    at->martian_gap = clamp(gap, 0, at->martian_gap);
    if (gap < 0)
      at->result = RESULT_FAILED;
  }
}

static bool advance(const void *context, void *prediction, const double *action) {
  const Knowledge *knowledge = context;
  const RoverVehicle *vehicle = &knowledge->estimator.vehicle;
  const RoverInit *init = &knowledge->message.init;
  const double seconds = ROVER_TELEMETRY_MS / 1000.0;
  Prediction at = *(Prediction *)prediction;
  RoverControls controls = rover_controls_for(action);
  Vec start = at.body.position;
  int64_t start_ms = at.time_ms;
  size_t close = find_close(
      knowledge, &at, (at.body.speed + vehicle->accel * seconds) * seconds + ROVER_BOUNCE_GAP);
  double edge = init->size.x / 2 - ROVER_RADIUS;
  while (!at.result && at.time_ms < start_ms + ROVER_TELEMETRY_MS) {
    Vec from = at.body.position;
    rover_advance(&at.body, vehicle, controls, ROVER_STEP_S);
    at.time_ms += ROVER_STEP_MS;
    for (size_t i = 0; i < close; i++)
      meet(&at, &knowledge->close[i], from);
    if (greater(fabs(at.body.position.x), fabs(at.body.position.y)) > edge)
      at.bounces += rover_bounce_off_edge(&at.body, init->size.x);
    if (!at.result &&
        vec_dot(at.body.position, at.body.position) < ROVER_HOME_RADIUS * ROVER_HOME_RADIUS)
      at.result = RESULT_SUCCEEDED;
    else if (at.time_ms >= init->time_limit_ms)
      at.result = RESULT_FAILED;
  }
  pass_martians(knowledge, &at, start, start_ms);
  *(Prediction *)prediction = at;
  return !at.result;
}

static void report(const void *knowledge, const void *prediction, double *row) {
  (void)knowledge;
  const Prediction *at = prediction;
  const double values[] = {at->result,
                           (double)at->time_ms,
                           at->body.position.x,
                           at->body.position.y,
                           wrap_degrees(at->body.heading),
                           at->body.speed,
                           at->body.turn_rate,
                           at->bounces,
                           at->clearance,
                           at->martian_gap};
  memcpy(row, values, sizeof values);
}

const ModelAdapter rover_model = {
    .size = sizeof(Knowledge),
    .receive = receive,
    .release = release,
    .observe = observe,
    .command = command,
    .constants = constants,
    .ground = ground,
    .prediction_size = sizeof(Prediction),
    .begin = begin,
    .advance = advance,
    .report = report,
};
