/* What the server and the bots share: controls, motion and messages. */
#include "common/base/alloc.h"
#include "common/base/random.h"
#include "tests/rover/drive.h"

#define INIT "I 200.000 100.000 30000 30.000 60.000 20.000 25.0 70.0 "

TEST(only_the_nine_commands_are_legal) {
  const char *letters = "ablr A-";
  int legal = 0;
  for (int code = 0; code < 8 * 8 * 8; code++) {
    char command[] = {letters[code / 64], letters[code / 8 % 8], letters[code % 8], 0};
    bool canonical = (command[0] || !command[1]) && (command[1] || !command[2]);
    legal += canonical && rover_controls_apply(&(RoverControls){0}, span_of(command));
  }
  ck_assert_int_eq(legal, 9);
}

TEST(a_request_leads_from_any_setting_to_any_other) {
  for (int code = 0; code < 15 * 15; code++) {
    RoverControls from = {(int8_t)(code % 3 - 1), (int8_t)(code / 3 % 5 - 2)};
    RoverControls to = {(int8_t)(code / 15 % 3 - 1), (int8_t)(code / 45 - 2)};
    int fewest = (int)greater(abs(from.pedal - to.pedal), abs(from.steer - to.steer));
    Text commands = {0};
    rover_controls_request(&commands, from, to);
    Span rest = text_span(&commands);
    for (Span command; span_cut(&rest, ';', &command); fewest--)
      ck_assert(rover_controls_apply(&from, command));
    ck_assert(from.pedal == to.pedal && from.steer == to.steer && fewest == 0);
    text_free(&commands);
  }
}

TEST(the_quick_step_follows_the_exact_one) {
  RoverVehicle vehicle = {30, 4, 6, 4.0 / 900, 40, 400, 900, 60, 30};
  RoverBody exact = rover_body((Vec){3, 4}, 170, 0);
  RoverBody quick = exact;
  Random random = random_seeded(1, 0);
  for (int period = 0; period < 600; period++) {
    RoverControls controls = {(int8_t)random_between(&random, 0, 1),
                              (int8_t)random_between(&random, -2, 2)};
    for (int i = 0; i < 10; i++) {
      rover_step(&exact, &vehicle, controls);
      rover_advance(&quick, &vehicle, controls, ROVER_STEP_S);
    }
  }
  ck_assert_double_gt(exact.speed, 10);
  ck_assert_double_lt(vec_distance(exact.position, quick.position), 1e-5);
  ck_assert_double_eq_tol(wrap_degrees(quick.heading - exact.heading), 0, 1e-6);
}

TEST(messages_read_back_as_they_were_written) {
  const char *telemetry = "T 3450 bR -234.040 811.100 47.5 8.450 m -240.000 812.000 -90.0 9.100 "
                          "h 0.000 0.000 5.000 c 1.000 2.000 3.000 b -220.000 750.000 12.000 ";
  RoverMessage message = {0};
  Error error;
  ck_assert(rover_message_parse(&message, span_of(INIT), &error));
  ck_assert(rover_message_parse(&message, span_of(telemetry), &error));
  Text text = {0};
  rover_put_init(&text, &message.init);
  rover_put_telemetry(&text, message.time_ms, message.controls, &message.body);
  for (size_t i = 0; i < message.object_count; i++)
    rover_put_object(&text, &message.objects[i]);
  ck_assert_str_eq(text.data, formatted("%s%s", INIT, telemetry));
  text_free(&text);
  rover_message_free(&message);
}

static const char *const nonsense[][2] = {
    {"", "unknown message"},
    {"TT 0", "unknown message"},
    {INIT, "I first, and once"},
    {"T", "a time"},
    {"B -10", "a time"},
    {"B 1.5", "a time"},
    {"S 10 20", "its end"},
    {"E 10", "a score"},
    {"T 0 al- 0 0 0 0", "the controls"},
    {"T 0 -- 1e300 0 0 0", "a position"},
    {"T 0 -- 0 0 nan 0", "a heading"},
    {"T 0 -- 0 0 0 -1", "a speed"},
    {"T 0 -- 0 0 0 0 x 1 1 1", "an object"},
    {"T 0 -- 0 0 0 0 b 1 1", "a radius"},
    {"T 0 -- 0 0 0 0 m 1 1 1", "a Martian's speed"},
};

TEST_LOOP(nonsense_is_refused_with_its_cause, COUNT_OF(nonsense)) {
  RoverMessage message = {0};
  Error error;
  ck_assert(!rover_message_parse(&message, span_of("B 10"), &error));
  ck_assert(rover_message_parse(&message, span_of(INIT), &error));
  ck_assert(!rover_message_parse(&message, span_of(nonsense[_i][0]), &error));
  ASSERT_CONTAINS(error.message, nonsense[_i][1]);
  rover_message_free(&message);
}
