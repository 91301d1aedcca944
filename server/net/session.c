#include "server/net/session.h"

#include "common/base/alloc.h"

/* Catching up in a burst would rob the bot of its time to answer. So a server that is later than
 * this lets the trial's clock slip, and wins the time back by running up to a tenth faster. */
enum { SLIP_NS = 3 * NS_PER_MS, CATCH_UP_DIVISOR = 10 };

/* Only a machine that has hung takes a script this long. */
enum { REPLY_WAIT_LIMIT_S = 1000 };

typedef struct Peer {
  Session *session;
  Connection *connection;
  int seat;
  uint64_t prompts_seen; /* in lockstep, when its deadline was set; otherwise when it last spoke */
  uint64_t deadline_ns;  /* for the reply that it owes */
  Allowance allowance;   /* with a meter, `deadline_ns` is only the next look */
  AllowanceState spent;
  Allowance total;       /* for all of its replies */
  Activity look;         /* not yet charged to that */
  uint64_t look_prompts; /* at that look; 0 if there is none */
  bool overdue;
  bool paused;
  double start_s; /* its allowance, until it is first heard */
} Peer;

struct Session {
  EventLoop *loop;
  Trial *trial;
  Alarm alarm, total_look;
  bool charges_next;
  uint64_t alarm_ns;
  Pace pace;
  bool lockstep;
  uint64_t origin_ns; /* the wall clock at the trial's clock 0, slip included */
  uint64_t slip_ns;
  int64_t wake_ms;   /* the trial's clock at which the alarm rings */
  uint64_t hurry_ns; /* how much sooner it rings, to win back slip */
  bool keeps_awake;  /* the bot also sends between `T`s, so each step is made on time */
  uint64_t worst_delay_ns;
  uint64_t stopped_ns; /* since when the clock has stood still for a bot, or 0 */
  int seats;
  Peer peers[SEAT_LIMIT];
  ActivityMeter *meter;
  SessionCallback *callback;
  void *context;
};

static uint64_t wall_ns(const Session *session, int64_t trial_ms) {
  return (uint64_t)((double)trial_ms * NS_PER_MS / session->pace.speed);
}

static int64_t clock_ms(const Session *session, uint64_t now_ns) {
  double elapsed_ns = (double)(int64_t)(now_ns - session->origin_ns);
  return (int64_t)(elapsed_ns * session->pace.speed / NS_PER_MS);
}

static double think_s(const Session *session, int seat) {
  const MapFacts *facts = &trial_setup(session->trial)->map->facts;
  if (session->pace.think_s > 0)
    return session->pace.think_s;
  if (facts->first_think_ms && trial_run_prompts(session->trial, seat) == 1)
    return (double)facts->first_think_ms / 1000;
  return (double)(facts->think_ms ? facts->think_ms : DEFAULT_THINK_MS) / 1000;
}

/* In lockstep, output stays with the trial while a bot has yet to read what it was sent. The trial
 * then waits too, so that the result cannot depend on how fast the bot reads. Gives whether
 * anything went out. */
static bool send_output(Session *session) {
  Trial *trial = session->trial;
  for (int seat = 0; seat < session->seats && !session->lockstep; seat++) {
    if (trial_output(trial, seat)->length &&
        connection_backlog(session->peers[seat].connection) > BACKLOG_LIMIT) {
      trial_blame(trial, seat, FAULT_NOT_READING,
                  "the bot is not reading: more than the limit of 1 MB of messages waits for it");
    }
  }
  if (!session->lockstep)
    trial_forfeit(trial);
  bool sent = false;
  for (int seat = 0; seat < session->seats; seat++) {
    Connection *connection = session->peers[seat].connection;
    Text *output = trial_output(trial, seat);
    if (!output->length ||
        (session->lockstep && connection_backlog(connection) && !trial_ended(trial)))
      continue;
    connection_write(connection, text_span(output));
    text_truncate(output, 0);
    sent = true;
  }
  return sent;
}

static void pace_input(Session *session) {
  for (Peer *peer = session->peers; peer < session->peers + session->seats; peer++) {
    if (peer->paused == trial_has_room(session->trial, peer->seat)) {
      peer->paused = !peer->paused;
      connection_pause(peer->connection, peer->paused);
    }
  }
}

static void set_alarm(Session *session, uint64_t due_ns) {
  session->alarm_ns = due_ns;
  alarm_set(session->loop, &session->alarm, due_ns);
}

static void sleep_until(Session *session, int64_t wake_ms) {
  session->hurry_ns += wall_ns(session, wake_ms - session->wake_ms) / CATCH_UP_DIVISOR;
  if (session->hurry_ns > session->slip_ns)
    session->hurry_ns = session->slip_ns;
  session->wake_ms = wake_ms;
  set_alarm(session, session->origin_ns + wall_ns(session, wake_ms) - session->hurry_ns);
}

/* For a bot that is held to its CPU time. */
static double sleep_limit_s(const Session *session, int seat) {
  return 2 * think_s(session, seat) + 5;
}

/* An alarm that is too early is left alone, so that a quick reply costs no heap work. */
static void watch_deadlines(Session *session) {
  uint64_t now_ns = 0;
  for (int seat = 0; seat < session->seats && !session->pace.no_deadlines; seat++) {
    Peer *peer = &session->peers[seat];
    if (!trial_awaits(session->trial, seat) || !connection_has_deadlines(peer->connection))
      continue;
    if (peer->prompts_seen != trial_prompts(session->trial, seat)) {
      peer->prompts_seen = trial_prompts(session->trial, seat);
      double limit_s = think_s(session, seat) + peer->start_s;
      peer->allowance = allowance_begin(limit_s, sleep_limit_s(session, seat) + peer->start_s);
      /* Seats that are prompted together run out together. */
      now_ns = now_ns ? now_ns : event_loop_now_ns(session->loop);
      peer->deadline_ns =
          now_ns + (uint64_t)((session->meter ? peer->allowance.period_s : limit_s) * 1e9);
      peer->overdue = false;
    }
    if (!session->alarm.place || peer->deadline_ns < session->alarm_ns)
      set_alarm(session, peer->deadline_ns);
  }
}

/* How long the clock may stand still: for a bot that has had its first `T` and may still be
 * starting, or for a reply that it waits for. Otherwise 0. */
static double longest_stop_s(const Session *session) {
  double most_s = 0;
  for (int seat = 0; seat < session->seats; seat++) {
    uint64_t prompts = trial_prompts(session->trial, seat);
    if (session->pace.waits_for[seat] && trial_oks(session->trial, seat) < prompts)
      return REPLY_WAIT_LIMIT_S;
    if (session->peers[seat].start_s > most_s && prompts)
      most_s = session->peers[seat].start_s;
  }
  return most_s;
}

static void stop_waiting(Session *session) {
  for (int seat = 0; seat < session->seats; seat++) {
    session->peers[seat].start_s = 0;
    session->pace.waits_for[seat] &=
        trial_oks(session->trial, seat) >= trial_prompts(session->trial, seat);
  }
}

static void keep_time(Session *session) {
  double stop_s = longest_stop_s(session);
  if (stop_s > 0) {
    if (!session->stopped_ns)
      session->stopped_ns = event_loop_now_ns(session->loop);
    set_alarm(session, session->stopped_ns + (uint64_t)(stop_s * 1e9));
  } else if (session->stopped_ns) {
    session->origin_ns += event_loop_now_ns(session->loop) - session->stopped_ns;
    session->stopped_ns = 0;
    alarm_cancel(session->loop, &session->alarm);
  }
  if (!session->alarm.place)
    sleep_until(session, trial_next_step_ms(session->trial));
}

static void finish(Session *session) {
  alarm_cancel(session->loop, &session->total_look);
  alarm_cancel(session->loop, &session->alarm);
  Connection *connections[SEAT_LIMIT] = {0};
  for (int seat = 0; seat < session->seats; seat++)
    connection_attend(connections[seat] = session->peers[seat].connection, NULL, NULL);
  session->callback(session->context, session->trial, connections,
                    (int64_t)(session->worst_delay_ns / NS_PER_MS));
  for (int seat = 0; seat < SEAT_LIMIT; seat++)
    if (connections[seat])
      connection_finish(connections[seat]);
  free(session);
}

/* Between bots a leaving counts only when a reply is owed, so that no result depends on timing. A
 * person should not go on thinking about a game that is over. */
static void report_leaving_to_person(Session *session) {
  for (int seat = 0; seat < session->seats && session->seats == SEAT_LIMIT; seat++)
    if (!connection_has_deadlines(session->peers[1 - seat].connection) &&
        trial_has_left(session->trial, seat))
      trial_fault(session->trial, seat, FAULT_DISCONNECTED, "the bot disconnected");
}

/* Every event ends here. It may free the session. */
static void pump(Session *session) {
  report_leaving_to_person(session);
  while (send_output(session) && trial_is_held_up(session->trial))
    trial_receive(session->trial, 0, span_of(""));
  if (trial_ended(session->trial)) {
    finish(session);
  } else if (session->lockstep) {
    pace_input(session);
    watch_deadlines(session);
  } else {
    keep_time(session);
  }
}

static void add_advice(const Session *session, int seat, Text *out) {
  const Connection *connection = session->peers[seat].connection;
  if (connection_backlog(connection))
    text_add(out, "the bot is not reading");
  else if (connection_expected_line(connection))
    text_format(
        out,
        "each turn needs a line of %s on stdout; flush a buffer of your own, or raise --think-time",
        connection_expected_line(connection));
  else if (game_is_turn_based(trial_setup(session->trial)->map->game))
    text_add(out, "a move must end with \";\", and --think-time raises the limit");
  else if (trial_prompts(session->trial, seat) > 1)
    text_add(out, "each T needs an \"ok;\", and --think-time raises the limit");
  else
    text_add(out,
             "a bot that does not send \"ok;\" after each T needs --speed N instead of --lockstep");
}

static void time_out(Session *session, int seat, AllowanceState state) {
  bool unread = connection_backlog(session->peers[seat].connection) > 0;
  char reason[RUN_REASON_SIZE];
  Text advice = {0};
  add_advice(session, seat, &advice);
  if (state == ALLOWANCE_SLEPT)
    snprintf(reason, sizeof reason,
             "no reply after %g s of waiting, with a thinking limit of %g s: %s",
             sleep_limit_s(session, seat), think_s(session, seat), advice.data);
  else
    snprintf(reason, sizeof reason, "no reply within the thinking limit of %g s%s: %s",
             think_s(session, seat), state == ALLOWANCE_COMPUTED ? " of CPU time" : "",
             advice.data);
  text_free(&advice);
  if (connection_has_ended(session->peers[seat].connection) && !unread)
    trial_blame(session->trial, seat, FAULT_DISCONNECTED, "the bot disconnected");
  else
    trial_blame(session->trial, seat, unread ? FAULT_NOT_READING : FAULT_TOO_SLOW, reason);
}

static void check_deadlines(Session *session, uint64_t now_ns) {
  for (int seat = 0; seat < session->seats; seat++) {
    Peer *peer = &session->peers[seat];
    if (!trial_awaits(session->trial, seat) || now_ns < peer->deadline_ns ||
        peer->prompts_seen != trial_prompts(session->trial, seat) || !peer->deadline_ns)
      continue;
    if (peer->overdue) {
      /* The server may have stalled since it last read, so this has waited for one more poll. */
      time_out(session, seat, peer->spent);
    } else if (session->meter) {
      peer->spent = allowance_charge(&peer->allowance, session->meter(session->context, seat));
      peer->overdue = peer->spent != ALLOWANCE_LEFT;
      peer->deadline_ns = now_ns + (peer->overdue ? 0 : (uint64_t)(peer->allowance.period_s * 1e9));
    } else {
      peer->overdue = true;
      if (now_ns - peer->deadline_ns > session->worst_delay_ns)
        session->worst_delay_ns = now_ns - peer->deadline_ns;
    }
  }
  trial_receive(session->trial, 0, span_of(""));
}

static void make_due_steps(Session *session, uint64_t now_ns) {
  session->origin_ns -= session->hurry_ns;
  session->slip_ns -= session->hurry_ns;
  session->hurry_ns = 0;
  uint64_t late_ns = now_ns - session->alarm_ns;
  if (late_ns > session->worst_delay_ns)
    session->worst_delay_ns = late_ns;
  if (late_ns > SLIP_NS) {
    session->origin_ns += late_ns;
    session->slip_ns += late_ns;
  }
  trial_advance(session->trial, session->wake_ms);
}

static void on_alarm(void *context) {
  Session *session = context;
  if (session->lockstep)
    check_deadlines(session, event_loop_now_ns(session->loop));
  else if (session->stopped_ns)
    stop_waiting(session);
  else if (!trial_ended(session->trial))
    make_due_steps(session, event_loop_now_ns(session->loop));
  pump(session);
}

/* Input never makes the alarm's step: if that is overdue, the server is late, not the bot. */
static void move_clock_to_arrival(Session *session) {
  if (session->lockstep || session->stopped_ns)
    return;
  int64_t now_ms = clock_ms(session, event_loop_now_ns(session->loop));
  if (now_ms >= session->wake_ms)
    now_ms = session->wake_ms - 1;
  session->keeps_awake |= now_ms >= trial_next_step_ms(session->trial);
  trial_advance(session->trial, now_ms);
}

/* Waking for every step is most of a crowd's cost. But asleep, the server would not notice its own
 * stall, and would charge it to the bot's next command; so it sleeps only once it has each reply.
 */
static void skip_quiet_steps(Session *session) {
  if (session->keeps_awake || session->stopped_ns || trial_ended(session->trial))
    return;
  for (int seat = 0; seat < session->seats; seat++)
    if (session->peers[seat].prompts_seen != trial_prompts(session->trial, seat))
      return;
  int64_t quiet_ms = trial_quiet_until_ms(session->trial);
  if (quiet_ms > session->wake_ms)
    sleep_until(session, quiet_ms);
}

static void on_bytes(void *context, Span bytes) {
  Peer *peer = context;
  move_clock_to_arrival(peer->session);
  peer->start_s = 0;
  trial_receive(peer->session->trial, peer->seat, bytes);
  if (!peer->session->lockstep) {
    peer->prompts_seen = trial_prompts(peer->session->trial, peer->seat);
    skip_quiet_steps(peer->session);
  }
  pump(peer->session);
}

static void on_end(void *context) {
  Peer *peer = context;
  move_clock_to_arrival(peer->session);
  trial_hang_up(peer->session->trial, peer->seat);
  pump(peer->session);
}

static void on_drained(void *context) {
  pump(((Peer *)context)->session);
}

Session *session_start(EventLoop *loop, Trial *trial, Connection *const *connections, Pace pace,
                       SessionCallback *callback, void *context) {
  static const ConnectionHandlers handlers = {on_bytes, on_end, on_drained};
  Session *session = NEW(Session, 1);
  *session = (Session){.loop = loop,
                       .trial = trial,
                       .alarm = {.ring = on_alarm, .context = session},
                       .pace = pace,
                       .lockstep = trial_setup(trial)->lockstep,
                       .seats = trial_setup(trial)->map->facts.seats,
                       .callback = callback,
                       .context = context};
  trial_start(trial);
  if (!session->lockstep)
    trial_advance(trial, 0);
  for (int seat = 0; seat < session->seats; seat++) {
    Connection *connection = connections[seat];
    session->peers[seat] = (Peer){.session = session,
                                  .connection = connection,
                                  .seat = seat,
                                  .start_s = connection_start_allowance_s(connection)};
    connection_attend(connection, &handlers, &session->peers[seat]);
    trial_receive(trial, seat, text_span(connection_held(connection)));
    text_free(connection_held(connection));
    if (connection_has_ended(connection))
      trial_hang_up(trial, seat);
  }
  session->origin_ns = event_loop_now_ns(session->loop);
  set_alarm(session, session->origin_ns);
  return session;
}

static void charge_total(Session *session, Peer *peer) {
  peer->look.busy |= !trial_awaits(session->trial, peer->seat) ||
                     peer->look_prompts != trial_prompts(session->trial, peer->seat);
  if (allowance_charge(&peer->total, peer->look) == ALLOWANCE_LEFT)
    return;
  char reason[RUN_REASON_SIZE];
  snprintf(reason, sizeof reason, "its replies took more than %g s in all",
           session->pace.total_think_s);
  trial_blame(session->trial, peer->seat, FAULT_TOO_SLOW, reason);
}

/* A bot that sleeps through most of each reply's time would otherwise keep its worker for hours.
 * One that is seen asleep may have just replied, so it is charged only after one more poll. */
static void on_total_look(void *context) {
  Session *session = context;
  bool has_looked = false;
  for (Peer *peer = session->peers; peer < session->peers + session->seats; peer++) {
    if (session->charges_next && peer->look_prompts)
      charge_total(session, peer);
    bool looks = !session->charges_next && trial_awaits(session->trial, peer->seat);
    peer->look_prompts = looks ? trial_prompts(session->trial, peer->seat) : 0;
    if (looks)
      peer->look = session->meter(session->context, peer->seat);
    has_looked |= looks;
  }
  session->charges_next = has_looked;
  alarm_set_after(session->loop, &session->total_look,
                  has_looked ? 0 : session->peers[0].total.period_s);
  trial_forfeit(session->trial);
  pump(session);
}

void session_meter_bots(Session *session, ActivityMeter *meter) {
  session->meter = meter;
  double limit_s = session->pace.total_think_s;
  if (limit_s <= 0 || !session->lockstep)
    return;
  for (int seat = 0; seat < session->seats; seat++)
    session->peers[seat].total = allowance_begin(limit_s, limit_s);
  session->total_look = (Alarm){.ring = on_total_look, .context = session};
  alarm_set_after(session->loop, &session->total_look, session->peers[0].total.period_s);
}

void session_abort(Session *session) {
  alarm_cancel(session->loop, &session->total_look);
  alarm_cancel(session->loop, &session->alarm);
  for (int seat = 0; seat < session->seats; seat++)
    connection_close(session->peers[seat].connection);
  free(session);
}
