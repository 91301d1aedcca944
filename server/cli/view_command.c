#include "common/base/alloc.h"
#include "server/cli/own_bot.h"
#include "server/referee/recording/format.h"
#include "server/referee/recording/recorded_map.h"
#include "server/support/file.h"
#include "server/web/trial_outputs.h"
#include "server/web/viewer/page.h"
#include "server/web/viewer/practice.h"

#include <dirent.h>

typedef struct Settings {
  const char *output, *address, *record, *bot;
  int64_t port;
} Settings;

static const Option options[] = {
    {"output", 'o', OPTION_STRING, offsetof(Settings, output), "FILE",
     "write one page that holds the recordings, and exit; - is stdout", 0, 0},
    {"port", 'p', OPTION_INTEGER, offsetof(Settings, port), "PORT",
     "serve the page on this port (default: 17677, or any free one)", 0, 65535},
    {"listen", 0, OPTION_STRING, offsetof(Settings, address), "ADDRESS",
     "serve it on this address (default: loopback only)", 0, 0},
    {"record", 0, OPTION_STRING, offsetof(Settings, record), "FOLDER",
     "record the trials that you drive", 0, 0},
    {"bot", 'b', OPTION_STRING, offsetof(Settings, bot), "[LABEL=]BOT",
     "your opponent when you drive in a two-seat game (default: champion)", 0, 0},
    {0},
};

static int is_recording_name(const struct dirent *entry) {
  const char *extension = strstr(entry->d_name, RECORDING_EXTENSION);
  return extension && !strcmp(extension, RECORDING_EXTENSION);
}

static bool add_paths(Strings *paths, const char *operand, Error *error) {
  if (!file_is_folder(operand)) {
    strings_add(paths, operand);
    return true;
  }
  struct dirent **entries = NULL;
  int count = scandir(operand, &entries, is_recording_name, versionsort);
  for (int i = 0; i < count; i++) {
    strings_take(paths, alloc_format("%s/%s", operand, entries[i]->d_name));
    free(entries[i]);
  }
  free((void *)entries);
  return count > 0 ||
         FAIL(error, "%s: no *" RECORDING_EXTENSION " file is in this folder", operand);
}

static bool export(const char *output, const StringList *paths, Error *error) {
  bool to_stdout = !strcmp(output, "-");
  if (!to_stdout && recording_is(output))
    return FAIL(error, "%s is a recording: -o names the page to write", output);
  Text page = {0};
  bool done = page_add_export(&page, paths, error) &&
              (to_stdout ? file_print(text_span(&page), error)
                         : file_write(output, text_span(&page), error));
  text_free(&page);
  return done;
}

static void watch(void *outputs, Trial *trial) {
  trial_outputs_watch(outputs, trial);
}

static bool serve(EventLoop *loop, const Settings *settings, const Bot *opponent,
                  const StringList *paths, Error *error) {
  Viewer *viewer = viewer_open(loop, settings->address, (int)settings->port, error);
  TrialOutputs *outputs =
      viewer ? trial_outputs_open_with(loop, viewer, settings->record, false, error) : NULL;
  if (!outputs)
    return false;
  bool sound = viewer_add_files(viewer, paths, error);
  if (sound) {
    Practice *practice = practice_open(loop, viewer, opponent, watch, outputs);
    printf("watch at %s\n", viewer_url(viewer));
    viewer_serve(viewer);
    practice_close(practice);
  }
  return trial_outputs_close(outputs, error) && sound;
}

static int run(void *opaque, const StringList *operands, Error *error) {
  const Settings *settings = opaque;
  if (!operands->count)
    return USAGE(error, "name at least one recording, or a folder of them");
  Strings found = {0};
  bool done = true;
  for (size_t i = 0; done && i < operands->count; i++)
    done = add_paths(&found, operands->items[i], error);
  StringList paths = {.items = (const char **)found.items, .count = found.count};
  if (done && settings->output) {
    done = export(settings->output, &paths, error);
  } else if (done) {
    OwnBot own;
    const Bot *opponent = own_bot_prepare(&own, settings->bot, error);
    EventLoop *loop = event_loop_create();
    done = opponent && serve(loop, settings, opponent, &paths, error);
    event_loop_free(loop);
    own_bot_free(&own);
  }
  strings_free(&found);
  return done ? EXIT_DONE : EXIT_FAILED;
}

const Command view_command = {
    .name = "view",
    .operands = "FILE...",
    .summary = "Watch recordings in the browser, or write them into one page.",
    .details = "A folder stands for the recordings in it. Recordings of one map race as ghosts, "
               "and Drive puts\nyou among them.",
    .examples = "syrtis view mine.jsonl.gz champion.jsonl.gz\n"
                "syrtis view -o race.html recordings",
    .groups = {{options, 0}},
    .settings_size = sizeof(Settings),
    .defaults = &(const Settings){.bot = "champion", .port = VIEWER_PORT_UNSET},
    .run = run,
};
