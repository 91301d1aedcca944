/* People who play from the page. Each is an ordinary seat: one end of a socket pair. */
#pragma once

#include "server/net/connection.h"
#include "server/net/http.h"
#include "server/referee/trial.h"

/* A page that has not asked after its seat for HUMAN_SEAT_SILENCE_S has gone. That leaves time
 * for a reload, after which the page asks again with the same ticket. */
enum { HUMAN_SEAT_LIMIT = 16, HUMAN_SEAT_SILENCE_S = 8 };

typedef struct HumanSeats HumanSeats;

typedef struct SeatOffer {
  /* Seats a person who was looking at trial `shown_id`, and takes over the connection if it does.
   */
  bool (*seat)(void *context, Connection *connection, const char *label, int shown_id,
               Error *error);
  /* The game that a newcomer would play. Optional, where it is that of the trial on show. */
  const Game *(*next_game)(void *context);
} SeatOffer;

HumanSeats *human_seats_create(EventLoop *loop, HttpServer *server);

/* `offer` is a constant; NULL takes it back. */
void human_seats_offer_seats(HumanSeats *seats, const SeatOffer *offer, void *context);

/* Before any trial starts, so that its people learn where they sit. */
void human_seats_watch(HumanSeats *seats, Trial *trial, int id);

/* `action` is the path after "/drive/". */
void human_seats_route(HumanSeats *seats, HttpRequest *request, const char *action);

/* Once every trial is freed. */
void human_seats_free(HumanSeats *seats);
