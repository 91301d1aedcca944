#include "tests/rally/support.h"

/* The rovers wait in the corners, out of each other's way. */
static RallyRace parked(const RallyCourse *course) {
  RallyRace race;
  rally_world_reset(&race, course, 1);
  for (int i = 0; i < RALLY_ROVERS; i++)
    race.rovers[i].body = rover_body((Vec){i % 2 ? 90 : -90, i / 2 ? 90 : -90}, 0, 0);
  return race;
}

TEST(a_lone_rover_moves_as_in_the_rover_game) {
  const RallyCourse *course = square("");
  RallyRace race = parked(course);
  RoverBody alone = race.rovers[0].body = rover_body((Vec){0, 0}, 30, 0);
  for (int step = 0; step < 600; step++) {
    race.rovers[0].controls = (RoverControls){step < 500 ? 1 : -1, (int8_t)(2 - step / 130)};
    rover_step(&alone, &course->vehicle, race.rovers[0].controls);
    rally_race_step(&race, course);
  }
  ck_assert_double_gt(vec_length(alone.position), 10);
  ck_assert_double_lt(vec_distance(race.rovers[0].body.position, alone.position), 1e-6);
}

TEST_LOOP(a_collision_trades_the_speeds_along_the_line_of_centres, 3) {
  RallyRace race = parked(square(""));
  RoverBody *a = &race.rovers[0].body;
  RoverBody *b = &race.rovers[1 + _i].body;
  *a = rover_body((Vec){0, 0}, vec_degrees((Vec){4, 3}), 5);
  *b = rover_body((Vec){4.5, 0}, 180, 2);
  a->turn_rate = b->turn_rate = 40;
  ck_assert_int_eq(rally_collide(race.rovers, 2.5), 1 | 2 << _i);
  ASSERT_NEAR(a->speed, sqrt(13));
  ASSERT_NEAR(a->heading, vec_degrees((Vec){-2, 3}));
  ASSERT_NEAR(b->speed, 4);
  ASSERT_NEAR(b->heading, 0);
  ASSERT_NEAR(a->position.x, -0.3);
  ASSERT_NEAR(b->position.x, 4.8);
  ck_assert(a->turn_rate == 0 && b->turn_rate == 0);
}

TEST(a_rover_that_a_collision_stops_keeps_its_heading) {
  RallyRace race = parked(square(""));
  race.rovers[0].body = rover_body((Vec){0, 0}, 0, 10);
  race.rovers[2].body = rover_body((Vec){4.9, 0}, 180, 0.09);
  rally_collide(race.rovers, 2.5);
  ASSERT_NEAR(race.rovers[0].body.speed, 0.09);
  ASSERT_NEAR(race.rovers[0].body.direction.x, 1);
  ASSERT_NEAR(race.rovers[2].body.direction.x, 1);
}

TEST(rovers_that_are_parting_only_move_apart) {
  RallyRace race = parked(square(""));
  race.rovers[0].body = rover_body((Vec){0, 0}, 0, 3);
  race.rovers[2].body = rover_body((Vec){4, 0}, 0, 4);
  ck_assert_int_eq(rally_collide(race.rovers, 2.5), 0);
  ASSERT_NEAR(race.rovers[0].body.speed, 3);
  ASSERT_NEAR(race.rovers[2].body.position.x - race.rovers[0].body.position.x, 5.1);
}

TEST(blows_from_two_sides_are_summed) {
  RallyRace race = parked(square(""));
  race.rovers[0].body = rover_body((Vec){0, 0}, 0, 0);
  race.rovers[2].body = rover_body((Vec){-4.9, 0}, 0, 3);
  race.rovers[3].body = rover_body((Vec){0, -4.9}, 90, 4);
  rally_collide(race.rovers, 2.5);
  ASSERT_NEAR(race.rovers[0].body.speed, 5);
}

TEST_LOOP(a_boulder_or_an_edge_returns_half_the_speed, 2) {
  const RallyCourse *course = square("'boulders': [{'x': 0, 'y': 0, 'r': 4}],");
  RallyRace race = parked(course);
  race.rovers[0].body = rover_body((Vec){_i ? 97.45 : -6.55, 0}, 0, 10);
  ck_assert_int_eq(rally_race_step(&race, course).bounced, 1);
  ASSERT_NEAR(race.rovers[0].body.position.x, _i ? 97.4 : -6.6);
  ASSERT_NEAR(race.rovers[0].body.direction.x, -1);
  ck_assert_double_eq_tol(race.rovers[0].body.speed, 5, 0.01);
}

TEST(a_standing_rover_shoved_at_a_boulder_can_still_drive_off) {
  const RallyCourse *course = square("'boulders': [{'x': 0, 'y': 0, 'r': 4}],");
  RallyRace race = parked(course);
  race.rovers[0].body = rover_body((Vec){-6.6, 0}, 90, 0);
  race.rovers[2].body = rover_body((Vec){-10, 0}, 0, 0);
  rally_race_step(&race, course);
  ASSERT_NEAR(race.rovers[0].body.position.x, -6.6);
  ASSERT_NEAR(race.rovers[0].body.direction.y, 1);
}

TEST(a_fall_returns_a_rover_to_its_last_beacon_for_three_untouchable_seconds) {
  const RallyCourse *course = square("'craters': [{'x': 0, 'y': 0, 'r': 4}],");
  RallyRace race = parked(course);
  RallyRover *rover = &race.rovers[0];
  *rover = (RallyRover){rover_body((Vec){-4.15, 0}, 0, 10), ROVER_NO_CLEARING, 2, 1, 0, {1, 0}};
  ck_assert_int_eq(rally_race_step(&race, course).fell, 0);
  ck_assert_int_eq(rally_race_step(&race, course).fell, 1);
  ck_assert(rover->frozen_ms == 3000 && rover->next == 2 && rover->passed == 1);
  ASSERT_NEAR(rover->body.heading, 90);
  race.rovers[2].body = rover_body((Vec){20, -30}, 0, 10);
  for (int step = 0; step < 300; step++) {
    ck_assert_int_eq(rally_race_step(&race, course).collided, 0);
    ck_assert(rover->body.position.x == 30 && rover->body.position.y == -30 &&
              rover->body.speed == 0);
  }
  ck_assert_double_gt(race.rovers[2].body.position.x, 40);
  rally_race_step(&race, course);
  ck_assert_double_gt(rover->body.speed, 0);
}

TEST(two_rovers_that_thaw_on_one_spot_part_once_one_moves) {
  const RallyCourse *course = square("");
  RallyRace race = parked(course);
  race.rovers[0].body = race.rovers[2].body = rally_body_at_rest(course, 1);
  rally_race_step(&race, course);
  race.rovers[0].controls.pedal = PEDAL_ACCELERATE;
  rally_race_step(&race, course);
  ASSERT_NEAR(race.rovers[0].body.position.x - race.rovers[2].body.position.x, 5.1);
}

TEST(only_the_next_beacon_counts_and_only_within_six_metres) {
  const RallyCourse *course = square("");
  RallyRace race = parked(course);
  const Vec places[] = {{30, 30}, {30, -36.001}, {30, -36}};
  for (int i = 0; i < 3; i++) {
    race.rovers[0].body.position = places[i];
    ck_assert_int_eq(rally_race_step(&race, course).passed, i == 2);
  }
  ck_assert(race.rovers[0].next == 2 && race.rovers[0].passed == 1);
}

TEST_LOOP(either_rover_wins_for_its_team_and_two_at_once_draw, 2) {
  const RallyCourse *course = square("");
  RallyRace race = parked(course);
  race.rovers[3] =
      (RallyRover){rover_body((Vec){30, 25}, 0, 0), ROVER_NO_CLEARING, .next = 2, .passed = 11};
  race.rovers[0] = (RallyRover){rover_body((Vec){-30, _i ? -29 : -14}, 0, 0), ROVER_NO_CLEARING,
                                .next = 0, .passed = 11};
  ck_assert(!rally_race_is_over(&race, course));
  rally_race_step(&race, course);
  ck_assert(rally_race_is_over(&race, course));
  ck_assert_int_eq(rally_verdict(&race, course, 1), _i ? RALLY_DRAW : RALLY_WIN);
  ck_assert_int_eq(rally_verdict(&race, course, 0), _i ? RALLY_DRAW : RALLY_LOSS);
  ASSERT_NEAR(rally_lead(&race, course, 1), _i ? 0 : 10);
}

TEST(at_the_time_limit_beacons_count_first_and_then_nearness) {
  const RallyCourse *course = square("");
  RallyRace race = parked(course);
  race.time_ms = 179990;
  ck_assert(!rally_race_is_over(&race, course));
  race.rovers[1].body.position = (Vec){20, -30};
  race.rovers[2].body.position = (Vec){-22, 30};
  rally_race_step(&race, course);
  ck_assert(rally_race_is_over(&race, course));
  ck_assert_int_eq(rally_verdict(&race, course, 1), RALLY_WIN);
  ASSERT_NEAR(rally_lead(&race, course, 1), 2);
  race.rovers[0].passed = 1;
  race.rovers[0].next = 2;
  ck_assert_int_eq(rally_verdict(&race, course, 0), RALLY_WIN);
  ck_assert_double_gt(rally_lead(&race, course, 0), 0);
}

TEST_LOOP(teams_start_at_rest_on_opposite_beacons_shifted_by_the_seed, 2) {
  const RallyCourse *course = course_of(play_map(_i ? "rally/bullring" : "rally/paddock"));
  RallyWorld world;
  rally_world_reset(&world, course, 1);
  for (int seat = 0; seat < RALLY_SEATS; seat++) {
    const RallyRover *team = &world.rovers[RALLY_TEAM_SIZE * seat];
    Vec beacon = vec_scale(course->beacons[0], seat ? -1 : 1);
    ASSERT_NEAR(vec_distance(team[0].body.position, team[1].body.position), 7);
    ck_assert_double_lt(vec_distance(team[0].body.position, beacon), 6);
    ck_assert(team[0].next == 1 + seat * course->beacon_count / 2 && team[1].next == team[0].next);
  }
  ck_assert_double_ne(world.rovers[0].body.position.x, -world.rovers[2].body.position.x);
  RallyWorld other;
  rally_world_reset(&other, course, 2);
  ck_assert_double_ne(world.rovers[0].body.position.x, other.rovers[0].body.position.x);
}
