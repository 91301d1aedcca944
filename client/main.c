#include "client/runtime/roster.h"
#include "client/runtime/socket.h"
#include "client/script/bot.h"
#include "common/base/options.h"
#include "common/wire/script_reports.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct Settings {
  const char *strategy, *script, *program;
  Seed seed;
  double effort;
  Patience patience;
  bool list, version;
} Settings;

static const Option options[] = {
    {"strategy", 's', OPTION_STRING, offsetof(Settings, strategy), "NAME",
     "how to play (default: champion)", 0, 0},
    {"script", 0, OPTION_STRING, offsetof(Settings, script), "FILE",
     "play a Deja Vu script in place of a strategy", 0, 0},
    {"run", 0, OPTION_STRING, offsetof(Settings, program), "FILE",
     "run a Deja Vu program, with the operands as its arguments", 0, 0},
    {"seed", 0, OPTION_SEED, offsetof(Settings, seed), "N",
     "for strategies and scripts that choose at random (default: 1)", 0, 0},
    {"effort", 0, OPTION_NUMBER, offsetof(Settings, effort), "X",
     "multiply the search of rally's champion and racer (default: 1)", 0.01, 1000},
    {"wait", 0, OPTION_NUMBER, offsetof(Settings, patience.connect_s), "SECONDS",
     "keep trying a server that is still starting (default: 3)", 0, 3600},
    {"timeout", 0, OPTION_NUMBER, offsetof(Settings, patience.silence_s), "SECONDS",
     "give up on a server that falls silent in a trial (default: never)", 0, 1e6},
    {"list", 0, OPTION_FLAG, offsetof(Settings, list), NULL, "list the games and their strategies",
     0, 0},
    {"version", 0, OPTION_FLAG, offsetof(Settings, version), NULL, "show the version", 0, 0},
    {0},
};

static int list_strategies(void) {
  for (const GameBots *const *game = roster; *game; game++)
    for (const Strategy *const *strategy = (*game)->strategies; *strategy; strategy++)
      printf("%-11s %-9s %s\n", (*game)->game, (*strategy)->name, (*strategy)->summary);
  return EXIT_DONE;
}

static bool is_port(const char *text) {
  uint64_t port = 0;
  return seed_parse(text, &port) && port > 0 && port <= UINT16_MAX;
}

static int run_program(const Settings *settings, const Program *program, Error *error) {
  VmOptions limits = program_options;
  limits.seed = settings->seed.value;
  Vm *vm = vm_create(&limits);
  /* A program that prints for ever ends with its reader. */
  signal(SIGPIPE, SIG_DFL);
  bool ok = program_run(vm, program) == VM_RETURNED;
  bool written = !fflush(stdout) && !ferror(stdout);
  if (!ok)
    fprintf(stderr, "%s\n%s", vm->failure.message, text_string(&vm->callers));
  else if (!written)
    error_set(error, "cannot write the output");
  vm_free(vm);
  return ok && written ? EXIT_DONE : EXIT_FAILED;
}

static void report_failure(const ScriptBot *bot, Error *error) {
  if (bot->vm->in_mid_line)
    putchar('\n');
  fflush(stdout);
  fprintf(stderr, "%s%s%s\n", text_string(&bot->vm->callers),
          bot->ending == VM_OVER_LIMIT ? SCRIPT_LIMIT_REPORT : SCRIPT_ERROR_REPORT,
          bot->vm->failure.message);
  error->message[0] = '\0';
}

/* `script` may be NULL. */
static int play(const Settings *settings, const StringList *operands, const Program *script,
                Error *error) {
  const char *draw = getenv("SYRTIS_DRAW");
  ScriptBot *bot = script ? script_bot_create(script, settings->seed.value, NULL) : NULL;
  Player player = {.strategy_name = settings->strategy ? settings->strategy : "champion",
                   .strategy = bot ? &script_strategy : NULL,
                   .bot = bot,
                   .link = {.drawing = draw && !strcmp(draw, "1"),
                            .seed = settings->seed.value,
                            .effort = settings->effort}};
  int fd = bot && bot->ending
               ? -1
               : socket_connect(operands->items[0], operands->items[1], settings->patience, error);
  bool ok = fd >= 0 && socket_play(fd, settings->patience.silence_s, &player, error);
  /* While the connection is open, for the arena stops a bot soon after that has closed. */
  if (bot && bot->ending) {
    report_failure(bot, error);
    ok = false;
  }
  if (fd >= 0)
    close(fd);
  player_free(&player);
  return ok ? EXIT_DONE : EXIT_FAILED;
}

static int run_file(const Settings *settings, const StringList *operands, Error *error) {
  const char *path = settings->program ? settings->program : settings->script;
  Text source = {0};
  int status = EXIT_FAILED;
  if (program_read(path, &source, error)) {
    Program program = {strncmp(path, "./", 2) ? path : path + 2, text_span(&source), *operands};
    status = settings->program ? run_program(settings, &program, error)
                               : play(settings, operands, &program, error);
  }
  text_free(&source);
  return status;
}

static int run(void *given, const StringList *operands, Error *error) {
  const Settings *settings = given;
  if (settings->version)
    return puts("syrtis-bot " SYRTIS_VERSION) < 0 ? EXIT_FAILED : EXIT_DONE;
  if (settings->list)
    return list_strategies();
  if (!!settings->program + !!settings->script + !!settings->strategy > 1)
    return USAGE(error, "choose one of --strategy, --script and --run");
  if (settings->program)
    return run_file(settings, operands, error);
  if (operands->count != 2)
    return USAGE(error, "give the server's HOST and PORT");
  if (!is_port(operands->items[1]))
    return USAGE(error, "the port must be a number from 1 to 65535, not %s", operands->items[1]);
  if (settings->script)
    return run_file(settings, operands, error);
  if (settings->strategy && !roster_knows(settings->strategy))
    return USAGE(error, "unknown strategy \"%s\"; --list names them", settings->strategy);
  return play(settings, operands, NULL, error);
}

static const Command command = {
    .name = "syrtis-bot",
    .operands = "HOST PORT",
    .summary = "Play one trial of any Syrtis game with a built-in strategy or a script.",
    .details = "With SYRTIS_DRAW=1 in its environment, the bot draws its plans in the viewer.",
    .examples = "syrtis-bot localhost 17676\n"
                "syrtis-bot --strategy field 127.0.0.1 17676\n"
                "syrtis-bot --script bot.deja localhost 17676\n"
                "syrtis-bot --run hello.deja",
    .groups = {{options, 0}},
    .settings_size = sizeof(Settings),
    .defaults = &(const Settings){.seed = {.value = 1}, .effort = 1, .patience = {.connect_s = 3}},
    .run = run,
};

int main(int argc, char **argv) {
  signal(SIGPIPE, SIG_IGN);
  return command_main(&command, command.name, argc, argv);
}
