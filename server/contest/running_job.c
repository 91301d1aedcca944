#include "server/contest/running_job.h"

#include "common/base/alloc.h"

/* For a bot to exit by itself after its trial, and so show its last words and its status. */
static const double exit_grace_s = 1;

enum { PULSE_MS = 50 };
/* Off the clock, only a stall that is this many times the allowed delay can have caused a fault. */
enum { LONG_STALL_FACTOR = 10 };

typedef struct Player {
  RunningJob *running;
  RunningBot *process; /* NULL once it has exited, or if the bot came with a connection */
  bool connected;
  Allowance start;
  int late_looks; /* since that ran out */
  BotExit exit;
} Player;

typedef enum Stage { STARTING, PLAYING, CLEARING_UP } Stage;

struct RunningJob {
  EventLoop *loop;
  Job job;
  const JobOptions *options;
  const RunningJobHooks *hooks;
  void *context;
  Stage stage;
  bool abandoned;
  Alarm start_look, review, pulse;
  uint64_t pulse_due_ns;

  int seats;
  Player players[SEAT_LIMIT];
  Connection *connections[SEAT_LIMIT]; /* until the session takes them */
  Trial *trial;
  Session *session;
  int64_t worst_delay_ms; /* behind the trial's clock, or past a deadline */
  int64_t worst_stall_ms; /* at any time */
};

/* Every change is looked at from here, once the loop has read what else has arrived. */
static void schedule_review(RunningJob *running) {
  alarm_set(running->loop, &running->review, 0);
}

static void note_stall(RunningJob *running) {
  int64_t late_ms = (int64_t)(event_loop_now_ns(running->loop) - running->pulse_due_ns) / NS_PER_MS;
  if (running->pulse_due_ns && late_ms > running->worst_stall_ms)
    running->worst_stall_ms = late_ms;
}

/* A bot may give up on a stalled server, and so end the trial before any step is found late. */
static void take_pulse(void *context) {
  RunningJob *running = context;
  note_stall(running);
  running->pulse_due_ns = event_loop_now_ns(running->loop) + PULSE_MS * (uint64_t)NS_PER_MS;
  alarm_set(running->loop, &running->pulse, running->pulse_due_ns);
}

static void clear_up(RunningJob *running) {
  note_stall(running);
  alarm_cancel(running->loop, &running->pulse);
  running->stage = CLEARING_UP;
  alarm_cancel(running->loop, &running->start_look);
  for (int seat = 0; seat < running->seats; seat++) {
    Player *player = &running->players[seat];
    bool may_exit = !running->abandoned && player->connected;
    if (running->connections[seat])
      connection_close(running->connections[seat]);
    running->connections[seat] = NULL;
    if (player->process)
      bot_stop(player->process, !may_exit                             ? 0
                                : running->options->pace.no_deadlines ? INFINITY
                                                                      : exit_grace_s);
  }
  schedule_review(running);
}

static void on_trial_end(void *context, Trial *trial, Connection **connections,
                         int64_t worst_delay_ms) {
  (void)trial;
  RunningJob *running = context;
  running->session = NULL;
  running->worst_delay_ms = worst_delay_ms;
  for (int seat = 0; seat < running->seats; seat++) {
    if (!running->job.bots[seat]) {
      running->job.connections[seat] = connections[seat];
      connections[seat] = NULL;
    }
  }
  clear_up(running);
}

static Activity look_at_bot(void *context, int seat) {
  RunningBot *process = ((RunningJob *)context)->players[seat].process;
  return process ? bot_activity(process) : (Activity){0};
}

static void forfeit_absentees(RunningJob *running) {
  trial_start(running->trial);
  for (int seat = 0; seat < running->seats; seat++) {
    const char *refusal = running->job.bots[seat] ? running->job.bots[seat]->refusal : NULL;
    if (!running->players[seat].connected)
      trial_blame(running->trial, seat, refusal ? FAULT_NOT_INSTALLED : FAULT_NO_START,
                  refusal ? refusal : "the bot never connected");
  }
  trial_forfeit(running->trial);
  clear_up(running);
}

static void begin_trial(RunningJob *running) {
  alarm_cancel(running->loop, &running->start_look);
  running->trial = trial_create(&running->job.setup);
  running->hooks->on_start(running->context, running->trial);
  if (!running->players[0].connected || !running->players[running->seats - 1].connected) {
    forfeit_absentees(running);
    return;
  }
  running->stage = PLAYING;
  if (running->options->replays)
    take_pulse(running);
  running->worst_stall_ms = 0;
  Pace pace = running->options->pace;
  for (int seat = 0; seat < running->seats; seat++)
    pace.waits_for[seat] = running->job.bots[seat] && running->job.bots[seat]->is_script;
  running->session = session_start(running->loop, running->trial, running->connections, pace,
                                   on_trial_end, running);
  if (running->job.bots[0])
    session_meter_bots(running->session, look_at_bot);
  memset((void *)running->connections, 0, sizeof running->connections);
}

/* The referee saw only a silent or closed socket; the process tells why. */
static void explain_fault(const RunningJob *running, const Player *player, RunResult *run) {
  if (!running->job.bots[player - running->players])
    return;
  bool vanished = !strcmp(run->outcome, FAULT_DISCONNECTED) || !player->connected;
  Text ending = {0};
  bot_exit_describe(&player->exit, &ending);
  const char *refusal = running->job.bots[player - running->players]->refusal;
  bool started = player->connected && !(vanished && player->exit.silent);
  if (!started)
    run->outcome = refusal ? FAULT_NOT_INSTALLED : FAULT_NO_START;
  if (refusal) {
    snprintf(run->reason, sizeof run->reason, "%s", refusal);
  } else if (player->exit.report.limit[0]) {
    run->outcome = FAULT_LIMIT;
    snprintf(run->reason, sizeof run->reason, "the bot %s", text_string(&ending));
  } else if (vanished && ending.length) {
    snprintf(run->reason, sizeof run->reason, "the bot %s: it %s",
             started ? "disconnected" : "never connected", ending.data);
  } else if (!player->connected) {
    snprintf(run->reason, sizeof run->reason,
             "the bot did not connect within %g s; --start-time raises that limit",
             running->options->launch.start_s);
  }
  text_free(&ending);
}

static SeatResult seat_result(const RunningJob *running, int seat) {
  const Player *player = &running->players[seat];

  const SeatResult *refereed = trial_result(running->trial, seat);
  size_t runs = (size_t)running->job.setup.map->facts.runs;
  SeatResult result = {.runs = NEW(RunResult, runs),
                       .score = refereed->score,
                       .cpu_s = running->job.bots[seat] ? player->exit.report.cpu_s : -1};
  memcpy(result.runs, refereed->runs, runs * sizeof(RunResult));
  if (refereed->fault) {
    size_t first = (size_t)(refereed->fault - refereed->runs);
    result.fault = &result.runs[first];
    for (size_t run = first; run < runs; run++)
      explain_fault(running, player, &result.runs[run]);
  }
  return result;
}

/* In lockstep a delay changes nothing, unless it caused a fault. */
static bool was_delayed(const RunningJob *running, const JobResult *result) {
  /* A connection that the arena lost on its way here is no more the bot's fault than a delay. */
  for (int seat = 0; seat < running->seats; seat++)
    if (!running->job.bots[seat] && !running->players[seat].connected)
      return true;
  bool faulty = job_result_is_faulty(result);
  bool signalled =
      running->players[0].exit.report.signalled || running->players[1].exit.report.signalled;
  int64_t limit_ms = running->options->max_delay_ms;
  bool on_clock = !running->job.setup.lockstep && running->players[0].connected;
  int64_t stall_limit_ms = on_clock ? limit_ms : LONG_STALL_FACTOR * limit_ms;
  bool late = running->worst_delay_ms > limit_ms || running->worst_stall_ms > stall_limit_ms;
  return running->options->replays && (faulty ? late || signalled : late && on_clock);
}

static void end(RunningJob *running) {
  JobResult result = {.job = running->job};
  for (int seat = 0; seat < running->seats && !running->abandoned; seat++) {
    result.seats[seat] = seat_result(running, seat);
    const BotExit *exit = &running->players[seat].exit;
    result.logs[seat] = text_span(&exit->log);
    result.remarks[seat] = exit->remark[0] ? exit->remark : NULL;
  }
  result.delayed = was_delayed(running, &result);
  trial_free(running->trial);
  running->hooks->on_end(running->context, running->abandoned ? NULL : &result);
  for (int seat = 0; seat < SEAT_LIMIT; seat++) {
    if (running->abandoned && running->job.connections[seat])
      connection_close(running->job.connections[seat]);
    free(result.seats[seat].runs);
    text_free(&running->players[seat].exit.log);
  }
  alarm_cancel(running->loop, &running->review);
  free(running);
}

static void review(void *context) {
  RunningJob *running = context;
  bool expecting = false;
  bool alive = false;
  for (const Player *player = running->players; player < running->players + SEAT_LIMIT; player++) {
    expecting |= player->process && !player->connected && player->late_looks < 2;
    alive |= player->process != NULL;
  }
  if (running->stage == STARTING && !expecting)
    begin_trial(running);
  else if (running->stage == CLEARING_UP && !alive)
    end(running);
}

/* The server may have stalled since it last read, so the verdict waits for a second look. */
static void on_start_look(void *context) {
  RunningJob *running = context;
  for (int seat = 0; seat < running->seats; seat++) {
    Player *player = &running->players[seat];
    if (!player->connected)
      player->late_looks +=
          allowance_charge(&player->start, look_at_bot(running, seat)) != ALLOWANCE_LEFT;
  }
  alarm_set_after(running->loop, &running->start_look, running->players[0].start.period_s);
  schedule_review(running);
}

static void on_connection(void *context, Connection *connection) {
  Player *player = context;
  player->connected = true;
  player->running->connections[player - player->running->players] = connection;
  schedule_review(player->running);
}

static void on_process_exit(void *context, BotExit exit) {
  Player *player = context;
  player->process = NULL;
  player->exit = exit;
  schedule_review(player->running);
}

RunningJob *running_job_create(EventLoop *loop, const Job *job, const JobOptions *options,
                               const RunningJobHooks *hooks, void *context) {
  RunningJob *running = NEW(RunningJob, 1);
  *running = (RunningJob){.loop = loop,
                          .job = *job,
                          .options = options,
                          .hooks = hooks,
                          .context = context,
                          .start_look = {.ring = on_start_look, .context = running},
                          .pulse = {.ring = take_pulse, .context = running},
                          .review = {.ring = review, .context = running},
                          .seats = job->setup.map->facts.seats};
  for (int seat = 0; seat < running->seats; seat++) {
    running->players[seat].running = running;
    running->players[seat].start =
        allowance_begin(options->launch.start_s, options->launch.start_s);
    running->connections[seat] = job->connections[seat];
    running->players[seat].connected = job->connections[seat] != NULL;
    running->job.connections[seat] = NULL;
  }
  return running;
}

bool running_job_launch(RunningJob *running, Error *error) {
  static const LaunchHooks hooks = {on_connection, on_process_exit};
  LaunchOptions launch = job_launch_options(running->options, running->job.setup.map);
  for (int seat = 0; seat < running->seats; seat++) {
    const Bot *bot = running->job.bots[seat];
    Player *player = &running->players[seat];
    launch.script_seed = script_seed(running->job.setup.seed, seat);
    if (bot && !bot->refusal &&
        !(player->process = bot_launch(running->loop, bot, &launch, &hooks, player, error)))
      return false;
  }
  if (running->options->replays)
    take_pulse(running);
  if (!running->options->pace.no_deadlines)
    alarm_set_after(running->loop, &running->start_look, running->players[0].start.period_s);
  /* An entry that was refused has no process to make news. */
  schedule_review(running);
  return true;
}

void running_job_abandon(RunningJob *running) {
  running->abandoned = true;
  if (running->session)
    session_abort(running->session);
  running->session = NULL;
  clear_up(running);
}
