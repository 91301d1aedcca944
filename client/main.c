#include "client/runtime/roster.h"
#include "client/runtime/socket.h"
#include "common/base/options.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct Settings {
  const char *strategy;
  Seed seed;
  double effort;
  Patience patience;
  bool list, version;
} Settings;

static const Option options[] = {
    {"strategy", 's', OPTION_STRING, offsetof(Settings, strategy), "NAME",
     "how to play (default: champion)", 0, 0},
    {"seed", 0, OPTION_SEED, offsetof(Settings, seed), "N",
     "for strategies that choose at random (default: 1)", 0, 0},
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

static int run(void *given, const StringList *operands, Error *error) {
  const Settings *settings = given;
  if (settings->version)
    return puts("syrtis-bot " SYRTIS_VERSION) < 0 ? EXIT_FAILED : EXIT_DONE;
  if (settings->list)
    return list_strategies();
  if (operands->count != 2)
    return USAGE(error, "give the server's HOST and PORT");
  if (!is_port(operands->items[1]))
    return USAGE(error, "the port must be a number from 1 to 65535, not %s", operands->items[1]);
  if (!roster_knows(settings->strategy))
    return USAGE(error, "unknown strategy \"%s\"; --list names them", settings->strategy);

  const char *draw = getenv("SYRTIS_DRAW");
  Player player = {.strategy_name = settings->strategy,
                   .link = {.drawing = draw && !strcmp(draw, "1"),
                            .seed = settings->seed.value,
                            .effort = settings->effort}};
  bool ok = socket_play(operands->items[0], operands->items[1], settings->patience, &player, error);
  player_free(&player);
  return ok ? EXIT_DONE : EXIT_FAILED;
}

static const Command command = {
    .name = "syrtis-bot",
    .operands = "HOST PORT",
    .summary = "Play one trial of any Syrtis game with a built-in strategy.",
    .details = "With SYRTIS_DRAW=1 in its environment, the bot draws its plans in the viewer.",
    .examples = "syrtis-bot localhost 17676\n"
                "syrtis-bot --strategy field 127.0.0.1 17676",
    .groups = {{options, 0}},
    .settings_size = sizeof(Settings),
    .defaults = &(const Settings){.strategy = "champion",
                                  .seed = {.value = 1},
                                  .effort = 1,
                                  .patience = {.connect_s = 3}},
    .run = run,
};

int main(int argc, char **argv) {
  signal(SIGPIPE, SIG_IGN);
  return command_main(&command, command.name, argc, argv);
}
