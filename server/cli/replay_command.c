#include "server/cli/own_bot.h"
#include "server/cli/serving.h"
#include "server/contest/replayed_bot.h"
#include "server/process/script_bot.h"
#include "server/referee/recording/last_second.h"
#include "server/referee/recording/verify.h"
#include "server/support/file.h"

enum { NO_PORT = -1 };

typedef struct Settings {
  bool verify, last_second, lockstep;
  int64_t port, seat;
  const char *address, *bot;
  double speed;
} Settings;

static const Option options[] = {
    {"verify", 0, OPTION_FLAG, offsetof(Settings, verify), NULL,
     "simulate each trial again from its commands, and compare", 0, 0},
    {"last-second", 0, OPTION_FLAG, offsetof(Settings, last_second), NULL,
     "print the messages of each failed run's last second", 0, 0},
    {"bot", 'b', OPTION_STRING, offsetof(Settings, bot), "BOT",
     "start this bot, as match would, and send it the telemetry", 0, 0},
    {"port", 'p', OPTION_INTEGER, offsetof(Settings, port), "PORT",
     "wait for a bot on this port (default: 17676; 0 picks a free one)", 0, 65535},
    {"listen", 0, OPTION_STRING, offsetof(Settings, address), "ADDRESS",
     "listen on this address (default: loopback only)", 0, 0},
    {"lockstep", 0, OPTION_FLAG, offsetof(Settings, lockstep), NULL,
     "wait for ok; after each T (default: as it was recorded)", 0, 0},
    {"speed", 0, OPTION_NUMBER, offsetof(Settings, speed), "N",
     "send the telemetry N times as fast as real time", 0.001, 1e6},
    {"seat", 0, OPTION_INTEGER, offsetof(Settings, seat), "N",
     "the seat that is meant, counted from 0", 0, SEAT_LIMIT - 1},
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

static int print_last_seconds(const Settings *settings, const Recording *recording, Error *error) {
  Text out = {0};
  bool done = last_seconds_add(&out, recording, (int)settings->seat, error) &&
              file_print(text_span(&out), error);
  text_free(&out);
  return done ? EXIT_DONE : EXIT_FAILED;
}

static bool start_bot(const char *spec, TelemetryReplay *telemetry, uint64_t seed, double speed,
                      Error *error) {
  OwnBot own;
  const Bot *bot = own_bot_prepare(&own, spec, error);
  bool done = bot && replayed_bot_run(telemetry, bot, seed, speed, error);
  own_bot_free(&own);
  return done;
}

static int send_to_bot(const Settings *settings, const Recording *recording, Error *error) {
  bool lockstep =
      recording->turn_based || settings->lockstep || (recording->lockstep && settings->speed <= 0);
  TelemetryReplay *telemetry =
      telemetry_replay_create(recording, (int)settings->seat, lockstep, error);
  if (!telemetry)
    return EXIT_FAILED;
  double speed = lockstep ? 0 : settings->speed > 0 ? settings->speed : 1;
  int port = settings->port == NO_PORT ? DEFAULT_PORT : (int)settings->port;
  uint64_t seed = script_seed(recording->seed, (int)settings->seat);
  bool done = settings->bot ? start_bot(settings->bot, telemetry, seed, speed, error)
                            : replay_server_run(telemetry, settings->address, port, speed, error);
  telemetry_replay_free(telemetry);
  return done ? EXIT_DONE : EXIT_FAILED;
}

static int run(void *opaque, const StringList *operands, Error *error) {
  const Settings *settings = opaque;
  if (!operands->count || (operands->count > 1 && !settings->verify))
    return USAGE(error, "name one recording, or several with --verify");
  if (settings->verify + settings->last_second + !!settings->bot + (settings->port != NO_PORT) > 1)
    return USAGE(error, "choose one of --verify, --last-second, --bot and --port");
  if (settings->lockstep && settings->speed > 0)
    return USAGE(error, "choose --lockstep or --speed, not both");
  if (settings->verify)
    return verify_all(operands, error);
  Recording recording;
  int status = EXIT_FAILED;
  if (recording_read_sound(&recording, operands->items[0], error)) {
    recording_warn_if_cut(&recording, operands->items[0]);
    if (settings->seat >= recording.seats)
      status = USAGE(error, "this recording has only seat 0");
    else if (settings->last_second)
      status = print_last_seconds(settings, &recording, error);
    else
      status = send_to_bot(settings, &recording, error);
  }
  recording_free(&recording);
  return status;
}

const Command replay_command = {
    .name = "replay",
    .operands = "FILE...",
    .summary = "Verify recordings, show how runs failed, or send telemetry to a bot again.",
    .details = "A bot that is started or that connects gets the recorded telemetry, whatever it "
               "answers, and\nthe first command that departs from the recording is reported.",
    .examples = "syrtis replay --verify recordings/*.jsonl.gz\n"
                "syrtis replay --last-second crash.jsonl.gz\n"
                "syrtis replay --bot 'python3 -m pdb bot.py' crash.jsonl.gz\n"
                "syrtis replay -p 17676 --lockstep crash.jsonl.gz",
    .groups = {{options, 0}},
    .settings_size = sizeof(Settings),
    .defaults = &(const Settings){.port = NO_PORT},
    .run = run,
};
