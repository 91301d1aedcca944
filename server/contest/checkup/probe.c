#include "server/contest/checkup/probe.h"

#include "common/base/alloc.h"

#include <inttypes.h>

/* Pieces go out a beat apart, so that each is read alone. The first few wait longer, for a bot
 * that is still warming up. In real time, joined messages pile up for some beats first. */
enum { BEAT_MS = 5, OPENING_PIECES = 4, OPENING_GAP_MS = 100, PILE_BEATS = 60 };

/* For a crash or a surplus reply to show, and for a bot to exit. */
static const double settle_s = 0.25, exit_grace_s = 2;

typedef struct Probe Probe;

typedef struct ProbeSeat {
  Probe *probe;

  Connection *connection;
  RunningBot *process;
  ProbeStream stream;
  double delivered_s; /* when it was last sent something */
} ProbeSeat;

struct Probe {
  EventLoop *loop;
  ProbePlan plan;
  Trial *trial;
  int seats;
  ProbeSeat probe_seats[SEAT_LIMIT];
  Alarm beat;
  uint64_t origin_ns;
  double next_piece_s, spent_s;
  int64_t clock_ms, beats, pieces, replies;
  bool started, over;
  const ProbeSeat *culprit;
};

static double now_s(const Probe *probe) {
  return (double)(uv_hrtime() - probe->origin_ns) / 1e9;
}

static void free_if_done(Probe *probe) {
  for (int seat = 0; seat < probe->seats; seat++)
    if (probe->probe_seats[seat].process || !probe->over)
      return;
  for (int seat = 0; seat < probe->seats; seat++) {
    if (probe->probe_seats[seat].connection)
      connection_close(probe->probe_seats[seat].connection);
    text_free(&probe->probe_seats[seat].stream.unfinished);
  }
  trial_free(probe->trial);
  free(probe);
}

/* It may free the probe. */
static void conclude(Probe *probe) {
  probe->over = true;
  bool trial_over = probe->plan.conditions.whole_trial && !probe->culprit;
  for (int seat = 0; seat < probe->seats; seat++) {
    ProbeSeat *probe_seat = &probe->probe_seats[seat];
    bool leaving =
        probe_seat->connection && (trial_over || connection_has_ended(probe_seat->connection));
    if (leaving)
      connection_shut_down(probe_seat->connection);
    if (probe_seat->process)
      bot_stop(probe_seat->process, leaving ? exit_grace_s : 0);
  }
  free_if_done(probe);
}

static bool check_start(ProbeSeat *probe_seat, Error *problem) {
  const Probe *probe = probe_seat->probe;
  if (!probe_seat->process)
    return FAIL(problem, "it never connected");
  return now_s(probe) < probe->plan.options->launch.start_s ||
         FAIL(problem, "it did not connect within %g s", probe->plan.options->launch.start_s);
}

static bool check_silence(const ProbeSeat *probe_seat, Error *problem) {
  const ProbeStream *stream = &probe_seat->stream;
  double think_s = probe_seat->probe->plan.options->pace.think_s;
  Span unfinished = span_trim(text_span(&stream->unfinished));
  if (now_s(probe_seat->probe) - probe_seat->delivered_s < think_s)
    return true;
  if (unfinished.length)
    return FAIL(problem, "it sent %s, and no \";\" to end it", span_quote(unfinished).text);
  if (probe_stream_is_owed(stream))
    return FAIL(problem, "it did not answer %s within %g s", stream->last_message.text, think_s);
  return FAIL(problem, "it sent no command%s", stream->commands ? " in its last run" : "");
}

/* Outside lockstep a bot need not answer each prompt, but one that never speaks is not playing. */
static bool is_expected_to_speak(const ProbeSeat *probe_seat) {
  const ProbeStream *stream = &probe_seat->stream;
  const ProbePlan *plan = &probe_seat->probe->plan;
  bool is_mute = !stream->commands && !stream->oks;
  bool sat_out = plan->conditions.each_run_starts && stream->commands && !stream->run_commands;
  return probe_stream_is_owed(stream) || (probe_stream_is_spent(stream) && (is_mute || sat_out));
}

static bool check_play(ProbeSeat *probe_seat, Error *problem) {
  const Probe *probe = probe_seat->probe;
  const ProbeStream *stream = &probe_seat->stream;
  const RunResult *runs = trial_result(probe->trial, stream->seat)->runs;
  for (int run = 0; run <= trial_now(probe->trial).run; run++)
    if (runs[run].reason[0])
      return FAIL(problem, "%s", runs[run].reason);
  if (probe->plan.setup.lockstep && !game_is_turn_based(probe->plan.setup.map->game) &&
      stream->oks > stream->prompts)
    return FAIL(problem, "it sent \"ok;\" %" PRIu64 " times for %" PRIu64 " prompts", stream->oks,
                stream->prompts);
  bool may_leave = probe->plan.conditions.whole_trial && probe_stream_is_spent(stream);
  if (connection_has_ended(probe_seat->connection) && !may_leave)
    return FAIL(problem, "it disconnected after %s",
                stream->last_kind ? stream->last_message.text : "less than one message");
  return !is_expected_to_speak(probe_seat) || check_silence(probe_seat, problem);
}

static bool all_are_well(Probe *probe) {
  Error *problem = &probe->plan.findings->problem;
  for (int seat = 0; seat < probe->seats && !probe->culprit; seat++) {
    ProbeSeat *probe_seat = &probe->probe_seats[seat];
    if (!(probe_seat->connection ? check_play(probe_seat, problem)
                                 : check_start(probe_seat, problem)))
      probe->culprit = probe_seat;
  }
  return !probe->culprit;
}

static void deliver(Probe *probe) {
  const ProbePlan *plan = &probe->plan;
  bool piling = !plan->setup.lockstep && plan->conditions.delivery == DELIVER_JOINED &&
                ++probe->beats % PILE_BEATS;
  Text piece = {0};
  for (int seat = 0; seat < probe->seats && !piling; seat++) {
    ProbeSeat *probe_seat = &probe->probe_seats[seat];
    text_truncate(&piece, 0);
    probe_stream_deliver(&probe_seat->stream, &piece);
    if (!piece.length)
      continue;
    connection_write(probe_seat->connection, text_span(&piece));
    probe_seat->delivered_s = now_s(probe);
    if (++probe->pieces < OPENING_PIECES * probe->seats)
      probe->next_piece_s = now_s(probe) + OPENING_GAP_MS / 1000.0;
  }
  text_free(&piece);
}

static void move_clock(Probe *probe) {
  const ProbeStream *stream = &probe->probe_seats[0].stream;
  bool is_joined = probe->plan.conditions.delivery == DELIVER_JOINED;
  if (!probe_stream_is_spent(stream) && (is_joined || !trial_output(probe->trial, 0)->length))
    trial_advance(probe->trial, probe->clock_ms += BEAT_MS);
}

static bool has_settled(Probe *probe) {
  bool spent = false;
  bool waiting = false;
  for (int seat = 0; seat < probe->seats; seat++) {
    const ProbeSeat *probe_seat = &probe->probe_seats[seat];
    bool has_more =
        trial_output(probe->trial, seat)->length && !probe_stream_is_spent(&probe_seat->stream);
    spent |= probe_stream_is_spent(&probe_seat->stream);
    waiting |= has_more || is_expected_to_speak(probe_seat);
  }
  if (!spent || waiting)
    probe->spent_s = now_s(probe);
  return now_s(probe) - probe->spent_s > settle_s;
}

static void on_beat(void *context) {
  Probe *probe = context;
  if (!all_are_well(probe) || (probe->started && has_settled(probe))) {
    conclude(probe);
    return;
  }
  if (probe->started && now_s(probe) >= probe->next_piece_s) {
    if (!probe->plan.setup.lockstep)
      move_clock(probe);
    deliver(probe);
  }
  alarm_set_after(probe->loop, &probe->beat, BEAT_MS / 1000.0);
}

static void time_reply(ProbeSeat *probe_seat) {
  Probe *probe = probe_seat->probe;
  Findings *findings = probe->plan.findings;
  double reply_s = now_s(probe) - probe_seat->delivered_s;
  if (probe_seat->stream.prompts == 1) {
    findings->tick_s = (double)trial_now(probe->trial).time_ms / 1000;
    return;
  }
  findings->mean_reply_s += (reply_s - findings->mean_reply_s) / (double)++probe->replies;
}

static void on_bytes(void *context, Span bytes) {
  ProbeSeat *probe_seat = context;
  if (probe_seat->probe->over)
    return;
  bool was_owed = probe_stream_is_owed(&probe_seat->stream);
  probe_stream_receive(&probe_seat->stream, bytes);
  if (was_owed && !probe_stream_is_owed(&probe_seat->stream))
    time_reply(probe_seat);
}

/* The next beat sees it. */
static void on_end(void *context) {
  (void)context;
}

static void on_connection(void *context, Connection *connection) {
  static const ConnectionHandlers handlers = {.on_bytes = on_bytes, .on_end = on_end};
  ProbeSeat *probe_seat = context;
  Probe *probe = probe_seat->probe;

  probe_seat->connection = connection;
  connection_attend(connection, &handlers, probe_seat);
  probe->started = true;
  for (int seat = 0; seat < probe->seats; seat++)
    probe->started &= probe->probe_seats[seat].connection != NULL;
  probe->plan.findings->connected = probe->started;
  probe->plan.findings->start_s = probe->spent_s = now_s(probe);
  probe->next_piece_s = now_s(probe) + probe->plan.conditions.silence_s;
}

static void on_process_exit(void *context, BotExit exit) {
  ProbeSeat *probe_seat = context;
  Probe *probe = probe_seat->probe;
  Findings *findings = probe->plan.findings;
  probe_seat->process = NULL;
  Text ending = {0};
  if (exit.report.status || !probe_seat->connection || exit.report.limit[0])
    bot_exit_describe(&exit, &ending);
  if (ending.length)
    error_set(&findings->ending, "it %s", ending.data);
  else if (exit.report.stopped && probe->plan.conditions.whole_trial && !probe->culprit)
    error_set(&findings->ending, "it was still running %g s after its trial", exit_grace_s);
  text_free(&ending);
  if (!findings->log.length)
    text_add_span(&findings->log, text_span(&exit.log));
  text_free(&exit.log);
  free_if_done(probe);
}

static bool launch(ProbeSeat *probe_seat, Error *error) {
  static const LaunchHooks hooks = {on_connection, on_process_exit};
  const Probe *probe = probe_seat->probe;
  LaunchOptions options = job_launch_options(probe->plan.options, probe->plan.setup.map);
  options.host = probe->plan.conditions.host;
  probe_seat->process =
      bot_launch(probe->loop, probe->plan.bot, &options, &hooks, probe_seat, error);
  return probe_seat->process != NULL;
}

bool probe_start(EventLoop *loop, const ProbePlan *plan, Error *error) {
  Probe *probe = NEW(Probe, 1);
  *probe = (Probe){.loop = loop,
                   .plan = *plan,
                   .trial = trial_create(&plan->setup),
                   .seats = plan->setup.map->facts.seats,
                   .beat = {.ring = on_beat, .context = probe},
                   .origin_ns = uv_hrtime()};
  trial_start(probe->trial);
  bool ok = true;
  for (int seat = 0; ok && seat < probe->seats; seat++) {
    const Conditions *conditions = &plan->conditions;
    probe->probe_seats[seat] = (ProbeSeat){.probe = probe,
                                           .stream = {.trial = probe->trial,
                                                      .seat = seat,
                                                      .delivery = conditions->delivery,
                                                      .first_turns_only = !conditions->whole_trial,
                                                      .override = conditions->override}};
    ok = launch(&probe->probe_seats[seat], error);
  }
  if (ok)
    alarm_set(loop, &probe->beat, 0);
  else
    conclude(probe);
  return ok;
}
