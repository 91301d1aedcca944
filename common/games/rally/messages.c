#include "common/games/rally/messages.h"

#include "common/games/rover/tokens.h"

static void read_thing(RoverReader *reader, Span word, RallyCourse *course) {
  bool is_beacon = span_is(word, "p");
  rover_expect(reader, is_beacon || span_is(word, "c") || span_is(word, "b"), "a thing: p, c or b");
  rover_expect(reader,
               is_beacon ? course->beacon_count < RALLY_BEACON_LIMIT
                         : course->obstacle_count < RALLY_OBSTACLE_LIMIT,
               "fewer things");
  Vec centre = rover_read_position(reader);
  if (reader->fault)
    return;
  if (is_beacon)
    course->beacons[course->beacon_count++] = centre;
  else
    course->obstacles[course->obstacle_count++] =
        (RoverObject){.kind = (RoverObjectKind)word.data[0],
                      .centre = centre,
                      .radius = rover_read_amount(reader, "a radius")};
}

static void read_init(RoverReader *reader, RallyCourse *course) {
  *course = (RallyCourse){.size = rover_read_amount(reader, "the map's size")};
  course->time_limit_ms = rover_read_whole(reader, "the time limit");
  course->laps = (int)rover_read_whole(reader, "the number of laps");
  course->vehicle.max_speed = rover_read_amount(reader, "the top speed");
  course->vehicle.turn = rover_read_amount(reader, "the turn rate");
  course->vehicle.hard_turn = rover_read_amount(reader, "the hard turn rate");
  course->rover_radius = rover_read_amount(reader, "the rovers' radius");
  course->beacon_radius = rover_read_amount(reader, "the beacons' radius");
  for (Span word = span_word(&reader->rest); word.length && !reader->fault;
       word = span_word(&reader->rest))
    read_thing(reader, word, course);
  rover_expect(reader, course->beacon_count >= 2, "two beacons or more");
}

static void read_rover(RoverReader *reader, const RallyCourse *course, RallyRover *rover) {
  rover_expect(reader, span_is(span_word(&reader->rest), "r"), "a rover");
  rover->controls = rover_read_controls(reader);
  rover->body = rover_read_body(reader);
  rover->clearing = ROVER_NO_CLEARING;
  int64_t next = rover_read_whole(reader, "the next beacon");
  rover_expect(reader, next < course->beacon_count, "the next beacon");
  rover->next = next < course->beacon_count ? (int)next : 0;
  rover->passed = (int)rover_read_whole(reader, "the beacons passed");
  rover->frozen_ms = (int)rover_read_whole(reader, "the time frozen");
}

bool rally_message_parse(RallyMessage *message, Span text, Error *error) {
  RoverReader reader;
  if (!rover_read_begin(&reader, text, "ITE", !message->kind, error))
    return false;
  if (reader.kind == ROVER_INIT)
    read_init(&reader, &message->course);
  else
    message->race.time_ms = rover_read_whole(&reader, "a time");
  for (int i = 0; reader.kind == ROVER_TELEMETRY && i < RALLY_ROVERS; i++)
    read_rover(&reader, &message->course, &message->race.rovers[i]);
  if (reader.kind == ROVER_RUN_ENDED)
    message->score = rover_read_whole(&reader, "a score");
  if (!rover_read_end(&reader, error))
    return false;
  message->kind = (RoverMessageKind)reader.kind;
  return true;
}

void rally_put_init(Text *message, const RallyCourse *course) {
  rover_put_letter(message, ROVER_INIT);
  text_put_fixed(message, course->size, ROVER_LENGTH_DECIMALS);
  text_put_integer(message, course->time_limit_ms);
  text_put_integer(message, course->laps);
  text_put_fixed(message, course->vehicle.max_speed, ROVER_LENGTH_DECIMALS);
  text_put_fixed(message, course->vehicle.turn, ROVER_ANGLE_DECIMALS);
  text_put_fixed(message, course->vehicle.hard_turn, ROVER_ANGLE_DECIMALS);
  text_put_fixed(message, course->rover_radius, ROVER_LENGTH_DECIMALS);
  text_put_fixed(message, course->beacon_radius, ROVER_LENGTH_DECIMALS);
  for (int i = 0; i < course->beacon_count; i++) {
    rover_put_letter(message, 'p');
    rover_put_position(message, course->beacons[i]);
  }
  for (int i = 0; i < course->obstacle_count; i++)
    rover_put_object(message, &course->obstacles[i]);
}

void rally_put_telemetry(Text *message, const RallyRace *race) {
  rover_put_event(message, ROVER_TELEMETRY, race->time_ms);
  for (const RallyRover *rover = race->rovers; rover < race->rovers + RALLY_ROVERS; rover++) {
    rover_put_letter(message, 'r');
    rover_controls_put(message, rover->controls);
    rover_put_position(message, rover->body.position);
    rover_put_motion(message, wrap_degrees(rover->body.heading), rover->body.speed);
    text_put_integer(message, rover->next);
    text_put_integer(message, rover->passed);
    text_put_integer(message, rover->frozen_ms);
  }
}

void rally_put_drive(Text *commands, const RoverControls *controls) {
  text_put_word(commands, "drive");
  for (int i = 0; i < RALLY_TEAM_SIZE; i++)
    rover_controls_put(commands, controls[i]);
  commands->data[commands->length - 1] = ';';
}

bool rally_parse_drive(Span command, RoverControls *controls) {
  RoverControls parsed[RALLY_TEAM_SIZE];
  bool legal = span_is(span_word(&command), "drive");
  for (int i = 0; i < RALLY_TEAM_SIZE; i++)
    legal = legal && rover_controls_parse(span_word(&command), &parsed[i]);
  if (!legal || span_word(&command).length)
    return false;
  memcpy(controls, parsed, sizeof parsed);
  return true;
}
