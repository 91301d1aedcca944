#include "server/cli/serving.h"
#include "server/net/replay_server.h"
#include "server/referee/recording/verify.h"

enum { NO_PORT = -1 };

typedef struct Settings {
  bool verify, lockstep;
  int64_t port, seat;
  const char *address;
  double speed;
} Settings;

static const Option options[] = {
    {"verify", 0, OPTION_FLAG, offsetof(Settings, verify), NULL,
     "simulate each trial again from its commands, and compare", 0, 0},
    {"port", 'p', OPTION_INTEGER, offsetof(Settings, port), "PORT",
     "wait for a bot on this port (default: 17676; 0 picks a free one)", 0, 65535},
    {"listen", 0, OPTION_STRING, offsetof(Settings, address), "ADDRESS",
     "listen on this address (default: loopback only)", 0, 0},
    {"lockstep", 0, OPTION_FLAG, offsetof(Settings, lockstep), NULL,
     "wait for ok; after each T (default: as it was recorded)", 0, 0},
    {"speed", 0, OPTION_NUMBER, offsetof(Settings, speed), "N",
     "send the telemetry N times as fast as real time", 0.001, 1e6},
    {"seat", 0, OPTION_INTEGER, offsetof(Settings, seat), "N",
     "the seat that the bot takes, counted from 0", 0, SEAT_LIMIT - 1},
    {0},
};

static bool verify(const char *path, Error *error) {
  Recording recording;
  bool opened = recording_read(&recording, path, error);
  bool agrees = opened && recording_verify(&recording, error);
  if (agrees)
    printf("%s: verified%s\n", path,
           recording_is_of_this_release(&recording)
               ? ""
               : ", but for its pictures, which another release drew");
  else if (opened)
    error_prefix(error, "%s", path);
  recording_free(&recording);
  return agrees;
}

static int verify_all(const StringList *paths, Error *error) {
  if (paths->count == 1)
    return verify(paths->items[0], error) ? EXIT_DONE : EXIT_FAILED;
  size_t failures = 0;
  for (size_t i = 0; i < paths->count; i++) {
    if (!verify(paths->items[i], error)) {
      fprintf(stderr, "%s\n", error->message);
      failures++;
    }
  }
  error_set(error, "%zu of %zu recordings do not verify", failures, paths->count);
  return failures ? EXIT_FAILED : EXIT_DONE;
}

static int send_to_bot(const Settings *settings, const Recording *recording, Error *error) {
  if (settings->seat >= recording->seats)
    return USAGE(error, "this recording has only seat 0");
  bool lockstep =
      recording->turn_based || settings->lockstep || (recording->lockstep && settings->speed <= 0);
  TelemetryReplay *telemetry =
      telemetry_replay_create(recording, (int)settings->seat, lockstep, error);
  if (!telemetry)
    return EXIT_FAILED;
  double speed = settings->speed > 0 ? settings->speed : 1;
  int port = settings->port == NO_PORT ? DEFAULT_PORT : (int)settings->port;
  bool done = replay_server_run(telemetry, settings->address, port, lockstep ? 0 : speed, error);
  telemetry_replay_free(telemetry);
  return done ? EXIT_DONE : EXIT_FAILED;
}

static int run(void *opaque, const StringList *operands, Error *error) {
  const Settings *settings = opaque;
  if (!operands->count || (operands->count > 1 && !settings->verify))
    return USAGE(error, "name one recording, or several with --verify");
  if (settings->verify && settings->port != NO_PORT)
    return USAGE(error, "choose --verify or --port, not both");
  if (settings->lockstep && settings->speed > 0)
    return USAGE(error, "choose --lockstep or --speed, not both");
  if (settings->verify)
    return verify_all(operands, error);
  Recording recording;
  int status = EXIT_FAILED;
  if (recording_read_sound(&recording, operands->items[0], error)) {
    recording_warn_if_cut(&recording, operands->items[0]);
    status = send_to_bot(settings, &recording, error);
  }
  recording_free(&recording);
  return status;
}

const Command replay_command = {
    .name = "replay",
    .operands = "FILE...",
    .summary = "Verify recordings, or send one's telemetry to a bot again.",
    .details = "Without --verify, the bot that connects gets the recorded telemetry, whatever it "
               "answers, and\nthe first command that departs from the recording is reported.",
    .examples = "syrtis replay --verify recordings/*.jsonl.gz\n"
                "syrtis replay -p 17676 --lockstep crash.jsonl.gz",
    .groups = {{options, 0}},
    .settings_size = sizeof(Settings),
    .defaults = &(const Settings){.port = NO_PORT},
    .run = run,
};
