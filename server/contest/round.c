#include "server/contest/round.h"

#include "common/base/alloc.h"
#include "server/contest/result_writer.h"
#include "server/net/token_auth.h"

#include <inttypes.h>
#include <sys/queue.h>

/* How often the round looks up, and how late that must be to count as a stall. */
enum { PULSE_MS = 200, STALL_MS = 500 };

/* A team's connection, waiting for an opponent. */
typedef struct Waiter {
  Team *team;
  Connection *connection;
} Waiter;

typedef struct Play {
  TAILQ_ENTRY(Play) link;
  Booking booking;
  Connection *connections[SEAT_LIMIT]; /* until the scheduler takes them */
  uint64_t booked_ns;
} Play;

struct Round {
  EventLoop *loop;
  const RoundPlan *plan;
  JobOptions options;
  Scheduler *scheduler;
  ResultWriter *writer;
  RoundListener *listener;
  void *context;
  TokenAuth *auth;
  Schedule schedule;
  Waiter *waiters; /* the longest waiter first */
  size_t waiter_count, waiter_capacity;
  TAILQ_HEAD(, Play) ready, started;
  Alarm pulse;
  uint64_t pulse_due_ns, stall_ended_ns;
  bool turnout_changed;
  uint64_t reviewed_field;
};

static Turnout turnout_of(const Round *round, const Team *team) {
  bool waits = team->waited_in_vain;
  for (size_t i = 0; i < round->waiter_count; i++)
    waits |= round->waiters[i].team == team;
  return waits ? TURNOUT_WAITED : TURNOUT_CAME;
}

/* A team that is waiting now is stored as having waited, so that a crash loses nothing. */
static bool store_turnout(Round *round, Error *error) {
  const Schedule *schedule = &round->schedule;
  if (!round->turnout_changed)
    return true;
  bool ok = true;
  store_begin(schedule->store);
  for (size_t i = 0; ok && i < schedule->seen_count; i++) {
    const Team *team = schedule->teams[i];
    Turnout turnout = turnout_of(round, team);
    ok = turnout == team->turnout || teams_set_turnout(schedule->store, team->name, turnout, error);
  }
  if (!store_end(schedule->store, ok, error))
    return false;
  for (size_t i = 0; i < schedule->seen_count; i++)
    schedule->teams[i]->turnout = turnout_of(round, schedule->teams[i]);
  round->turnout_changed = false;
  return true;
}

static void note_stall(Round *round) {
  uint64_t now_ns = event_loop_now_ns(round->loop);
  if (round->pulse_due_ns && now_ns > round->pulse_due_ns + STALL_MS * (uint64_t)NS_PER_MS)
    round->stall_ended_ns = now_ns;
}

/* A bot may give up on a stalled host before its token is read or its trial reaches a worker, which
 * then sees only that it has gone. */
static bool followed_stall(Round *round, const Play *play) {
  note_stall(round);
  return round->stall_ended_ns &&
         round->stall_ended_ns + STALL_MS * (uint64_t)NS_PER_MS >= play->booked_ns;
}

static bool lost_a_bot(const JobResult *result) {
  for (int seat = 0; seat < SEAT_LIMIT; seat++)
    if (result->seats[seat].fault &&
        !strcmp(result->seats[seat].fault->outcome, FAULT_DISCONNECTED))
      return true;
  return false;
}

static void end_play(Round *round, Play *play, bool used_attempt) {
  for (int seat = 0; seat < SEAT_LIMIT && play->booking.teams[seat]; seat++)
    play->booking.teams[seat]->connections--;
  schedule_settle(&round->schedule, &play->booking, used_attempt);
  TAILQ_REMOVE(&round->started, play, link);
  free(play);
}

static void settle(Round *round, const JobResult *result, bool stored) {
  end_play(round, result->job.tag, stored && !result->delayed);
  round->listener(round->context, result, stored);
}

static void on_lost(void *context, const Job *job) {
  end_play(context, job->tag, false);
}

static void on_stored(void *context, const JobResult *result) {
  settle(context, result, true);
}

static void on_result(void *context, JobResult *result) {
  Round *round = context;
  const Play *play = result->job.tag;
  if ((result->delayed && job_result_is_faulty(result)) ||
      (lost_a_bot(result) && followed_stall(round, play))) {
    settle(round, result, false);
    scheduler_release(round->scheduler, result);
    return;
  }
  /* On a host that is always behind, a round must still come to an end. */
  uint8_t *delays = &play->booking.teams[0]->delays[play->booking.board];
  result->delayed = result->delayed && ++*delays < REPLAY_LIMIT;
  if (!result->delayed)
    *delays = 0;
  result_writer_add(round->writer, schedule_key(&round->schedule, &play->booking), result);
}

static bool next_job(void *context, Job *job) {
  Round *round = context;
  Play *play = TAILQ_FIRST(&round->ready);
  if (!play)
    return false;
  TAILQ_REMOVE(&round->ready, play, link);
  TAILQ_INSERT_TAIL(&round->started, play, link);
  *job = (Job){.setup = round->plan->boards[play->booking.board].setup, .tag = play};
  for (int seat = 0; seat < SEAT_LIMIT && play->booking.teams[seat]; seat++) {
    job->setup.labels[seat] = play->booking.teams[seat]->name;
    job->connections[seat] = play->connections[seat];
    play->connections[seat] = NULL;
  }
  return true;
}

static void start_trial(Round *round, const Booking *booking, Connection *const *connections) {
  Play *play = NEW(Play, 1);
  play->booking = *booking;
  play->booked_ns = event_loop_now_ns(round->loop);
  for (int seat = 0; seat < SEAT_LIMIT && booking->teams[seat]; seat++)
    play->connections[seat] = connections[seat];
  TAILQ_INSERT_TAIL(&round->ready, play, link);
  scheduler_wake(round->scheduler);
}

static Waiter take_waiter(Round *round, size_t index) {
  Waiter waiter = round->waiters[index];
  round->turnout_changed = true;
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
  for (size_t i = round->waiter_count; i--;) {
    if (connection_peer_has_closed(round->waiters[i].connection)) {
      round->waiters[i].team->waited_in_vain = true;
      dismiss_waiter(round, i);
    }
  }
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

/* Once a team is removed, its waiters go, and so do those that waited only for it. */
static bool review_waiters(Round *round, Error *error) {
  if (!round->waiter_count)
    return true;
  if (!schedule_refresh(&round->schedule, error))
    return false;
  if (round->reviewed_field == round->schedule.field)
    return true;
  round->reviewed_field = round->schedule.field;
  for (size_t i = round->waiter_count; i--;) {
    Team *team = round->waiters[i].team;
    bool is_in = false;
    if (!teams_has(round->plan->store, team->entry, &is_in, error) ||
        !schedule_recount(&round->schedule, team, error))
      return false;
    if (!is_in || !schedule_trials_left(&round->schedule, team))
      dismiss_waiter(round, i);
  }
  return true;
}

static bool seek_opponent(Round *round, Waiter newcomer, Error *error) {
  if (!review_waiters(round, error)) {
    connection_close(newcomer.connection);
    return false;
  }
  RESERVE(round->waiters, round->waiter_capacity, round->waiter_count + 1);
  round->waiters[round->waiter_count++] = newcomer;
  round->turnout_changed = true;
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
  round->turnout_changed |= team->turnout == TURNOUT_NONE && !round->plan->terms.closed;
  if (!greet(round, team, connection)) {
    connection_finish(connection);
    return true;
  }
  team->connections++;
  Booking booking;
  if (!schedule_book_solo(&round->schedule, team, &booking))
    return seek_opponent(round, (Waiter){team, connection}, error);
  start_trial(round, &booking, (Connection *[SEAT_LIMIT]){connection});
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
    scheduler_stop(round->scheduler, &error);
}

/* What a locked store holds up is done at a later pulse. */
static void take_pulse(void *context) {
  Round *round = context;
  note_stall(round);
  round->pulse_due_ns = event_loop_now_ns(round->loop) + PULSE_MS * (uint64_t)NS_PER_MS;
  alarm_set(round->loop, &round->pulse, round->pulse_due_ns);
  Error error;
  store_set_patience(round->plan->store, 0);
  if (!(review_waiters(round, &error) && store_turnout(round, &error)) &&
      !store_was_busy(round->plan->store))
    scheduler_stop(round->scheduler, &error);
  store_set_patience(round->plan->store, STORE_PATIENCE_MS);
}

Round *round_create(EventLoop *loop, const RoundPlan *plan, JobOutputs outputs,
                    RoundListener *listener, void *context) {
  static const Policy policy = {.next = next_job,
                                .on_result = on_result,
                                .on_lost = on_lost,
                                .waits = true,
                                .keeps_maps = true};
  Round *round = NEW(Round, 1);
  *round = (Round){.loop = loop,
                   .plan = plan,
                   .pulse = {.ring = take_pulse, .context = round},
                   .options = {.jobs = INT32_MAX,
                               .pace = plan->pace,
                               .replays = true,
                               .max_delay_ms = DEFAULT_MAX_DELAY_MS},
                   .listener = listener,
                   .context = context,
                   .auth = token_auth_create(loop, on_token, round),
                   .schedule = {.store = plan->store,
                                .boards = plan->boards,
                                .board_count = plan->board_count,
                                .attempts = plan->terms.attempts}};
  TAILQ_INIT(&round->ready);
  TAILQ_INIT(&round->started);
  round->scheduler = scheduler_create(loop, &round->options, outputs, &policy, round);
  round->writer = result_writer_create(loop, round->scheduler, plan->store, true, on_stored, round);
  take_pulse(round);
  return round;
}

bool round_run(Round *round, Error *error) {
  return scheduler_run(round->scheduler, error);
}

size_t round_playing(const Round *round) {
  return scheduler_running(round->scheduler);
}

void round_enter(Round *round, Connection *connection) {
  token_auth_enter(round->auth, connection);
}

bool round_close(Round *round, bool ok, Error *error) {
  alarm_cancel(round->loop, &round->pulse);
  ok = ok && store_turnout(round, error);
  token_auth_free(round->auth);
  for (size_t i = 0; i < round->waiter_count; i++)
    connection_close(round->waiters[i].connection);
  ok = result_writer_close(round->writer, ok, error);
  ok = scheduler_close(round->scheduler, ok, error);
  TAILQ_CONCAT(&round->started, &round->ready, link);
  for (Play *play = TAILQ_FIRST(&round->started), *next; play; play = next) {
    next = TAILQ_NEXT(play, link);
    for (int seat = 0; seat < SEAT_LIMIT; seat++)
      if (play->connections[seat])
        connection_close(play->connections[seat]);
    free(play);
  }
  schedule_free(&round->schedule);
  free(round->waiters);
  free(round);
  return ok;
}
