#include "common/games/rover/messages.h"

#include "common/base/alloc.h"

enum { LENGTH_DECIMALS = 3, ANGLE_DECIMALS = 1 };

/* The first fault sticks, so a message is read straight through and judged at the end. */
typedef struct Reader {
  Span rest;
  const char *fault; /* what was expected */
} Reader;

static void expect(Reader *reader, bool found, const char *what) {
  if (!found && !reader->fault)
    reader->fault = what;
}

static double read_between(Reader *reader, double least, double most, const char *what) {
  double value = 0;
  bool found = span_number(&reader->rest, &value) && value >= least && value <= most;
  expect(reader, found, what);
  return found ? value : 0;
}

static double read_amount(Reader *reader, const char *what) {
  return read_between(reader, 0, ROVER_NUMBER_LIMIT, what);
}

static int64_t read_whole(Reader *reader, const char *what) {
  double value = read_amount(reader, what);
  expect(reader, value == floor(value), what);
  return (int64_t)value;
}

static double read_heading(Reader *reader) {
  return read_between(reader, -360, 360, "a heading");
}

static Vec read_position(Reader *reader) {
  double x = read_between(reader, -ROVER_NUMBER_LIMIT, ROVER_NUMBER_LIMIT, "a position");
  return (Vec){x, read_between(reader, -ROVER_NUMBER_LIMIT, ROVER_NUMBER_LIMIT, "a position")};
}

static void read_init(Reader *reader, RoverInit *init) {
  init->size.x = read_amount(reader, "the map's width");
  init->size.y = read_amount(reader, "the map's height");
  init->time_limit_ms = read_whole(reader, "the time limit");
  init->vehicle.rear_view = read_amount(reader, "the rear view");
  init->vehicle.front_view = read_amount(reader, "the front view");
  init->vehicle.max_speed = read_amount(reader, "the top speed");
  init->vehicle.turn = read_amount(reader, "the turn rate");
  init->vehicle.hard_turn = read_amount(reader, "the hard turn rate");
}

static RoverObject read_object(Reader *reader, Span word) {
  RoverObject object = {.kind = (RoverObjectKind)word.data[0], .radius = ROVER_MARTIAN_RADIUS};
  expect(reader, word.length == 1 && word.data[0] && strchr("bchm", word.data[0]),
         "an object: b, c, h or m");
  object.centre = read_position(reader);
  if (object.kind == ROVER_MARTIAN) {
    object.heading = read_heading(reader);
    object.speed = read_amount(reader, "a Martian's speed");
  } else {
    object.radius = read_amount(reader, "a radius");
  }
  return object;
}

static void read_telemetry(Reader *reader, RoverMessage *message) {
  expect(reader, rover_controls_parse(span_word(&reader->rest), &message->controls),
         "the controls");
  Vec position = read_position(reader);
  double heading = read_heading(reader);
  message->body = rover_body(position, heading, read_amount(reader, "a speed"));
  message->object_count = 0;
  for (Span word = span_word(&reader->rest); word.length && !reader->fault;
       word = span_word(&reader->rest)) {
    RESERVE(message->objects, message->object_capacity, message->object_count + 1);
    message->objects[message->object_count++] = read_object(reader, word);
  }
}

bool rover_message_parse(RoverMessage *message, Span text, Error *error) {
  Reader reader = {text, NULL};
  Span word = span_word(&reader.rest);
  if (word.length != 1 || !word.data[0] || !strchr("ITBCKSE", word.data[0]))
    return FAIL(error, "the server sent an unknown message: %s", span_quote(text).text);
  RoverMessageKind kind = (RoverMessageKind)word.data[0];
  if ((kind == ROVER_INIT) != !message->kind)
    return FAIL(error, "the server must send I first, and once, but sent %s",
                span_quote(text).text);
  if (kind == ROVER_INIT)
    read_init(&reader, &message->init);
  else
    message->time_ms = read_whole(&reader, "a time");
  if (kind == ROVER_TELEMETRY)
    read_telemetry(&reader, message);
  if (kind == ROVER_RUN_ENDED)
    message->score = read_whole(&reader, "a score");
  expect(&reader, !span_word(&reader.rest).length, "its end");
  if (reader.fault)
    return FAIL(error, "expected %s in the server's message %s", reader.fault,
                span_quote(text).text);
  message->kind = kind;
  return true;
}

void rover_message_free(RoverMessage *message) {
  free(message->objects);
  *message = (RoverMessage){0};
}

static void put_letter(Text *message, int letter) {
  text_add_span(message, (Span){(char[]){(char)letter, ' '}, 2});
}

static void put_position(Text *message, Vec position) {
  text_put_fixed(message, position.x, LENGTH_DECIMALS);
  text_put_fixed(message, position.y, LENGTH_DECIMALS);
}

static void put_motion(Text *message, double heading, double speed) {
  text_put_fixed(message, heading, ANGLE_DECIMALS);
  text_put_fixed(message, speed, LENGTH_DECIMALS);
}

void rover_put_init(Text *message, const RoverInit *init) {
  put_letter(message, ROVER_INIT);
  put_position(message, init->size);
  text_put_integer(message, init->time_limit_ms);
  text_put_fixed(message, init->vehicle.rear_view, LENGTH_DECIMALS);
  text_put_fixed(message, init->vehicle.front_view, LENGTH_DECIMALS);
  text_put_fixed(message, init->vehicle.max_speed, LENGTH_DECIMALS);
  text_put_fixed(message, init->vehicle.turn, ANGLE_DECIMALS);
  text_put_fixed(message, init->vehicle.hard_turn, ANGLE_DECIMALS);
}

void rover_put_telemetry(Text *message, int64_t time_ms, RoverControls controls,
                         const RoverBody *body) {
  rover_put_event(message, ROVER_TELEMETRY, time_ms);
  rover_controls_put(message, controls);
  put_position(message, body->position);
  put_motion(message, body->heading, body->speed);
}

void rover_put_object(Text *message, const RoverObject *object) {
  put_letter(message, (int)object->kind);
  put_position(message, object->centre);
  if (object->kind == ROVER_MARTIAN)
    put_motion(message, object->heading, object->speed);
  else
    text_put_fixed(message, object->radius, LENGTH_DECIMALS);
}

void rover_put_event(Text *message, RoverMessageKind kind, int64_t time_ms) {
  put_letter(message, (int)kind);
  text_put_integer(message, time_ms);
}

bool rover_is_prompt(char kind, char previous_kind) {
  return kind == ROVER_TELEMETRY && previous_kind != ROVER_BOUNCED;
}
