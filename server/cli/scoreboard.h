/* A match's results on stdout, in the order of its jobs however they finish. */
#pragma once

#include "server/contest/job.h"
#include "server/maps/map_source.h"

typedef struct Scoreboard Scoreboard;

/* As JSON, lines are printed as soon as their turn comes; a table waits for the end. */
Scoreboard *scoreboard_create(const BotList *bots, const MapList *maps, bool json);

/* Jobs must be numbered from 0 without gaps. */
bool scoreboard_add(Scoreboard *board, const JobResult *result, Error *error);

/* Prints what is left, and the totals if `complete`. Frees the board. */
bool scoreboard_finish(Scoreboard *board, bool complete, Error *error);
