#include "server/process/bot_launch.h"

#include "common/base/alloc.h"
#include "server/support/file.h"

#include <inttypes.h>
#include <math.h>

#define SOCKET_MOUNT "/.arena.sock"

/* The relay and its keeper; bubblewrap and the sandbox's process 1. */
enum { RELAY_PROCESSES = 2, SANDBOX_PROCESSES = 2 };
/* A socket's whole path has room for 107 bytes. */
enum { SOCKET_FOLDER_LIMIT = 70 };

char *bot_launch_socket_file(void) {
  const char *folder = getenv("TMPDIR");
  uint64_t number = 0;
  uv_random(NULL, NULL, &number, sizeof number, 0, NULL);
  bool usable = folder && *folder == '/' && strlen(folder) <= SOCKET_FOLDER_LIMIT;
  return alloc_format("%s/syrtis-%016" PRIx64 ".sock", usable ? folder : "/tmp", number);
}

static void add_relay(const Bot *bot, const RunnerOptions *options, Text *out) {
  char *program = file_beside_program("syrtis");
  text_add_shell_word(out, program);
  free(program);
  text_add(out, " connect");
  if (options->stdio) {
    text_add(out, " --stdio ");
    text_add_shell_word(out, options->stdio);
    /* The relay must stop waiting for the bot before the arena stops waiting for the relay. */
    text_format(out, " --start-time %g", fmax(options->start_s - 1, options->start_s / 2));
  }
  /* Without a label, the relay would take "NAME=" at the command's start for one. */
  text_add(out, strchr(bot->command, '=') ? " --bot bot=" : " --bot ");
  text_add_shell_word(out, bot->command);
}

BotProcess *bot_launch(EventLoop *loop, const Bot *bot, const RunnerOptions *options,
                       BotAddress address, BotExitCallback *callback, void *context, Error *error) {
  bool relayed = address.socket_file || (options->stdio && !bot->built_in);
  Launch launch = {.folder = bot->folder,
                   .limits = options->limits,
                   .helpers = relayed ? RELAY_PROCESSES : 0,
                   .socket_file = address.socket_file,
                   .drawing = options->drawing,
                   .on_terminal = options->pace.no_deadlines};
  StringList argv = {0};
  Text command = {0};
  if (address.socket_file) {
    const char *const first[] = {bot->sandbox.items[0], "--ro-bind", address.socket_file,
                                 SOCKET_MOUNT};
    for (size_t i = 0; i < COUNT_OF(first); i++)
      string_list_add(&argv, first[i]);
    for (size_t i = 1; i < bot->sandbox.count; i++)
      string_list_add(&argv, bot->sandbox.items[i]);
    launch.helpers += SANDBOX_PROCESSES;
    text_add(&command, options->drawing ? "SYRTIS_DRAW=1 " : "");
    add_relay(bot, options, &command);
    /* Signals do not reach process 1 as they do others, so the shell stays in that place. */
    text_add(&command, " " SOCKET_MOUNT "; exit $?");
  } else {
    text_add(&command, relayed ? "exec " : "");
    if (relayed)
      add_relay(bot, options, &command);
    else
      bot_add_command(bot, &command);
    text_format(&command, " " BOT_HOST " %d", address.port);
  }
  const char *const last[] = {"/bin/sh", "-c", command.data, NULL};
  for (size_t i = 0; i < COUNT_OF(last); i++)
    string_list_add(&argv, last[i]);
  launch.argv = argv.items;
  BotProcess *process = bot_process_start(loop, &launch, callback, context, error);
  free((void *)argv.items);
  text_free(&command);
  return process;
}
