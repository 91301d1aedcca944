/* How many steps late replies act, in a game whose `T` repeats the controls of the step before it.
 * Each delay is judged by how well it explains those. Start with {0}. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { REPLY_DELAY_LIMIT = 512 }; /* steps */

/* A game's controls, as numbers. */
typedef struct Reply {
  double values[2];
} Reply;

typedef struct ReplyDelay {
  int steps;   /* the least of the best */
  int64_t now; /* the step of the last `T` */
  Reply initial;
  Reply asked[REPLY_DELAY_LIMIT];  /* a ring: the latest reply as of each step */
  float misses[REPLY_DELAY_LIMIT]; /* of each delay; old ones fade */
} ReplyDelay;

/* Takes what each `T` shows. A new run drops the replies on their way, and keeps the delay. */
void reply_delay_observe(ReplyDelay *delay, bool starts_run, Reply shown);
/* Takes the reply to the last `T`. */
void reply_delay_send(ReplyDelay *delay, Reply reply);
/* The controls in one of the `steps` steps, from 0, that pass before the next reply acts. */
Reply reply_delay_pending(const ReplyDelay *delay, int step);
