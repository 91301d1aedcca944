#include "server/web/viewer/human_seats.h"

#include "common/base/alloc.h"
#include "server/games/games.h"
#include "server/net/secret.h"
#include "server/referee/rehearsal.h"
#include "server/support/json_writer.h"
#include "server/web/viewer/teammate.h"

#include <errno.h>

enum { LABEL_SIZE = 32, RELEASES_SIZE = 128 };

typedef struct HumanSeat {
  HumanSeats *seats;
  Connection *connection; /* NULL once the person has left */
  const Trial *trial;     /* while it exists */
  Teammate *teammate;     /* in a game that has one */
  Secret ticket;
  char label[LABEL_SIZE];
  /* The commands that let go of the keys that are held. A page that is closing may fail to send
   * them, and only the server knows whether they came. */
  char releases[RELEASES_SIZE];
  int trial_id, seat;
  Rehearsal *rehearsal;      /* while there is a trial */
  uint64_t answered_prompts; /* in a turn-based game; the trial may not have read the move yet */
  Alarm silence;
  /* In lockstep a person cannot answer each `T`, so this does, at the pace of real time. */
  Alarm reply_alarm;
  uint64_t run_origin_ns;
} HumanSeat;

struct HumanSeats {
  EventLoop *loop;
  HttpServer *server;
  const SeatOffer *offer;
  void *context;
  unsigned seated;
  HumanSeat places[HUMAN_SEAT_LIMIT];
};

HumanSeats *human_seats_create(EventLoop *loop, HttpServer *server) {
  HumanSeats *seats = NEW(HumanSeats, 1);
  seats->loop = loop;
  seats->server = server;
  return seats;
}

void human_seats_offer_seats(HumanSeats *seats, const SeatOffer *offer, void *context) {
  seats->offer = offer;
  seats->context = context;
}

static void leave(void *context) {
  HumanSeat *person = context;
  if (!person->connection)
    return;
  alarm_cancel(person->seats->loop, &person->silence);
  alarm_cancel(person->seats->loop, &person->reply_alarm);
  if (person->teammate)
    teammate_dismiss(person->teammate);
  connection_close(person->connection);
  person->connection = NULL;
  http_wake(person->seats->server);
}

static bool has_teammate(const HumanSeat *person) {
  return person->teammate && !teammate_is_gone(person->teammate);
}

void human_seats_free(HumanSeats *seats) {
  for (size_t i = 0; i < HUMAN_SEAT_LIMIT; i++)
    leave(&seats->places[i]);
  for (HumanSeat *person = seats->places; person < seats->places + HUMAN_SEAT_LIMIT; person++) {
    while (has_teammate(person))
      uv_run(event_loop_uv(seats->loop), UV_RUN_ONCE);
    teammate_free(person->teammate);
  }
  free(seats);
}

static void send_commands(HumanSeat *person, Span commands) {
  if (person->teammate)
    teammate_merge(person->teammate, commands);
  else
    connection_write(person->connection, commands);
}

static void answer_prompt(void *context) {
  send_commands(context, span_of("ok;"));
}

static void on_event(void *context, const Trial *trial, const TrialEvent *event) {
  HumanSeat *person = context;
  if (event->kind == TRIAL_CLOSED) {
    person->trial = NULL;
    rehearsal_free(person->rehearsal);
  } else {
    rehearsal_follow(person->rehearsal, trial, event);
  }
  if (!event->prompt || event->seat != person->seat || !person->connection)
    return;

  const Game *game = trial_setup(trial)->map->game;
  if (!trial_setup(trial)->lockstep || game_is_turn_based(game))
    return;
  if (trial_run_prompts(trial, person->seat) == 1)
    person->run_origin_ns = uv_hrtime() + (uint64_t)game->pause_ms * NS_PER_MS;
  alarm_set(person->seats->loop, &person->reply_alarm,
            person->run_origin_ns + (uint64_t)event->at.time_ms * NS_PER_MS);
}

void human_seats_watch(HumanSeats *seats, Trial *trial, int id) {
  const TrialSetup *setup = trial_setup(trial);
  for (int seat = 0; seat < setup->map->facts.seats; seat++) {
    for (HumanSeat *person = seats->places; person < seats->places + HUMAN_SEAT_LIMIT; person++) {
      if (!person->connection || strcmp(person->label, setup->labels[seat]) != 0)
        continue;
      person->trial = trial;
      person->trial_id = id;
      person->seat = seat;
      person->rehearsal = rehearsal_create();
      if (setup->map->game->teamwork)
        person->teammate =
            teammate_start(seats->loop, setup->map->game->teamwork, person->connection);
      trial_observe(trial, on_event, person);
      http_wake(seats->server);
    }
  }
}

/* The page gets the telemetry with the rest of the trial's lines. */
static void on_telemetry(void *context, Span bytes) {
  HumanSeat *person = context;
  if (person->teammate)
    teammate_hear(person->teammate, bytes);
}

static bool connect_person(HumanSeat *person, int shown_id, Error *error) {
  static const ConnectionHandlers handlers = {on_telemetry, leave, NULL};
  HumanSeats *seats = person->seats;
  Connection *ends[2];
  if (!connection_pair(seats->loop, ends))
    return FAIL(error, "There is no seat: %s.", strerror(errno));
  person->connection = ends[0];
  connection_attend(person->connection, &handlers, person);
  connection_waive_deadlines(ends[1]);
  alarm_set_after(seats->loop, &person->silence, HUMAN_SEAT_SILENCE_S);
  if (seats->offer->seat(seats->context, ends[1], person->label, shown_id, error))
    return true;
  connection_close(ends[1]);
  leave(person);
  return false;
}

static void sit(HumanSeats *seats, HttpRequest *request) {
  HumanSeat *person = seats->places;
  while (person < seats->places + HUMAN_SEAT_LIMIT &&
         (person->connection || person->trial || has_teammate(person)))
    person++;
  if (!seats->offer || person == seats->places + HUMAN_SEAT_LIMIT) {
    http_refuse(request, HTTP_CONFLICT, "There is no free seat.");
    return;
  }
  teammate_free(person->teammate);
  *person = (HumanSeat){.seats = seats,
                        .silence = {.ring = leave, .context = person},
                        .reply_alarm = {.ring = answer_prompt, .context = person}};
  seats->seated++;
  snprintf(person->label, LABEL_SIZE, seats->seated > 1 ? "keyboard-%u" : "keyboard",
           seats->seated);
  int64_t shown_id = 0;
  span_integer(&request->body, &shown_id);
  Error error;
  if (secret_create(&person->ticket, &error) && connect_person(person, (int)shown_id, &error))
    http_reply(request, HTTP_OK, HTTP_TEXT, span_of(person->ticket.hex));
  else
    http_refuse(request, HTTP_CONFLICT, error.message);
}

static void tell_seat(HumanSeat *person, HttpRequest *request) {
  if (!person) {
    http_reply(request, HTTP_OK, HTTP_JSON, span_of("{\"over\":true}"));
    return;
  }
  /* A request that has waited may be that of a page that has closed since. */
  if (!request->has_waited)
    alarm_set_after(person->seats->loop, &person->silence, HUMAN_SEAT_SILENCE_S);
  if (http_query_integer(request, "trial") == person->trial_id && !request->has_waited) {
    http_wait(request);
    return;
  }
  Text place = {0};
  json_begin_object(&place, NULL);
  json_write_integer(&place, "trial", person->trial_id);
  json_write_integer(&place, "seat", person->seat);
  if (person->trial)
    json_write_string(&place, "role", trial_setup(person->trial)->map->game->roles[person->seat]);
  json_end_object(&place);
  http_reply(request, HTTP_OK, HTTP_JSON, text_span(&place));
  text_free(&place);
}

/* The one that the person plays, or else the one that they would join. `person` may be NULL. */
static const Game *game_for(const HumanSeats *seats, const HumanSeat *person, const char *shown) {
  if (person && person->trial)
    return trial_setup(person->trial)->map->game;
  if (seats->offer && seats->offer->next_game)
    return seats->offer->next_game(seats->context);
  return shown ? game_named(shown, &(Error){0}) : NULL;
}

static void tell_guide(const Game *game, HttpRequest *request) {
  if (!game) {
    http_refuse(request, HTTP_CONFLICT, "There is no game to join.");
    return;
  }
  Text guide = {0};
  json_begin_object(&guide, NULL);
  json_write_string(&guide, "game", game->name);
  json_write_string(&guide, "rules", game->guide);
  game_write_keys(&guide, game);
  json_end_object(&guide);
  http_reply(request, HTTP_OK, HTTP_JSON, text_span(&guide));
  text_free(&guide);
}

/* The page names the run and time that it shows. A move that was meant for another position would
 * be played in one that nobody has seen. */
static bool is_turn_of(const HumanSeat *person, const HttpRequest *request, Error *error) {
  Moment now = trial_now(person->trial);
  if (!trial_awaits(person->trial, person->seat) ||
      person->answered_prompts == trial_prompts(person->trial, person->seat))
    return FAIL(error, "It is not your turn.");
  return (http_query_integer(request, "run") == now.run &&
          http_query_integer(request, "t") == now.time_ms) ||
         FAIL(error, "That move was meant for an earlier position, so it was not played.");
}

static void pass_command(HumanSeat *person, HttpRequest *request) {
  bool turn_based = game_is_turn_based(trial_setup(person->trial)->map->game);
  Text commands = {0};
  Error error;
  if (connection_backlog(person->connection) || trial_ended(person->trial)) {
    http_refuse(request, HTTP_CONFLICT, "The trial is not taking commands.");
  } else if (turn_based && !is_turn_of(person, request, &error)) {
    http_refuse(request, HTTP_CONFLICT, error.message);
  } else if (!rehearsal_check(person->rehearsal, person->trial, person->seat, request->body,
                              &commands, &error)) {
    http_refuse(request, HTTP_BAD_REQUEST, error.message);
  } else {
    person->answered_prompts = trial_prompts(person->trial, person->seat);
    const char *releases = http_query(request, "releases");
    snprintf(person->releases, RELEASES_SIZE, "%s", releases ? releases : "");
    send_commands(person, text_span(&commands));
    http_reply(request, HTTP_NO_CONTENT, HTTP_TEXT, span_of(""));
  }
  text_free(&commands);
}

static void release_keys(HumanSeat *person, HttpRequest *request) {
  Text commands = {0};
  if (*person->releases && person->trial && !trial_ended(person->trial) &&
      !game_is_turn_based(trial_setup(person->trial)->map->game) &&
      rehearsal_check(person->rehearsal, person->trial, person->seat, span_of(person->releases),
                      &commands, &(Error){0}))
    send_commands(person, text_span(&commands));
  *person->releases = '\0';
  text_free(&commands);
  http_reply(request, HTTP_NO_CONTENT, HTTP_TEXT, span_of(""));
}

static void stand_up(HumanSeat *person, HttpRequest *request) {
  leave(person);
  http_reply(request, HTTP_NO_CONTENT, HTTP_TEXT, span_of(""));
}

static HumanSeat *find_person(HumanSeats *seats, const char *ticket) {
  for (size_t i = 0; ticket && i < HUMAN_SEAT_LIMIT; i++)
    if (seats->places[i].connection && !strcmp(seats->places[i].ticket.hex, ticket))
      return &seats->places[i];
  return NULL;
}

void human_seats_route(HumanSeats *seats, HttpRequest *request, const char *action) {
  HumanSeat *person = find_person(seats, http_query(request, "ticket"));
  if (!strcmp(action, "seat"))
    tell_seat(person, request);
  else if (!strcmp(action, "guide"))
    tell_guide(game_for(seats, person, http_query(request, "game")), request);
  else if (!request->post)
    http_refuse(request, HTTP_WRONG_METHOD, "This needs a POST.");
  else if (!strcmp(action, "sit"))
    sit(seats, request);
  else if (!person)
    http_refuse(request, HTTP_FORBIDDEN, "You have no seat.");
  else if (!strcmp(action, "command") && person->trial)
    pass_command(person, request);
  else if (!strcmp(action, "release"))
    release_keys(person, request);
  else if (!strcmp(action, "leave"))
    stand_up(person, request);
}
