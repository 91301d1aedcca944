/* Kits written into the test's scratch folder. */
#pragma once

#include "server/games/games.h"
#include "server/kits/kits.h"
#include "tests/support/shell.h"
#include "tests/support/test.h"

/* Before a command: a C kit must build without a warning. */
#define STRICT_C "CFLAGS='-O0 -Wall -Wextra -Werror' "

/* The first languages have a kit for every game. */
enum { KIT_LANGUAGE_COUNT = 3 };

int game_count(void);

/* Gives the command that runs it. */
const char *new_bot(const char *language, const char *game);

/* The bot must name a wrong game, a fault, and a server that leaves after `cut_opening`. */
void check_complaints(const char *run, const char *game, const char *cut_opening);
