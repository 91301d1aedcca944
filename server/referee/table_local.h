/* A trial's state, shared by its two faces: table.c for the game, trial.c for the driver. */
#pragma once

#include "server/referee/mailbox.h"
#include "server/referee/trial.h"

typedef struct Seat {
  Mailbox mailbox;
  Text output;
  size_t message_start; /* in `output`, of the message being written */
  bool awaited;         /* its reply has not been taken */
  bool replied;         /* but it is here, and waits for the other seat's */
  bool hung_up;
  uint64_t prompts, run_prompts, oks;
  size_t reply_bytes, reply_messages; /* since the last prompt */
  const char *blame;                  /* the fault for which the trial is about to end, or NULL */
  char *blame_reason;
  SeatResult result;
} Seat;

typedef struct Watcher {
  TrialObserver *observer;
  void *context;
} Watcher;

struct Table {
  TrialSetup setup;
  const Game *game;
  Moment now;
  bool has_sent;  /* in this step */
  bool run_ended; /* in this step */
  bool ended;
  int seat_count;
  size_t watcher_count, watcher_capacity;
  const Trial *trial;
  Seat seats[SEAT_LIMIT];
  Watcher *watchers;
};

/* Tells the observers, filling in the moment. */
void table_announce(Table *table, TrialEvent event);

/* Whether the seats were sent `G`, and so are ready for more than a 2008 bot was. */
bool table_is_announced(const Table *table);

/* Notes a seat's first fault. */
void table_blame(Table *table, int seat, const char *outcome, const char *reason);

/* If a seat is blamed, ends the trial: this run and the rest are lost by each seat that is. */
void table_forfeit(Table *table);

/* Totals the scores. */
void table_end_trial(Table *table);
