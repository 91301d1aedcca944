#include "common/games/rover/tokens.h"

bool rover_read_begin(RoverReader *reader, Span text, const char *kinds, bool first, Error *error) {
  *reader = (RoverReader){.text = text, .rest = text};
  Span word = span_word(&reader->rest);
  if (word.length != 1 || !word.data[0] || !strchr(kinds, word.data[0]))
    return FAIL(error, "the server sent an unknown message: %s", span_quote(text).text);
  reader->kind = word.data[0];
  if ((reader->kind == ROVER_INIT) != first)
    return FAIL(error, "the server must send I first, and once, but sent %s",
                span_quote(text).text);
  return true;
}

bool rover_read_end(RoverReader *reader, Error *error) {
  rover_expect(reader, !span_word(&reader->rest).length, "its end");
  return !reader->fault || FAIL(error, "expected %s in the server's message %s", reader->fault,
                                span_quote(reader->text).text);
}

void rover_expect(RoverReader *reader, bool found, const char *what) {
  if (!found && !reader->fault)
    reader->fault = what;
}

static double read_between(RoverReader *reader, double least, double most, const char *what) {
  double value = 0;
  bool found = span_number(&reader->rest, &value) && value >= least && value <= most;
  rover_expect(reader, found, what);
  return found ? value : 0;
}

double rover_read_amount(RoverReader *reader, const char *what) {
  return read_between(reader, 0, ROVER_NUMBER_LIMIT, what);
}

int64_t rover_read_whole(RoverReader *reader, const char *what) {
  double value = rover_read_amount(reader, what);
  rover_expect(reader, value == floor(value), what);
  return (int64_t)value;
}

double rover_read_heading(RoverReader *reader) {
  return read_between(reader, -360, 360, "a heading");
}

Vec rover_read_position(RoverReader *reader) {
  double x = read_between(reader, -ROVER_NUMBER_LIMIT, ROVER_NUMBER_LIMIT, "a position");
  return (Vec){x, read_between(reader, -ROVER_NUMBER_LIMIT, ROVER_NUMBER_LIMIT, "a position")};
}

RoverControls rover_read_controls(RoverReader *reader) {
  RoverControls controls = {0};
  rover_expect(reader, rover_controls_parse(span_word(&reader->rest), &controls), "the controls");
  return controls;
}

RoverBody rover_read_body(RoverReader *reader) {
  Vec position = rover_read_position(reader);
  double heading = rover_read_heading(reader);
  return rover_body(position, heading, rover_read_amount(reader, "a speed"));
}

void rover_put_letter(Text *message, int letter) {
  text_add_span(message, (Span){(char[]){(char)letter, ' '}, 2});
}

void rover_put_position(Text *message, Vec position) {
  text_put_fixed(message, position.x, ROVER_LENGTH_DECIMALS);
  text_put_fixed(message, position.y, ROVER_LENGTH_DECIMALS);
}

void rover_put_motion(Text *message, double heading, double speed) {
  text_put_fixed(message, heading, ROVER_ANGLE_DECIMALS);
  text_put_fixed(message, speed, ROVER_LENGTH_DECIMALS);
}
