#include "tests/rover/drive.h"

#include "common/base/alloc.h"

/* Still pointed to at exit, so that leak checks pass over it. */
static Drive **drives;
static size_t drive_count, drive_capacity;

const Map *drive_map(const char *members, ...) {
  va_list arguments;
  va_start(arguments, members);
  const char *json = formatted_list(members, arguments);
  va_end(arguments);
  return play_map_json(formatted("{'game': 'rover', %s}", json));
}

static void read_messages(Drive *drive) {
  Span rest = span_of(play_read(drive->trial, 0));
  text_add_span(&drive->log, rest);
  for (Span text; span_cut(&rest, ';', &text);) {
    Error error;
    if (text.data[0] == 'G' || text.data[0] == '!')
      continue;
    if (!rover_message_parse(&drive->message, text, &error))
      ck_abort_msg("%s", error.message);
    drive->bounces += drive->message.kind == ROVER_BOUNCED;
  }
}

Drive *drive_start(const Map *map, const char *rules, uint64_t seed) {
  RESERVE(drives, drive_capacity, drive_count + 1);
  Drive *drive = drives[drive_count++] = NEW(Drive, 1);
  drive->trial = play_start(map, rules, seed);
  read_messages(drive);
  return drive;
}

void drive_reply(Drive *drive, const char *commands) {
  play_send(drive->trial, 0, commands);
  play_send(drive->trial, 0, "ok;");
  read_messages(drive);
}

const RunResult *drive_to_end(Drive *drive, const char *commands) {
  for (; !trial_ended(drive->trial); commands = "")
    drive_reply(drive, commands);
  return trial_result(drive->trial, 0)->runs;
}

const RunResult *drive_through(const Map *map, const char *rules, const char *commands) {
  return drive_to_end(drive_start(map, rules, 1), commands);
}

const RoverObject *drive_sees(const Drive *drive, RoverObjectKind kind) {
  for (size_t i = 0; i < drive->message.object_count; i++)
    if (drive->message.objects[i].kind == kind)
      return &drive->message.objects[i];
  return NULL;
}
