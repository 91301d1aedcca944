#include "common/models/rover/theory.h"

enum { HEADING, TURN_RATE, ROT_ACCEL };
enum { SPEED, ACCEL, BRAKE };
enum { OFFSET = KALMAN_SIZE - 1 };

/* Rounding to a step of h leaves a variance of h^2 / 12. */
static const double ROUNDING_STEP = 0.001, HEADING_STEP = 0.1;
static const double HEADING_VARIANCE = 0.1 * 0.1 / 12;
static const double SPEED_VARIANCE = 0.001 * 0.001 / 12;
static const double POSITION_VARIANCE = 0.001 * 0.001 / 12;
/* `I` rounds the turn rates too. */
static const double TURN_RATE_NOISE = 0.02, HEADING_NOISE = 0.002, SPEED_NOISE = 0.00002;
static const double POSITION_NOISE = 0.00008;

static const double FIRST_THRUST = 3, FIRST_THRUST_DOUBT = 30;
static const double FIRST_ROT_ACCEL_DOUBT = 0.16; /* relative, as are the next two */
static const double KNOWN_DOUBT = 0.2;
static const double OUTLIER_DOUBT = 0.01;
static const double LEAST_PHYSICS = 0.01, MOST_PHYSICS = 1e6;
static const double OUTLIER_SURPRISE = 25;

static double square(double value) {
  return value * value;
}

static void set_drag(RoverVehicle *vehicle) {
  vehicle->drag = vehicle->accel / square(greater(vehicle->max_speed, LEAST_PHYSICS));
}

RoverTheory rover_theory(RoverVehicle vehicle, double rot_accel, int poll_ms) {
  RoverTheory theory = {.vehicle = vehicle, .delivery = {.poll_ms = poll_ms, .delay_ms = poll_ms}};
  theory.vehicle.accel = theory.vehicle.brake = FIRST_THRUST;
  theory.vehicle.rot_accel = rot_accel;
  set_drag(&theory.vehicle);
  kalman_reset(&theory.turning, ROT_ACCEL, square(FIRST_ROT_ACCEL_DOUBT * rot_accel));
  kalman_reset(&theory.driving, ACCEL, square(FIRST_THRUST_DOUBT));
  kalman_reset(&theory.driving, BRAKE, square(FIRST_THRUST_DOUBT));
  return theory;
}

void rover_theory_restart(RoverTheory *theory, const RoverMessage *telemetry) {
  theory->body = telemetry->body;
  kalman_reset(&theory->turning, HEADING, HEADING_VARIANCE);
  kalman_reset(&theory->turning, TURN_RATE, 0);
  kalman_reset(&theory->driving, SPEED, SPEED_VARIANCE);
  kalman_reset(&theory->turning, OFFSET, POSITION_VARIANCE);
  kalman_reset(&theory->driving, OFFSET, POSITION_VARIANCE);
  theory->time_ms = telemetry->time_ms;
}

static void step_turning_slopes(RoverTheory *theory) {
  double *heading = theory->turning.slopes[HEADING];
  double *rate = theory->turning.slopes[TURN_RATE];
  double wanted = rover_steady_turn_rate(&theory->vehicle, theory->delivery.controls.steer);
  double shortfall = wanted - theory->body.turn_rate;
  if (fabs(shortfall) > theory->vehicle.rot_accel * ROVER_STEP_S)
    rate[ROT_ACCEL] += copysign(ROVER_STEP_S, shortfall);
  else
    rate[TURN_RATE] = rate[ROT_ACCEL] = 0;
  double sweep = to_radians(theory->body.speed * ROVER_STEP_S);
  for (int i = 0; i < KALMAN_SIZE; i++) {
    theory->turning.slopes[OFFSET][i] += sweep * (heading[i] + rate[i] * ROVER_STEP_S / 2);
    heading[i] += rate[i] * ROVER_STEP_S;
  }
}

static void step_driving_slopes(RoverTheory *theory) {
  const RoverVehicle *vehicle = &theory->vehicle;
  int pedal = (int)theory->delivery.controls.pedal;
  double speed = theory->body.speed;
  bool halts = pedal != PEDAL_ACCELERATE && !rover_next_speed(vehicle, speed, pedal, ROVER_STEP_S);
  double kept = clamp(1 - 2 * vehicle->drag * speed * ROVER_STEP_S, 0, 1);
  const double pushes[KALMAN_SIZE] = {[ACCEL] = (pedal == PEDAL_ACCELERATE) -
                                                vehicle->drag / vehicle->accel * speed * speed,
                                      [BRAKE] = -(pedal == PEDAL_BRAKE)};
  double *slopes = theory->driving.slopes[SPEED];
  for (int i = 0; i < KALMAN_SIZE; i++) {
    double next = halts ? 0 : slopes[i] * kept + pushes[i] * ROVER_STEP_S;
    theory->driving.slopes[OFFSET][i] += (slopes[i] + next) / 2 * ROVER_STEP_S;
    slopes[i] = next;
  }
}

void rover_theory_step(RoverTheory *theory) {
  step_turning_slopes(theory);
  step_driving_slopes(theory);
  rover_advance(&theory->body, &theory->vehicle, theory->delivery.controls, ROVER_STEP_S);
  theory->time_ms += ROVER_STEP_MS;
}

/* An event that no theory knows must not rule them all out, so the cost levels off. */
static double outlier_cost(double surprise) {
  return OUTLIER_SURPRISE / 2 + 2 * trig_log(surprise / OUTLIER_SURPRISE);
}

/* An outlier is blamed on the number that was read, and only loosens the others a little. */
static double measure(Kalman *filter, double *state, KalmanReading reading) {
  double surprise = kalman_surprise(filter, state, reading);
  if (surprise <= OUTLIER_SURPRISE)
    return kalman_measure(filter, state, reading);
  for (int i = 1; i < OFFSET; i++)
    filter->covariance[i][i] += square(OUTLIER_DOUBT * state[i]);
  kalman_reset(filter, reading.index, reading.variance);
  state[reading.index] = reading.value;
  return outlier_cost(surprise);
}

/* Takes the offset of the reported position from the predicted one, and gives the likely one. */
static double measure_turning(RoverTheory *theory, double heading, double offset) {
  RoverBody *body = &theory->body;
  RoverVehicle *vehicle = &theory->vehicle;
  Kalman *filter = &theory->turning;
  bool wound_up = filter->slopes[TURN_RATE][ROT_ACCEL] == 0;
  kalman_advance(filter);
  filter->covariance[HEADING][HEADING] += square(HEADING_NOISE);
  filter->covariance[TURN_RATE][TURN_RATE] += square(TURN_RATE_NOISE);
  filter->covariance[OFFSET][OFFSET] += square(POSITION_NOISE);
  double state[KALMAN_SIZE] = {heading + wrap_degrees(body->heading - heading), body->turn_rate,
                               vehicle->rot_accel};
  /* A steady heading repeats its rounding error, so one that was to be expected is no news. */
  if (fabs(state[HEADING] - heading) > HEADING_STEP / 2 ||
      filter->covariance[HEADING][HEADING] > HEADING_STEP * HEADING_STEP / 8)
    theory->cost += measure(filter, state, (KalmanReading){HEADING, heading, HEADING_VARIANCE});
  theory->cost += measure(filter, state, (KalmanReading){OFFSET, offset, POSITION_VARIANCE});
  double fastest = greater(vehicle->turn, vehicle->hard_turn);
  body->heading = wrap_degrees(state[HEADING]);
  body->direction = vec_from_degrees(body->heading);
  body->turn_rate = clamp(state[TURN_RATE], -fastest, fastest);
  /* A turn that has wound up lags by the inverse of the acceleration, which a line follows badly.
   */
  double change = clamp(state[ROT_ACCEL] / vehicle->rot_accel - 1, -0.5, 0.5);
  double rot_accel = wound_up ? vehicle->rot_accel / (1 - change) : state[ROT_ACCEL];
  vehicle->rot_accel = clamp(rot_accel, LEAST_PHYSICS, MOST_PHYSICS);
  return clamp(state[OFFSET], offset - ROUNDING_STEP, offset + ROUNDING_STEP);
}

static double measure_driving(RoverTheory *theory, double speed, double offset) {
  RoverVehicle *vehicle = &theory->vehicle;
  Kalman *filter = &theory->driving;
  kalman_advance(filter);
  filter->covariance[SPEED][SPEED] += square(SPEED_NOISE);
  filter->covariance[OFFSET][OFFSET] += square(POSITION_NOISE);
  double state[KALMAN_SIZE] = {theory->body.speed, vehicle->accel, vehicle->brake};
  theory->cost += measure(filter, state, (KalmanReading){SPEED, speed, SPEED_VARIANCE});
  theory->cost += measure(filter, state, (KalmanReading){OFFSET, offset, POSITION_VARIANCE});
  theory->body.speed =
      clamp(state[SPEED], greater(speed - ROUNDING_STEP, 0), speed + ROUNDING_STEP);
  vehicle->accel = clamp(state[ACCEL], LEAST_PHYSICS, MOST_PHYSICS);
  vehicle->brake = clamp(state[BRAKE], LEAST_PHYSICS, MOST_PHYSICS);
  set_drag(vehicle);
  return clamp(state[OFFSET], offset - ROUNDING_STEP, offset + ROUNDING_STEP);
}

void rover_theory_measure(RoverTheory *theory, const RoverMessage *telemetry) {
  const RoverBody *seen = &telemetry->body;
  Vec miss = vec_sub(seen->position, theory->body.position);
  double half_turn = theory->body.turn_rate * ROVER_TELEMETRY_MS / 2000;
  Vec travel = vec_from_degrees(theory->body.heading - half_turn);
  double across = measure_turning(theory, seen->heading, vec_cross(travel, miss));
  double along = measure_driving(theory, seen->speed, vec_dot(travel, miss));
  theory->body.position = vec_add(theory->body.position, vec_rotate((Vec){along, across}, travel));
}

bool rover_theory_knows_brake(const RoverTheory *theory) {
  return theory->driving.covariance[BRAKE][BRAKE] < square(KNOWN_DOUBT * theory->vehicle.brake);
}
