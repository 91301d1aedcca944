/* What the contest tests share. Commands run in the test's scratch folder. */
#pragma once

#include "tests/support/shell.h"
#include "tests/support/test.h"

/* Three entries whose scores differ from seed to seed, on two maps of arena_write_maps(). */
#define SMALL_LEAGUE                                                                               \
  "--lockstep --seed 1 --bot champion --bot knuth --bot simple pegs.json more-pegs.json"

/* Writes noughts.json (two seats), pegs.json, more-pegs.json, and dash.json: a rover map on which
 * "a;" gets home. */
void arena_write_maps(void);

__attribute__((format(printf, 1, 2))) Finished arena_run(const char *format, ...);
__attribute__((format(printf, 1, 2))) Started arena_start(const char *format, ...);

/* The same as arena_run(), but the command must succeed. */
__attribute__((format(printf, 1, 2))) Finished arena_do(const char *format, ...);

void arena_write_script(const char *name, const char *body);

/* A script that plays dash.json, in lockstep or not, after it has run `prelude`. */
void arena_write_driver(const char *name, const char *prelude);

/* The entry's line of `standings --json`. */
const char *arena_standing(const char *store, const char *bot);
double arena_number(const char *json, const char *key);

/* The first column of the last row, as text; "" if there is none. */
const char *arena_query(const char *store, const char *sql);

/* How many processes have `mark` in their command line. */
int arena_count_processes(const char *mark);
