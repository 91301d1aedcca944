#include "server/contest/running_job.h"

#include "common/base/alloc.h"
#include "server/net/listener.h"
#include "server/process/bot_launch.h"

/* For a bot to exit by itself after its trial, and so show its last words and its status. */
static const double exit_grace_s = 1;

enum { PULSE_MS = 50 };
/* Off the clock, only a stall that is this many times the allowed delay can have caused a fault. */
enum { LONG_STALL_FACTOR = 10 };

typedef struct Entrant {
  Fixture *fixture;
  Listener *listener; /* until it connects or fails to */
  BotProcess *process;
  bool connected;
  BotExit exit;
} Entrant;

typedef enum Stage { STARTING, PLAYING, CLEARING_UP } Stage;

struct Fixture {
  EventLoop *loop;
  Job job;
  const RunnerOptions *options;
  const FixtureHooks *hooks;
  void *context;
  Stage stage;
  bool abandoned;
  Alarm start_deadline, review, pulse;
  uint64_t pulse_due_ns;
  bool start_overdue;
  int seats;
  Entrant entrants[SEAT_LIMIT];
  Connection *connections[SEAT_LIMIT]; /* until the session takes them */
  Trial *trial;
  Session *session;
  int64_t worst_delay_ms; /* behind the trial's clock, or past a deadline */
  int64_t worst_stall_ms; /* at any time */
};

static void stop_listening(Entrant *entrant) {
  listener_close(entrant->listener);
  entrant->listener = NULL;
}

/* Every change is looked at from here, once the loop has read what else has arrived. */
static void schedule_review(Fixture *fixture) {
  alarm_set(fixture->loop, &fixture->review, 0);
}

static void note_stall(Fixture *fixture) {
  int64_t late_ms = (int64_t)(uv_hrtime() - fixture->pulse_due_ns) / NS_PER_MS;
  if (fixture->pulse_due_ns && late_ms > fixture->worst_stall_ms)
    fixture->worst_stall_ms = late_ms;
}

/* A bot may give up on a stalled server, and so end the trial before any step is found late. */
static void take_pulse(void *context) {
  Fixture *fixture = context;
  note_stall(fixture);
  fixture->pulse_due_ns = uv_hrtime() + PULSE_MS * (uint64_t)NS_PER_MS;
  alarm_set(fixture->loop, &fixture->pulse, fixture->pulse_due_ns);
}

static void clear_up(Fixture *fixture) {
  note_stall(fixture);
  alarm_cancel(fixture->loop, &fixture->pulse);
  fixture->stage = CLEARING_UP;
  alarm_cancel(fixture->loop, &fixture->start_deadline);
  for (int seat = 0; seat < fixture->seats; seat++) {
    Entrant *entrant = &fixture->entrants[seat];
    bool may_exit = !fixture->abandoned && entrant->connected;
    stop_listening(entrant);
    if (fixture->connections[seat])
      connection_close(fixture->connections[seat]);
    fixture->connections[seat] = NULL;
    if (entrant->process && !(may_exit && fixture->options->pace.no_deadlines))
      bot_process_stop(entrant->process, may_exit ? exit_grace_s : 0);
  }
  schedule_review(fixture);
}

static void on_trial_end(void *context, Trial *trial, int64_t worst_delay_ms) {
  (void)trial;
  Fixture *fixture = context;
  fixture->session = NULL;
  fixture->worst_delay_ms = worst_delay_ms;
  clear_up(fixture);
}

static void begin_trial(Fixture *fixture) {
  alarm_cancel(fixture->loop, &fixture->start_deadline);
  fixture->trial = trial_create(&fixture->job.setup);
  fixture->hooks->on_start(fixture->context, &fixture->job, fixture->trial);
  for (int seat = 0; seat < fixture->seats; seat++) {
    if (!fixture->entrants[seat].connected) {
      const char *refusal = fixture->job.bots[seat]->refusal;
      trial_start(fixture->trial);
      trial_fault(fixture->trial, seat, refusal ? FAULT_NOT_INSTALLED : FAULT_NO_START,
                  refusal ? refusal : "the bot never connected");
      clear_up(fixture);
      return;
    }
  }
  fixture->stage = PLAYING;
  if (fixture->options->replays)
    take_pulse(fixture);
  fixture->worst_stall_ms = 0;
  fixture->session = session_start(fixture->loop, fixture->trial, fixture->connections,
                                   fixture->options->pace, on_trial_end, fixture);
  memset((void *)fixture->connections, 0, sizeof fixture->connections);
}

/* The referee saw only a silent or closed socket; the process tells why. */
static void explain_fault(const Fixture *fixture, const Entrant *entrant, RunResult *run) {
  bool vanished = !strcmp(run->outcome, FAULT_DISCONNECTED) || !entrant->connected;
  Text ending = {0};
  bot_exit_describe(&entrant->exit, &ending);
  const char *refusal = fixture->job.bots[entrant - fixture->entrants]->refusal;
  if (!entrant->connected)
    run->outcome = refusal ? FAULT_NOT_INSTALLED : FAULT_NO_START;
  if (refusal) {
    snprintf(run->reason, sizeof run->reason, "%s", refusal);
  } else if (entrant->exit.report.limit[0]) {
    run->outcome = FAULT_LIMIT;
    snprintf(run->reason, sizeof run->reason, "the bot %s", text_string(&ending));
  } else if (vanished && ending.length) {
    snprintf(run->reason, sizeof run->reason, "the bot %s: it %s",
             entrant->connected ? "disconnected" : "never connected", ending.data);
  } else if (!entrant->connected) {
    snprintf(run->reason, sizeof run->reason,
             "the bot did not connect within %g s; --start-time raises that limit",
             fixture->options->start_s);
  }
  text_free(&ending);
}

static SeatResult seat_result(const Fixture *fixture, int seat) {
  const Entrant *entrant = &fixture->entrants[seat];
  /* Where no bot started, none wins: each loses as the first did. */
  bool all_absent = !entrant->connected && !fixture->entrants[0].connected;
  const SeatResult *refereed = trial_result(fixture->trial, all_absent ? 0 : seat);
  size_t runs = (size_t)fixture->job.setup.map->facts.runs;
  SeatResult result = {
      .runs = NEW(RunResult, runs), .score = refereed->score, .cpu_s = entrant->exit.report.cpu_s};
  memcpy(result.runs, refereed->runs, runs * sizeof(RunResult));
  if (refereed->fault) {
    size_t first = (size_t)(refereed->fault - refereed->runs);
    result.fault = &result.runs[first];
    for (size_t run = first; run < runs; run++)
      explain_fault(fixture, entrant, &result.runs[run]);
  }
  return result;
}

/* In lockstep a delay changes nothing, unless it caused a fault. */
static bool was_delayed(const Fixture *fixture, const JobResult *result) {
  bool faulty = false;
  bool signalled = false;
  for (int seat = 0; seat < fixture->seats; seat++) {
    faulty |= result->seats[seat].fault != NULL;
    signalled |= fixture->entrants[seat].exit.report.signalled;
  }
  int64_t limit_ms = fixture->options->max_delay_ms;
  bool on_clock = !fixture->job.setup.lockstep && fixture->entrants[0].connected;
  int64_t stall_limit_ms = on_clock ? limit_ms : LONG_STALL_FACTOR * limit_ms;
  bool late = fixture->worst_delay_ms > limit_ms || fixture->worst_stall_ms > stall_limit_ms;
  return fixture->options->replays && (faulty ? late || signalled : late && on_clock);
}

static void end(Fixture *fixture) {
  JobResult result = {.job = &fixture->job};
  for (int seat = 0; seat < fixture->seats && !fixture->abandoned; seat++) {
    result.seats[seat] = seat_result(fixture, seat);
    result.logs[seat] = text_span(&fixture->entrants[seat].exit.log);
  }
  result.delayed = was_delayed(fixture, &result);
  trial_free(fixture->trial);
  fixture->hooks->on_end(fixture->context, fixture->abandoned ? NULL : &result);
  for (int seat = 0; seat < SEAT_LIMIT; seat++) {
    free(result.seats[seat].runs);
    text_free(&fixture->entrants[seat].exit.log);
  }
  free(fixture);
}

static void review(void *context) {
  Fixture *fixture = context;
  bool expecting = false;
  bool running = false;
  for (int seat = 0; seat < fixture->seats; seat++) {
    Entrant *entrant = &fixture->entrants[seat];
    if (!entrant->process)
      stop_listening(entrant);
    expecting |= entrant->listener != NULL;
    running |= entrant->process != NULL;
  }
  if (fixture->stage == STARTING && !expecting)
    begin_trial(fixture);
  else if (fixture->stage == CLEARING_UP && !running)
    end(fixture);
}

static void on_start_deadline(void *context) {
  Fixture *fixture = context;
  /* The server may have stalled since it last looked, so the verdict waits for one more poll. */
  if (!fixture->start_overdue) {
    fixture->start_overdue = true;
    alarm_set(fixture->loop, &fixture->start_deadline, 0);
    return;
  }
  for (int seat = 0; seat < fixture->seats; seat++)
    stop_listening(&fixture->entrants[seat]);
  schedule_review(fixture);
}

static void on_connection(void *context, Connection *connection) {
  Entrant *entrant = context;
  entrant->connected = true;
  entrant->fixture->connections[entrant - entrant->fixture->entrants] = connection;
  stop_listening(entrant);
  schedule_review(entrant->fixture);
}

static void on_process_exit(void *context, BotExit exit) {
  Entrant *entrant = context;
  entrant->process = NULL;
  entrant->exit = exit;
  schedule_review(entrant->fixture);
}

static bool launch_entrant(Fixture *fixture, int seat, Error *error) {
  Entrant *entrant = &fixture->entrants[seat];
  const Bot *bot = fixture->job.bots[seat];
  if (bot->refusal)
    return true;
  char *socket_file = bot->sandbox.count ? bot_launch_socket_file() : NULL;
  entrant->listener =
      socket_file ? listener_open_path(fixture->loop, socket_file, on_connection, entrant, error)
                  : listener_open(fixture->loop, BOT_HOST, 0, on_connection, entrant, error);
  if (entrant->listener) {
    BotAddress address = {listener_port(entrant->listener), socket_file};
    entrant->process =
        bot_launch(fixture->loop, bot, fixture->options, address, on_process_exit, entrant, error);
  }
  free(socket_file);
  return entrant->process != NULL;
}

Fixture *fixture_create(EventLoop *loop, const Job *job, const RunnerOptions *options,
                        const FixtureHooks *hooks, void *context) {
  Fixture *fixture = NEW(Fixture, 1);
  *fixture = (Fixture){.loop = loop,
                       .job = *job,
                       .options = options,
                       .hooks = hooks,
                       .context = context,
                       .start_deadline = {.ring = on_start_deadline, .context = fixture},
                       .pulse = {.ring = take_pulse, .context = fixture},
                       .review = {.ring = review, .context = fixture},
                       .seats = job->setup.map->facts.seats};
  for (int seat = 0; seat < fixture->seats; seat++) {
    fixture->entrants[seat].fixture = fixture;
    fixture->job.setup.labels[seat] = job->bots[seat]->label;
  }
  return fixture;
}

bool fixture_launch(Fixture *fixture, Error *error) {
  for (int seat = 0; seat < fixture->seats; seat++)
    if (!launch_entrant(fixture, seat, error))
      return false;
  if (fixture->options->replays)
    take_pulse(fixture);
  if (!fixture->options->pace.no_deadlines)
    alarm_set_after(fixture->loop, &fixture->start_deadline, fixture->options->start_s);
  /* An entry that was refused has no process to make news. */
  schedule_review(fixture);
  return true;
}

void fixture_abandon(Fixture *fixture) {
  fixture->abandoned = true;
  if (fixture->session)
    session_abort(fixture->session);
  fixture->session = NULL;
  clear_up(fixture);
}
