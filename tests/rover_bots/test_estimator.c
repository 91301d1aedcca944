/* The estimator, behind a driver who does random things to a random vehicle. */
#include "common/base/alloc.h"
#include "common/base/random.h"
#include "common/models/rover/estimator.h"
#include "tests/rover_bots/ride.h"

enum { SECOND_MS = 1000, SEEDS = 12 };

typedef struct Driver {
  const RoverVehicle *truth;
  Random random;
  RoverMessage message;
  RoverEstimator estimator;
  RoverControls wanted;
  RoverMessageKind last_kind;
  int used_ms[3]; /* accelerator, brake, steering */
  int grace_ms;   /* of use, after which the estimates must be right */
  double worst_error;
  int bounces, checks, wrong_outlooks;
} Driver;

static void note_error(Driver *driver, int used_ms, double estimate, double truth) {
  if (used_ms >= driver->grace_ms)
    driver->worst_error = greater(driver->worst_error, fabs(estimate / truth - 1));
  driver->checks += used_ms >= driver->grace_ms;
}

static void audit(Driver *driver) {
  const RoverVehicle *guess = &driver->estimator.vehicle;
  int *used_ms = driver->used_ms;
  note_error(driver, used_ms[0], guess->accel, driver->truth->accel);
  note_error(driver, used_ms[0], guess->drag, driver->truth->drag);
  note_error(driver, used_ms[1], guess->brake, driver->truth->brake);
  note_error(driver, used_ms[2], guess->rot_accel, driver->truth->rot_accel);
  RoverControls shown = driver->message.controls;
  used_ms[0] += ROVER_TELEMETRY_MS * (shown.pedal == PEDAL_ACCELERATE);
  used_ms[1] += ROVER_TELEMETRY_MS * (shown.pedal == PEDAL_BRAKE && driver->message.body.speed > 0);
  used_ms[2] += ROVER_TELEMETRY_MS * (shown.steer != STEER_STRAIGHT);
}

static void drive(Driver *driver, Text *commands) {
  Random *random = &driver->random;
  RoverControls from = rover_estimator_outlook(&driver->estimator).controls;
  driver->wrong_outlooks += driver->message.time_ms && from.steer != driver->wanted.steer;
  if (!driver->message.time_ms)
    driver->wanted = (RoverControls){PEDAL_ACCELERATE, STEER_STRAIGHT};
  if (driver->message.time_ms > 2 * SECOND_MS && !random_between(random, 0, 6))
    driver->wanted.pedal = (int8_t)lesser(random_between(random, PEDAL_BRAKE, 4), PEDAL_ACCELERATE);
  size_t start = commands->length;
  rover_controls_request(commands, from, driver->wanted);
  from = driver->wanted;
  if (driver->message.time_ms >= SECOND_MS && !random_between(random, 0, 3)) {
    driver->wanted.steer = (int8_t)random_between(random, STEER_HARD_RIGHT, STEER_HARD_LEFT);
    text_add(commands, random_between(random, 0, 1) ? ";" : "");
    rover_controls_request(commands, from, driver->wanted);
  }
  rover_estimator_sent(&driver->estimator,
                       (Span){text_string(commands) + start, commands->length - start});
}

static void respond(void *context, Span received, Text *commands) {
  Driver *driver = context;
  Error error;
  for (Span text; span_cut(&received, ';', &text); driver->last_kind = driver->message.kind) {
    if (!rover_message_parse(&driver->message, text, &error))
      ck_abort_msg("%s", error.message);
    rover_estimator_receive(&driver->estimator, &driver->message);
    driver->bounces += driver->message.kind == ROVER_BOUNCED;
    if (driver->message.kind == ROVER_TELEMETRY && driver->last_kind != ROVER_BOUNCED) {
      audit(driver);
      drive(driver, commands);
    }
  }
}

/* The map is small and the rover starts far from home, so it keeps bouncing off the edges. */
static Driver *ride_at_random(Ride ride, int grace_ms) {
  Random random = random_seeded(ride.seed, 0);
  double accel = random_uniform(&random, 1, 6);
  double brake = random_uniform(&random, 1, 8);
  /* Above 200, one gentle turn winds up within so small an angle that rounding hides 2 %. */
  double rot_accel = 20 * pow(10, random_uniform(&random, 0, 1));
  ride.map = ride_map("'size': 70, 'timeLimit': 30000,"
                      " 'vehicleParams': {'accel': %f, 'brake': %f, 'rotAccel': %f},"
                      " 'runs': [{'vehicle': {'x': 28, 'y': 20, 'dir': 33.33}},"
                      "          {'vehicle': {'x': -28, 'y': 20, 'dir': -100}}]",
                      accel, brake, rot_accel);
  Driver *driver = keep(NEW(Driver, 1));
  driver->truth = &((const RoverMap *)ride.map->data)->rover;
  driver->random = random;
  driver->grace_ms = grace_ms;
  ride_with(&ride, respond, driver);
  rover_message_free(&driver->message);
  ck_assert_int_gt(driver->checks, 100);
  ck_assert_int_gt(driver->bounces, 0);
  return driver;
}

TEST_LOOP(it_is_within_two_percent_once_a_control_has_been_used_for_a_second, 4 * SEEDS) {
  bool slow = _i % 2;
  int latency_ms = _i / 2 % 2 * 50;
  Driver *driver = ride_at_random(
      (Ride){.rules = slow ? "2008" : "task", .seed = (uint64_t)_i, .latency_ms = latency_ms},
      SECOND_MS);
  ck_assert_double_le(driver->worst_error, 0.02);
  ck_assert(driver->estimator.knows_poll);
  ck_assert_int_eq(driver->estimator.delivery.poll_ms, slow ? 50 : 10);
  ck_assert_int_eq(driver->estimator.delivery.delay_ms, 2 * latency_ms + (slow ? 50 : 10));
  ck_assert_double_lt(driver->estimator.delivery.jitter_ms, 0.5);
  ck_assert_int_le(driver->wrong_outlooks, 2); /* commands can outlive a run */
}

TEST_LOOP(late_replies_only_slow_its_learning, 4 * SEEDS) {
  bool slow = _i % 2;
  Driver *driver = ride_at_random((Ride){.rules = slow ? "2008" : "task",
                                         .seed = (uint64_t)_i,
                                         .latency_ms = _i / 2 % 2 * 50,
                                         .late_percent = 20},
                                  4 * SECOND_MS);
  ck_assert_double_le(driver->worst_error, 0.02);
  ck_assert_int_eq(driver->estimator.delivery.poll_ms, slow ? 50 : 10);
  ck_assert_int_le(driver->wrong_outlooks, 3);
}
