/* What the champion learns about the server's Martians, and how it gets past them. */
#include "client/bots/rover/champion/martians.h"
#include "tests/rover_bots/ride.h"

typedef struct Watcher {
  RoverMessage message;
  Martians martians;
  double misfits[HABIT_COUNT]; /* summed over the run */
} Watcher;

/* Drives straight on. */
static void watch(void *context, Span received, Text *commands) {
  Watcher *watcher = context;
  while (received.length) {
    Span text;
    Error error;
    ck_assert(span_cut(&received, ';', &text));
    ck_assert_msg(rover_message_parse(&watcher->message, text, &error), "%s", error.message);
    if (watcher->message.kind != ROVER_TELEMETRY)
      continue;
    martians_observe(&watcher->martians, &watcher->message);
    for (Habit habit = 0; habit < HABIT_COUNT; habit++)
      watcher->misfits[habit] += watcher->martians.tracks->misfits[habit];
    text_add(commands, "a;");
  }
}

/* One Martian starts facing away, so that it must turn hard before it gives chase. */
static Watcher watch_a_chase(const char *ai, const char *rules) {
  Watcher watcher = {0};
  Ride ride = {
      ride_map("'size': 600, 'timeLimit': 9000, 'vehicleParams': {'frontView': 400, 'rearView': "
               "400}, 'martianParams': {'maxSpeed': 28, 'accel': 4.5, 'turn': 27, 'hardTurn': 85, "
               "'rotAccel': 170}, 'runs': [{'vehicle': {'x': 200, 'y': 200, 'dir': 180}, 'enemies':"
               " [{'x': 90, 'y': 40, 'dir': -110, 'view': 400, 'ai': '%s'}]}]",
               ai),
      rules, .seed = 1};
  ride_with(&ride, watch, &watcher);
  rover_message_free(&watcher.message);
  ck_assert_int_eq(watcher.martians.count, 1);
  return watcher;
}

TEST_LOOP(one_chase_shows_the_martians_vehicle, 2) {
  MartianLimits limits = watch_a_chase("seek", _i ? "2008" : "task").martians.limits;
  ck_assert_double_eq_tol(limits.max_speed, 28, 0.5);
  ck_assert_double_eq_tol(limits.accel, 4.5, 0.1);
  ck_assert_double_eq_tol(to_degrees(limits.hard_turn), 85, 2);
  ck_assert_double_eq_tol(to_degrees(limits.rot_accel), 170, 20);
}

TEST(a_pack_shows_its_brakes_and_steering_despite_bounces_and_crowding) {
  const Map *map = play_map("rover:pack:3");
  const RoverVehicle *real = &((const RoverMap *)map->data)->martian;
  Watcher watcher = {0};
  ride_with(&(Ride){map, "task", .seed = 1}, watch, &watcher);
  rover_message_free(&watcher.message);
  MartianLimits limits = watcher.martians.limits;
  ck_assert_double_eq_tol(limits.brake, real->brake, 0.2);
  ck_assert_double_eq_tol(to_degrees(limits.turn), real->turn, 1);
  ck_assert_double_eq_tol(to_degrees(limits.hard_turn), real->hard_turn, 1);
  ck_assert_double_eq_tol(to_degrees(limits.rot_accel), real->rot_accel, 15);
}

TEST_LOOP(each_way_of_chasing_is_foretold_best_by_its_own_habit, 3) {
  const Habit habits[] = {HABIT_SEEK, HABIT_INTERCEPT, HABIT_CHARGE};
  Watcher watcher = watch_a_chase(_i == 1 ? "pursue" : "seek", _i == 2 ? "2008" : "task");
  for (Habit habit = 0; habit < HABIT_COUNT; habit++)
    if (habit != habits[_i])
      ck_assert_double_lt(watcher.misfits[habits[_i]], watcher.misfits[habit]);
  if (_i < 2)
    ck_assert_double_gt(watcher.martians.tracks->leading * (_i ? 1 : -1), 3);
}

TEST(it_gets_past_a_faster_pursuer_from_every_side) {
  Text runs = {0};
  for (int angle = 0; angle < 360; angle += 30)
    text_format(&runs,
                "%s{'vehicle': {'x': 130, 'y': 0}, 'enemies': [{'x': %f, 'y': %f, 'dir': %d,"
                " 'view': 200, 'ai': 'pursue'}]}",
                angle ? "," : "", 110 + 70 * vec_from_degrees(angle).x,
                70 * vec_from_degrees(angle).y, angle - 180);
  const Map *map = ride_map("'size': 400, 'martianParams': {'maxSpeed': 26, 'accel': 4, 'turn': 25,"
                            " 'hardTurn': 70, 'rotAccel': 160}, 'runs': [%s]",
                            runs.data);
  text_free(&runs);
  ck_assert_int_ge(ride_runs_home(play_strategy(map, "champion", "task", 1)), 11);
}
