#include "server/contest/round.h"

#include "common/base/alloc.h"
#include "server/net/token_auth.h"

#include <inttypes.h>
#include <sys/queue.h>

/* A team's connection, waiting for an opponent. */
typedef struct Waiter {
  Team *team;
  Connection *connection;
} Waiter;

typedef struct Play {
  LIST_ENTRY(Play) link;
  Round *round;
  Booking booking;
  Trial *trial;
  Session *session;
  char *recording;
} Play;

struct Round {
  EventLoop *loop;
  const RoundPlan *plan;
  const RoundHooks *hooks;
  void *context;
  TokenAuth *auth;
  Schedule schedule;
  Waiter *waiters; /* the longest waiter first */
  size_t waiter_count, waiter_capacity;
  LIST_HEAD(, Play) plays;
};

static void free_play(Play *play) {
  trial_free(play->trial);
  free(play->recording);
  free(play);
}

static void on_trial_end(void *context, Trial *trial, int64_t worst_delay_ms) {
  (void)worst_delay_ms;
  Play *play = context;
  Round *round = play->round;
  LIST_REMOVE(play, link);
  for (int seat = 0; seat < SEAT_LIMIT && play->booking.teams[seat]; seat++)
    play->booking.teams[seat]->connections--;
  Error error;
  if (schedule_store(&round->schedule, &play->booking, trial, play->recording, &error))
    round->hooks->on_end(round->context, trial);
  else
    round->hooks->on_failure(round->context, &error);
  free_play(play);
}

static void start_trial(Round *round, const Booking *booking, Connection *const *connections) {
  TrialSetup setup = round->plan->boards[booking->board].setup;
  for (int seat = 0; seat < SEAT_LIMIT && booking->teams[seat]; seat++)
    setup.labels[seat] = booking->teams[seat]->name;
  Play *play = NEW(Play, 1);
  *play = (Play){.round = round, .booking = *booking, .trial = trial_create(&setup)};
  LIST_INSERT_HEAD(&round->plays, play, link);
  const char *recording = round->hooks->on_start(round->context, play->trial);
  play->recording = recording ? alloc_string(recording) : NULL;
  play->session =
      session_start(round->loop, play->trial, connections, round->plan->pace, on_trial_end, play);
}

static Waiter take_waiter(Round *round, size_t index) {
  Waiter waiter = round->waiters[index];
  memmove(&round->waiters[index], &round->waiters[index + 1],
          (--round->waiter_count - index) * sizeof(Waiter));
  return waiter;
}

static void dismiss_waiter(Round *round, size_t index) {
  Waiter waiter = take_waiter(round, index);
  waiter.team->connections--;
  connection_close(waiter.connection);
}

/* A team at its limit gives up its oldest waiter, which may have died unnoticed. */
static void make_room(Round *round, const Team *newcomer) {
  for (size_t i = round->waiter_count; i--;)
    if (connection_has_ended(round->waiters[i].connection))
      dismiss_waiter(round, i);
  if (newcomer->connections < round->plan->terms.connections)
    return;
  for (size_t i = 0; i < round->waiter_count; i++) {
    if (round->waiters[i].team == newcomer) {
      dismiss_waiter(round, i);
      return;
    }
  }
}

static void dismiss_if_finished(Round *round, const Team *team) {
  if (schedule_trials_left(&round->schedule, team))
    return;
  for (size_t i = round->waiter_count; i--;)
    if (round->waiters[i].team->entry == team->entry)
      dismiss_waiter(round, i);
}

static bool seek_opponent(Round *round, Waiter newcomer, Error *error) {
  RESERVE(round->waiters, round->waiter_capacity, round->waiter_count + 1);
  round->waiters[round->waiter_count++] = newcomer;
  for (size_t i = 0; i + 1 < round->waiter_count; i++) {
    Booking booking;
    if (!schedule_book_duel(&round->schedule, round->waiters[i].team, newcomer.team, &booking,
                            error))
      return false;
    if (!booking.teams[0])
      continue;
    round->waiter_count--;
    int newcomer_seat = booking.teams[1] == newcomer.team;
    Connection *connections[SEAT_LIMIT];
    connections[newcomer_seat] = newcomer.connection;
    connections[!newcomer_seat] = take_waiter(round, i).connection;
    start_trial(round, &booking, connections);
    for (int seat = 0; seat < SEAT_LIMIT; seat++)
      dismiss_if_finished(round, booking.teams[seat]);
    break;
  }
  return true;
}

/* False for a refusal. */
static bool greet(Round *round, const Team *team, Connection *connection) {
  const Terms *terms = &round->plan->terms;
  int64_t left = schedule_trials_left(&round->schedule, team);
  Text answer = {0};
  if (terms->closed)
    text_add(&answer, "! refused the round is closed ;");
  else if (!left)
    text_add(&answer, "! refused your team has no trial left to play ;");
  else if (team->connections >= terms->connections)
    text_format(&answer, "! refused your team is at its limit of connections (%" PRId64 ") ;",
                terms->connections);
  else
    text_format(&answer, "welcome %" PRId64 " ;", left - 1);
  connection_write(connection, text_span(&answer));
  bool welcome = answer.data[0] != '!';
  text_free(&answer);
  return welcome;
}

static bool admit(Round *round, Team *team, Connection *connection, Error *error) {
  make_room(round, team);
  if (!greet(round, team, connection)) {
    connection_finish(connection);
    return true;
  }
  team->connections++;
  Booking booking;
  if (!schedule_book_solo(&round->schedule, team, &booking))
    return seek_opponent(round, (Waiter){team, connection}, error);
  start_trial(round, &booking, &connection);
  return true;
}

static void on_token(void *context, Span token, Connection *connection) {
  Round *round = context;
  Team *team = NULL;
  Error error;
  bool ok = schedule_find_team(&round->schedule, token, &team, &error);
  if (team)
    ok = admit(round, team, connection, &error);
  else
    connection_close(connection);
  if (!ok)
    round->hooks->on_failure(round->context, &error);
}

Round *round_create(EventLoop *loop, const RoundPlan *plan, const RoundHooks *hooks,
                    void *context) {
  Round *round = NEW(Round, 1);
  *round = (Round){.loop = loop,
                   .plan = plan,
                   .hooks = hooks,
                   .context = context,
                   .auth = token_auth_create(loop, on_token, round),
                   .schedule = {.store = plan->store,
                                .boards = plan->boards,
                                .board_count = plan->board_count,
                                .attempts = plan->terms.attempts}};
  return round;
}

void round_enter(Round *round, Connection *connection) {
  token_auth_enter(round->auth, connection);
}

size_t round_free(Round *round) {
  size_t dropped = 0;
  for (Play *play = LIST_FIRST(&round->plays), *next; play; play = next, dropped++) {
    next = LIST_NEXT(play, link);
    session_abort(play->session);
    free_play(play);
  }
  for (size_t i = 0; i < round->waiter_count; i++)
    connection_close(round->waiters[i].connection);
  token_auth_free(round->auth);
  schedule_free(&round->schedule);
  free(round->waiters);
  free(round);
  return dropped;
}
