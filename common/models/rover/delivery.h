/* A model of the way from a bot's reply to the rover's controls: the link, then the server's polls.
 */
#pragma once

#include "common/games/rover/controls.h"

enum { ROVER_OUTBOX_SIZE = 512, ROVER_DELAY_HISTORY = 5, ROVER_LONGEST_DELAY_MS = 5000 };
enum { ROVER_FAST_POLL_MS = 10, ROVER_SLOW_POLL_MS = 50 };

typedef struct RoverSentCommand {
  int64_t time_ms; /* of the `T` that it answers; commands of one time travel together */
  char letters[2];
  uint8_t length;
} RoverSentCommand;

/* The latest commands of a run, as a ring. */
typedef struct RoverOutbox {
  RoverSentCommand commands[ROVER_OUTBOX_SIZE];
  size_t count; /* of all that were sent */
} RoverOutbox;

/* One account of how far those commands have got. */
typedef struct RoverDelivery {
  RoverControls controls;
  size_t arrived, read; /* counts of commands */
  bool overdue;         /* the next reply should have arrived */
  bool timed;           /* a reply has arrived in this trial */
  int poll_ms;
  int delay_ms; /* from a `T` to the poll that reads its reply: the median of `delays_ms` */
  int delays_ms[ROVER_DELAY_HISTORY];
  double jitter_ms; /* how far replies stray from that, on average */
} RoverDelivery;

/* Leaves out whatever is no rover command. */
void rover_outbox_add(RoverOutbox *outbox, int64_t time_ms, Span commands);

/* The poll at which a reply to the `T` at `time_ms` is expected. */
int64_t rover_delivery_due_ms(const RoverDelivery *delivery, int64_t time_ms);

/* The first command that is still on its way, or NULL. */
const RoverSentCommand *rover_delivery_awaited(const RoverDelivery *delivery,
                                               const RoverOutbox *outbox);

/* The awaited reply is there for the poll at `time_ms`. */
void rover_delivery_arrive(RoverDelivery *delivery, const RoverOutbox *outbox, int64_t time_ms);

/* Reads what has arrived. False if an empty command ended the poll. */
bool rover_delivery_poll(RoverDelivery *delivery, const RoverOutbox *outbox);

/* The same, after all replies that are due have arrived. */
bool rover_delivery_poll_as_due(RoverDelivery *delivery, const RoverOutbox *outbox,
                                int64_t time_ms);
