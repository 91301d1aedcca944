#include "common/base/alloc.h"
#include "common/base/spelling.h"
#include "server/cli/commands.h"
#include "server/cli/simulator.h"
#include "server/contest/worker.h"
#include "server/games/games.h"

#include <signal.h>
#include <stdio.h>
#include <unistd.h>

static int show_overview(FILE *out, int status) {
  fputs("Usage: syrtis COMMAND [OPTION...]\n"
        "  or:  syrtis [-v] [-p PORT] MAP\n"
        "  or:  syrtis --version\n\n"
        "An arena for bots that play over TCP.\n"
        "The second form stands in for the ICFP 2008 simulator.\n\nCommands:\n",
        out);
  for (const Command *const *command = commands; *command; command++)
    fprintf(out, "  %-11s %s\n", (*command)->name, (*command)->summary);
  fputs("\nGames:\n", out);
  for (const Game *const *game = games; *game; game++)
    fprintf(out, "  %-11s %s\n", (*game)->name, (*game)->summary);
  fputs("\nExamples:\n"
        "  syrtis match --lockstep --bot champion --bot field rover\n"
        "  syrtis serve -v rover\n\n"
        "'syrtis COMMAND --help' shows a command's options.\n",
        out);
  return status;
}

/* A first word that is no command is a map, unless it looks like a slip of the fingers. */
static bool refuse_misspelling(const char *word) {
  for (const Command *const *command = commands; *command; command++) {
    if (spelling_is_near(word, (*command)->name) && access(word, F_OK)) {
      fprintf(stderr, "syrtis: unknown command \"%s\"; did you mean \"%s\"?\n", word,
              (*command)->name);
      return true;
    }
  }
  return false;
}

int main(int argc, char **argv) {
  /* Failed writes are reported where they happen. */
  signal(SIGPIPE, SIG_IGN);
  signal(SIGXFSZ, SIG_IGN);
  if (argc < 2)
    return show_overview(stderr, EXIT_USAGE);
  if (argc == 4 && !strcmp(argv[1], WORKER_OPTION))
    return worker_main((int)strtol(argv[2], NULL, 10), (int)strtol(argv[3], NULL, 10));
  const Command *command = command_named(argv[1]);
  if (command) {
    char invocation[64];
    snprintf(invocation, sizeof invocation, "syrtis %s", command->name);
    return command_main(command, invocation, argc - 1, argv + 1);
  }
  if (!strcmp(argv[1], "--help") || !strcmp(argv[1], "-h"))
    return show_overview(stdout, EXIT_DONE);
  if (!strcmp(argv[1], "--version"))
    return puts("syrtis " SYRTIS_VERSION) < 0 ? EXIT_FAILED : EXIT_DONE;
  if (refuse_misspelling(argv[1]))
    return EXIT_USAGE;
  return command_main(&simulator_form, simulator_form.name, argc, argv);
}
