/* All that a game sees of its trial: the clock, a mailbox for each seat, and the score sheet. */
#pragma once

#include "common/base/text.h"

typedef struct Table Table;

enum { SEAT_LIMIT = 2, RUN_DETAIL_LIMIT = 4, RUN_REASON_SIZE = 200 };

/* A game's own key in a run's result, such as "fuel_left". */
typedef struct RunDetail {
  const char *key; /* a string constant; NULL in unused places */
  double value;
} RunDetail;

/* How one run went for one seat. */
typedef struct RunResult {
  const char *outcome; /* a string constant: "home", "crater" */
  bool success;
  int64_t time_ms; /* set by the referee */
  double score;    /* lower is better; shown with up to three decimals */
  RunDetail details[RUN_DETAIL_LIMIT];
  char reason[RUN_REASON_SIZE]; /* for a fault or an illegal move, otherwise empty */
} RunResult;

/* The time of the step being made, in ms since the run began. */
int64_t table_now(const Table *table);

/* How many runs the trial has, and which of them this is, counted from 0. They differ from the
 * map's where one run is played alone. */
int table_run_count(const Table *table);
int table_run(const Table *table);

/* Starts a message. Append its tokens with text_put_*(), then call table_send() or
 * table_prompt(), which add the ";". */
Text *table_message(Table *table, int seat);
void table_send(Table *table, int seat);

/* Sends a regular `T`, which the seat must answer in lockstep. Prompt both seats in one step for
 * them to move at once. Return from the step next. */
void table_prompt(Table *table, int seat);

/* Polls: takes the seat's next command, if one reached the server before now. False when there
 * is none, and at a bare ";", which ends a poll. The command comes without ";" and, unless the
 * rules are strict, without surrounding whitespace; it is valid until the step returns. In a
 * turn-based game the step after a prompt always finds that seat's move. */
bool table_next_command(Table *table, int seat, Span *command);

/* Ends the trial for an illegal command: this run and the rest get the worst score. `cause` may
 * be NULL. Poll the other seat, which may be at fault too, and then return from the step. */
void table_reject(Table *table, int seat, Span command, const char *cause);

/* Ends the run with one result for each seat, and sends `E`. Return from the step next. */
void table_end_run(Table *table, const RunResult *results);
