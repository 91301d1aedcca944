/* Martians under the task rules. */
#include "server/games/rover/map.h"
#include "tests/rover/drive.h"

#define ALL_SEEING "'vehicleParams': {'frontView': 2000, 'rearView': 2000, 'accel': 10}"

static const Map *duel(const char *ai, const char *terrain, const char *rover,
                       const char *martian) {
  return drive_map("'size': 400, 'timeLimit': 30000, " ALL_SEEING ", %s 'runs': [{'vehicle': {%s},"
                   " 'enemies': [{%s, 'view': 1000, 'ai': '%s'}]}]",
                   terrain, rover, martian, ai);
}

static RoverObject martian_after(const Map *map, const char *commands, int seconds) {
  Drive *drive = drive_start(map, "task", 1);
  for (int i = 0; i < 10 * seconds; i++)
    drive_reply(drive, i ? "" : commands);
  ck_assert_ptr_nonnull(drive_sees(drive, ROVER_MARTIAN));
  return *drive_sees(drive, ROVER_MARTIAN);
}

TEST_LOOP(hunters_catch_a_standing_rover_from_any_heading, 16) {
  const Map *map = duel(_i % 2 ? "pursue" : "seek", "", "'x': 100, 'y': 100",
                        formatted("'x': 40, 'y': 80, 'speed': 10, 'dir': %d", _i / 2 * 45));
  ck_assert_str_eq(drive_through(map, "task", "")->outcome, "killed");
}

TEST(a_pursuer_leads_the_rover_and_a_seeker_does_not) {
  const char *rover = "'x': -100, 'y': 150, 'dir': 0";
  const char *martian = "'x': -60, 'y': 50, 'dir': 90";
  /* After 3 s the rover is due north of both, at 18 m/s. */
  ck_assert_double_eq_tol(martian_after(duel("seek", "", rover, martian), "a;", 3).heading, 95, 10);
  ck_assert_double_lt(martian_after(duel("pursue", "", rover, martian), "a;", 3).heading, 65);
}

TEST(a_guard_holds_the_approach_to_home) {
  const Map *map = duel("guard", "", "'x': 150, 'y': 0", "'x': -40, 'y': 30, 'dir': 90");
  RoverObject guard = martian_after(map, "", 29);
  ck_assert_double_lt(vec_distance(guard.centre, (Vec){20, 0}), 4);
  ck_assert_double_lt(guard.speed, 1);
  map = duel("guard", "", "'x': 190, 'y': 0", "'x': 20, 'y': 0, 'dir': 0");
  ck_assert_str_eq(drive_through(map, "task", "a;")->outcome, "killed");
}

TEST(a_wanderer_roams_by_the_seed) {
  const Map *map = duel("wander", "", "'x': 190, 'y': 190", "'x': -50, 'y': -50");
  ck_assert_double_gt(vec_distance(martian_after(map, "", 20).centre, (Vec){-50, -50}), 30);
  Drive *drives[] = {drive_start(map, "task", 1), drive_start(map, "task", 1),
                     drive_start(map, "task", 2)};
  for (int i = 0; i < 3; i++)
    drive_to_end(drives[i], "");
  ck_assert(!strcmp(drives[0]->log.data, drives[1]->log.data));
  ck_assert(strcmp(drives[0]->log.data, drives[2]->log.data) != 0);
}

TEST_LOOP(a_hunter_steers_round_what_is_in_the_way, 6) {
  const char *terrain = formatted("'%s': [{'x': 60, 'y': 100, 'r': %d}],",
                                  _i % 2 ? "craters" : "boulders", 3 + _i / 2 * 10);
  const Map *map = duel("seek", terrain, "'x': 120, 'y': 100", "'x': -20, 'y': 100, 'dir': 0");
  ck_assert_str_eq(drive_through(map, "task", "")->outcome, "killed");
}

/* On this map the 2008 Martians lose a quarter of their 256. */
TEST(few_fall_into_craters_and_all_keep_to_their_physics) {
  const Map *map = play_map("tests/rover/data/martians/craters-fast.wrld");
  const RoverVehicle *vehicle = &((const RoverMap *)map->data)->martian;
  Drive *drive = drive_start(map, "task", 1);
  RoverObject before[8];
  size_t count_before = 0;
  size_t lost = 0;
  for (; !trial_ended(drive->trial); drive_reply(drive, "")) {
    const RoverObject *now = drive->message.objects;
    size_t count = 0;
    while (now[count].kind == ROVER_MARTIAN)
      count++;
    if (drive->message.time_ms)
      lost += count_before - count;
    for (size_t i = 0; drive->message.time_ms && count == count_before && i < count; i++) {
      double speed = greater(now[i].speed, before[i].speed);
      if (now[i].speed > before[i].speed + vehicle->accel / 10 + 0.002 ||
          vec_distance(now[i].centre, before[i].centre) > speed / 10 + 2 * ROVER_BOUNCE_GAP)
        ck_abort_msg("a Martian leapt at %ld ms", drive->message.time_ms);
    }
    memcpy(before, now, count * sizeof *now);
    count_before = count;
  }
  ck_assert_uint_le(lost, 12);
}
