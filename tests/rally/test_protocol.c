#include "common/base/alloc.h"
#include "common/base/random.h"
#include "common/games/rally/messages.h"
#include "server/games/rally/traps.h"
#include "server/games/scene/shapes.h"
#include "tests/rally/support.h"
#include "tests/support/shell.h"

static RallyMessage read_messages(RallyMessage message, const char *bytes) {
  Span rest = span_of(bytes);
  Error error = {""};
  for (Span text; wire_next(&rest, &text);)
    ck_assert_msg(*text.data == 'G' || rally_message_parse(&message, text, &error), "%s",
                  error.message);
  return message;
}

TEST(the_first_messages_tell_the_course_and_put_a_seats_own_rovers_first) {
  Trial *trial =
      play_start(play_map_json(square_json(
                     "'boulders': [{'x': 0, 'y': 0, 'r': 2}], "
                     "'craters': [{'x': 60, 'y': 1, 'r': 4.5}, {'x': -60, 'y': -1, 'r': 4.5}],")),
                 NULL, 1);
  RallyRace seen[RALLY_SEATS];
  for (int seat = 0; seat < RALLY_SEATS; seat++) {
    const char *heard = play_read(trial, seat);
    ASSERT_CONTAINS(heard,
                    "G rally lockstep ;I 200.000 180000 3 20.000 40.0 110.0 2.500 6.000 "
                    "p -30.000 -30.000 p 30.000 -30.000 p 30.000 30.000 p -30.000 30.000 "
                    "c 60.000 1.000 4.500 c -60.000 -1.000 4.500 b 0.000 0.000 2.000 ;T 0 r -- ");
    ASSERT_CONTAINS(heard, seat ? " 0.0 0.000 1 0 0 ;" : "180.0 0.000 3 0 0 ;");
    seen[seat] = read_messages((RallyMessage){0}, heard).race;
  }
  for (int i = 0; i < RALLY_ROVERS; i++)
    ck_assert(seen[0].rovers[i].body.position.y == seen[1].rovers[i ^ 2].body.position.y);
}

TEST(the_world_steps_as_the_referee_does) {
  const Map *map = play_map("rally/causeway");
  Trial *trial = play_start(map, NULL, 5);
  RallyWorld world;
  rally_world_reset(&world, course_of(map), 5);
  Random random = random_seeded(1, 0);
  Text text = {0};
  RoverControls actions[RALLY_ROVERS];
  do {
    for (int i = 0; i < RALLY_ROVERS; i++)
      actions[i] = (RoverControls){(int8_t)random_between(&random, 0, 1),
                                   (int8_t)random_between(&random, -2, 2)};
    for (int seat = 0; seat < RALLY_SEATS; seat++) {
      RallyRace seen = rally_world_observe(&world, seat);
      text_truncate(&text, 0);
      rally_put_telemetry(&text, &seen);
      ASSERT_CONTAINS(play_read(trial, seat), text.data);
    }
    for (int seat = 0; seat < RALLY_SEATS; seat++) {
      text_truncate(&text, 0);
      rally_put_drive(&text, &actions[RALLY_TEAM_SIZE * seat]);
      text_add(&text, "ok;");
      play_send(trial, seat, text.data);
    }
  } while (rally_world_step(&world, course_of(map), actions));
  ck_assert(trial_ended(trial));
  const RunResult *result = trial_result(trial, 1)->runs;
  ck_assert(result->time_ms == world.time_ms &&
            result->score == rally_verdict(&world, course_of(map), 1));
  ck_assert_str_eq(result->details[0].key, "lead_m");
  ck_assert(result->details[0].value == -trial_result(trial, 0)->runs->details[0].value);
  ck_assert(!rally_world_step(&world, course_of(map), actions) && world.time_ms == result->time_ms);
  text_free(&text);
}

TEST_LOOP(a_command_acts_after_the_round_trip_and_one_step, 2) {
  const Map *map = play_map_json(square_json(""));
  Trial *trial = trial_create(&(TrialSetup){.map = map,
                                            .rules = &(Rules){.name = "standard"},
                                            .seed = 1,
                                            .lockstep = true,
                                            .latency_ms = 20 * _i});
  trial_start(trial);
  play_send(trial, 0, "drive bL bL;\n drive  a- -- ;ok;");
  play_send(trial, 1, "ok;");
  RallyRace race = read_messages((RallyMessage){0}, text_string(trial_output(trial, 0))).race;
  ck_assert(race.time_ms == 100 && race.rovers[1].body.speed == 0);
  ASSERT_NEAR(race.rovers[0].body.speed, _i ? 0.3 : 0.54);
  trial_free(trial);
}

static const char *const illegal[] = {"drive",       "drive aL",    "drive aL -r --",
                                      "drive La -r", "drive aL -x", "drive aLL -r",
                                      "DRIVE aL -r", "driveaL -r",  "a"};

TEST_LOOP(an_illegal_command_loses_and_two_at_once_both_lose, COUNT_OF(illegal)) {
  Trial *trial = play_start(play_map_json(square_json("")), NULL, 1);
  bool both = _i % 2;
  play_send(trial, 0, both ? "x;ok;" : "drive aL -r;ok;");
  play_send(trial, 1, formatted("%s;ok;", illegal[_i]));
  ASSERT_CONTAINS(trial_result(trial, 1)->fault->reason, "like \"drive aL -r;\"");
  ck_assert(trial_result(trial, 1)->score == 2 && trial_result(trial, 0)->score == 2 * both);
}

#define INIT "I 200 180000 3 20 40 110 2.5 6 p 1 2 p -1 -2"
#define ROVER " r a- 1 2 90 3 1 5 0"
static const char *const garbled[][2] = {
    {"T 0" ROVER ROVER ROVER, "a rover"},
    {"T 0" ROVER ROVER ROVER ROVER ROVER, "its end"},
    {"T 0" ROVER ROVER ROVER " r a- 1 2 90 3 2 5 0", "the next beacon"},
    {"T 0" ROVER ROVER ROVER " r a- 1 nan 90 3 1 5 0", "a position"},
    {"B 10", "unknown message"},
    {INIT, "I first, and once"},
};

TEST_LOOP(a_garbled_message_is_refused_with_its_cause, COUNT_OF(garbled)) {
  RallyMessage message = read_messages((RallyMessage){0}, INIT ";");
  Error error;
  ck_assert(!rally_message_parse(&message, span_of(garbled[_i][0]), &error));
  ASSERT_CONTAINS(error.message, garbled[_i][1]);
}

TEST_LOOP(too_many_things_are_refused, 2) {
  Error error;
  const char *text = formatted(INIT "%s", _i ? repeated(" p 0 0", 5) : repeated(" b 0 0 1", 65));
  ck_assert(!rally_message_parse(&(RallyMessage){0}, span_of(text), &error));
  ASSERT_CONTAINS(error.message, "fewer things");
}

static void list_marks(void *context, const Trial *trial, const TrialEvent *event) {
  if (event->kind != TRIAL_CHANGED)
    return;
  Scene scene = {0};
  trial_draw_frame(trial, &scene);
  for (const Shape *shape = scene.shapes; shape < scene.shapes + scene.shape_count; shape++) {
    Span name = scene_string(&scene, shape->text);
    if (shape->look.kind == SHAPE_MARK)
      text_format(context, "%.*s %g;", (int)name.length, name.data,
                  scene.numbers[shape->numbers.start]);
  }
  scene_free(&scene);
}

/* Seat 0's rovers turn into each other, while one of seat 1's drives into a crater. */
TEST(each_collision_and_fall_is_marked_once) {
  const Map *map = play_map_json(square_json(
      "'timeLimit': 2800, 'craters': [{'x': 8, 'y': 30, 'r': 7}, {'x': -8, 'y': -30, 'r': 7}],"));
  Trial *trial = trial_create(&(TrialSetup){
      .map = map, .rules = &(Rules){.name = "standard"}, .seed = 1, .lockstep = true});
  Text marks = {0};
  trial_observe(trial, list_marks, &marks);
  trial_start(trial);
  play_send(trial, 0,
            formatted("drive aR aL;%sdrive b- b-;%s", repeated("ok;", 8), repeated("ok;", 30)));
  play_send(trial, 1, formatted("drive a- --;%s", repeated("ok;", 30)));
  ck_assert_str_eq(text_string(&marks), "collision -1;fall 1;");
  trial_free(trial);
  text_free(&marks);
}

TEST(the_course_of_the_mishaps_trap_has_a_fall_and_a_bounce_for_each_seat) {
  Text source = {0};
  rally_traps[0].course(&source);
  const RallyCourse *course = course_of(play_map_json(source.data));
  RallyWorld world;
  rally_world_reset(&world, course, 1);
  for (int i = 0; i < RALLY_ROVERS; i++)
    world.rovers[i].controls.pedal = PEDAL_ACCELERATE;
  int fell = 0;
  int bounced = 0;
  while (world.time_ms + 2 * ROVER_TELEMETRY_MS < course->time_limit_ms) {
    RallyEvents events = rally_race_step(&world, course);
    fell |= events.fell;
    bounced |= events.bounced;
  }
  ck_assert_msg(fell & 3 && fell & 12 && bounced & 3 && bounced & 12, "%d %d", fell, bounced);
  text_free(&source);
}

static const char *const paces[] = {"--lockstep", "--lockstep --latency 50",
                                    "--speed 10 --latency 30"};

TEST_LOOP(a_recorded_race_verifies, COUNT_OF(paces)) {
  const char *map = scratch_file(
      "sprint.json", shell_run("syrtis map generate rally --set laps=1 | sed 's/60000/4000/'").out);
  Finished played = shell_run("syrtis match %s --record %s/ --bot novice --bot 'copy=novice' %s && "
                              "syrtis replay --verify %s/*",
                              paces[_i], scratch_path("tapes"), map, scratch_path("tapes"));
  ck_assert_msg(!played.status, "%s", played.err);
  ASSERT_CONTAINS(played.out, "win against");
  ASSERT_CONTAINS(played.out, "verified");
}
