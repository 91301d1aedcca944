#include "common/games/rover/messages.h"

#include "common/base/alloc.h"
#include "common/games/rover/tokens.h"

static void read_init(RoverReader *reader, RoverInit *init) {
  init->size.x = rover_read_amount(reader, "the map's width");
  init->size.y = rover_read_amount(reader, "the map's height");
  init->time_limit_ms = rover_read_whole(reader, "the time limit");
  init->vehicle.rear_view = rover_read_amount(reader, "the rear view");
  init->vehicle.front_view = rover_read_amount(reader, "the front view");
  init->vehicle.max_speed = rover_read_amount(reader, "the top speed");
  init->vehicle.turn = rover_read_amount(reader, "the turn rate");
  init->vehicle.hard_turn = rover_read_amount(reader, "the hard turn rate");
}

static RoverObject read_object(RoverReader *reader, Span word) {
  RoverObject object = {.kind = (RoverObjectKind)word.data[0], .radius = ROVER_MARTIAN_RADIUS};
  rover_expect(reader, word.length == 1 && word.data[0] && strchr("bchm", word.data[0]),
               "an object: b, c, h or m");
  object.centre = rover_read_position(reader);
  if (object.kind == ROVER_MARTIAN) {
    object.heading = rover_read_heading(reader);
    object.speed = rover_read_amount(reader, "a Martian's speed");
  } else {
    object.radius = rover_read_amount(reader, "a radius");
  }
  return object;
}

static void read_telemetry(RoverReader *reader, RoverMessage *message) {
  message->controls = rover_read_controls(reader);
  message->body = rover_read_body(reader);
  message->object_count = 0;
  for (Span word = span_word(&reader->rest); word.length && !reader->fault;
       word = span_word(&reader->rest)) {
    RESERVE(message->objects, message->object_capacity, message->object_count + 1);
    message->objects[message->object_count++] = read_object(reader, word);
  }
}

bool rover_message_parse(RoverMessage *message, Span text, Error *error) {
  RoverReader reader;
  if (!rover_read_begin(&reader, text, "ITBCKSE", !message->kind, error))
    return false;
  RoverMessageKind kind = (RoverMessageKind)reader.kind;
  if (kind == ROVER_INIT)
    read_init(&reader, &message->init);
  else
    message->time_ms = rover_read_whole(&reader, "a time");
  if (kind == ROVER_TELEMETRY)
    read_telemetry(&reader, message);
  if (kind == ROVER_RUN_ENDED)
    message->score = rover_read_whole(&reader, "a score");
  if (!rover_read_end(&reader, error))
    return false;
  message->kind = kind;
  return true;
}

void rover_message_free(RoverMessage *message) {
  free(message->objects);
  *message = (RoverMessage){0};
}

void rover_put_init(Text *message, const RoverInit *init) {
  rover_put_letter(message, ROVER_INIT);
  rover_put_position(message, init->size);
  text_put_integer(message, init->time_limit_ms);
  text_put_fixed(message, init->vehicle.rear_view, ROVER_LENGTH_DECIMALS);
  text_put_fixed(message, init->vehicle.front_view, ROVER_LENGTH_DECIMALS);
  text_put_fixed(message, init->vehicle.max_speed, ROVER_LENGTH_DECIMALS);
  text_put_fixed(message, init->vehicle.turn, ROVER_ANGLE_DECIMALS);
  text_put_fixed(message, init->vehicle.hard_turn, ROVER_ANGLE_DECIMALS);
}

void rover_put_telemetry(Text *message, int64_t time_ms, RoverControls controls,
                         const RoverBody *body) {
  rover_put_event(message, ROVER_TELEMETRY, time_ms);
  rover_controls_put(message, controls);
  rover_put_position(message, body->position);
  rover_put_motion(message, body->heading, body->speed);
}

void rover_put_object(Text *message, const RoverObject *object) {
  rover_put_letter(message, (int)object->kind);
  rover_put_position(message, object->centre);
  if (object->kind == ROVER_MARTIAN)
    rover_put_motion(message, object->heading, object->speed);
  else
    text_put_fixed(message, object->radius, ROVER_LENGTH_DECIMALS);
}

void rover_put_event(Text *message, RoverMessageKind kind, int64_t time_ms) {
  rover_put_letter(message, (int)kind);
  text_put_integer(message, time_ms);
}

bool rover_is_prompt(char kind, char previous_kind) {
  return kind == ROVER_TELEMETRY && previous_kind != ROVER_BOUNCED;
}
