#include "common/base/alloc.h"
#include "common/wire/limits.h"
#include "server/referee/table_local.h"

#include <stdio.h>

/* A bot that sends its replies ahead is played no further than this ahead of its reading. */
enum { OUTPUT_PILE_LIMIT = 128 << 10 };

struct Trial {
  void *world;
  bool run_started;
  bool held_up;
  int64_t next_step_ms;  /* in the run */
  int64_t run_origin_ms; /* the trial's clock at the run's time 0 */
  Table table;
};

Trial *trial_create(const TrialSetup *setup) {
  Trial *trial = NEW(Trial, 1);
  Table *table = &trial->table;
  table->trial = trial;
  table->setup = *setup;
  table->game = setup->map->game;
  table->seat_count = setup->map->facts.seats;
  if (game_is_turn_based(table->game)) {
    table->setup.lockstep = true;
    table->setup.latency_ms = 0;
  }
  for (int seat = 0; seat < table->seat_count; seat++)
    table->seats[seat].result =
        (SeatResult){.runs = NEW(RunResult, (size_t)setup->map->facts.runs), .cpu_s = -1};
  return trial;
}

void trial_free(Trial *trial) {
  if (!trial)
    return;
  Table *table = &trial->table;
  table_announce(table, (TrialEvent){.kind = TRIAL_CLOSED});
  if (trial->world)
    table->game->close(trial->world);
  for (int seat = 0; seat < table->seat_count; seat++) {
    mailbox_free(&table->seats[seat].mailbox);
    text_free(&table->seats[seat].output);
    free(table->seats[seat].result.runs);
    free(table->seats[seat].blame_reason);
  }
  free(table->watchers);
  free(trial);
}

void trial_observe(Trial *trial, TrialObserver *observer, void *context) {
  RESERVE(trial->table.watchers, trial->table.watcher_capacity, trial->table.watcher_count + 1);
  trial->table.watchers[trial->table.watcher_count++] = (Watcher){observer, context};
}

static void await_run(Trial *trial, int run) {
  Table *table = &trial->table;
  int64_t pause_ms = table->setup.lockstep ? 0 : table->game->pause_ms;
  trial->run_origin_ms += table->now.time_ms + pause_ms;
  trial->run_started = false;
  trial->next_step_ms = table->game->counts_down ? -pause_ms : 0;
  table->now = (Moment){run, -pause_ms};
}

static void start_run(Trial *trial) {
  Table *table = &trial->table;
  for (int seat = 0; seat < table->seat_count; seat++) {
    table->seats[seat].run_prompts = 0;
    mailbox_start_run(&table->seats[seat].mailbox, table->setup.rules->carries_commands);
  }
  trial->run_started = true;
  int only_run = table->setup.map->only_run;
  table->game->start_run(trial->world, only_run ? only_run - 1 : table->now.run);
}

static void step(Trial *trial) {
  Table *table = &trial->table;
  table->now.time_ms = trial->next_step_ms;
  if (table->now.time_ms < 0) {
    trial->next_step_ms += COUNTDOWN_STEP_MS;
    table_announce(table, (TrialEvent){.kind = TRIAL_CHANGED});
    return;
  }
  table->has_sent = table->run_ended = false;
  if (!trial->run_started)
    start_run(trial);
  trial->next_step_ms = table->game->step(trial->world);
  table_forfeit(table);
  if (!table->has_sent || table->ended)
    return;
  table_announce(table, (TrialEvent){.kind = TRIAL_CHANGED});
  if (!table->run_ended)
    return;
  table_announce(table, (TrialEvent){.kind = TRIAL_RUN_ENDED});
  if (table->now.run + 1 < table->setup.map->facts.runs)
    await_run(trial, table->now.run + 1);
  else
    table_end_trial(table);
}

void trial_blame(Trial *trial, int seat, const char *outcome, const char *reason) {
  Table *table = &trial->table;
  if (table->ended || table->seats[seat].blame)
    return;
  table_announce(
      table,
      (TrialEvent){.kind = TRIAL_FAULT, .seat = seat, .outcome = outcome, .text = span_of(reason)});
  table_blame(table, seat, outcome, reason);
  table->seats[seat].awaited = false;
}

void trial_forfeit(Trial *trial) {
  table_forfeit(&trial->table);
}

void trial_fault(Trial *trial, int seat, const char *outcome, const char *reason) {
  trial_blame(trial, seat, outcome, reason);
  trial_forfeit(trial);
}

static bool flood(Trial *trial, int seat, int limit, const char *what) {
  char reason[RUN_REASON_SIZE];
  snprintf(reason, sizeof reason, "flood: the bot sent more than the limit of %d %s", limit, what);
  trial_blame(trial, seat, FAULT_FLOOD, reason);
  return false;
}

static bool within_limits(Trial *trial, int index, Span message) {
  Seat *seat = &trial->table.seats[index];
  if (message.length > MESSAGE_SIZE_LIMIT)
    return flood(trial, index, MESSAGE_SIZE_LIMIT, "bytes in one message");
  if (++seat->reply_messages > REPLY_MESSAGE_LIMIT)
    return flood(trial, index, REPLY_MESSAGE_LIMIT, "messages for one T");
  if ((seat->reply_bytes += message.length) > REPLY_SIZE_LIMIT)
    return flood(trial, index, REPLY_SIZE_LIMIT, "bytes for one T");
  if (mailbox_waiting(&seat->mailbox) > REPLY_MESSAGE_LIMIT)
    return flood(trial, index, REPLY_MESSAGE_LIMIT, "commands that wait for a poll");
  if (seat->mailbox.command_bytes.length > 4 * REPLY_SIZE_LIMIT)
    return flood(trial, index, 4 * REPLY_SIZE_LIMIT, "bytes that wait for a poll");
  return true;
}

static void take_message(Table *table, int index, Span message) {
  Seat *seat = &table->seats[index];
  table_announce(table, (TrialEvent){.kind = TRIAL_RECEIVED, .seat = index, .text = message});
  Span raw = {message.data, message.length - 1};
  Span command = table->setup.rules->strict_whitespace ? raw : span_trim(raw);
  BotMessageKind kind = wire_classify(raw);
  bool turn_based = game_is_turn_based(table->game);
  seat->oks += kind == BOT_OK;
  if (wire_ends_reply(kind, turn_based))
    seat->awaited = false;
  /* Under strict rules, a padded `ok` or an indented drawing goes on to a poll, to be refused. */
  bool is_exact =
      kind == BOT_OK ? span_is(command, "ok") : kind == BOT_DRAWING && *command.data == 'D';
  if (is_exact || (turn_based && kind == BOT_BLANK))
    return;
  /* Delaying both ways on the way in looks the same to the bot, and needs no timer. */
  mailbox_queue_command(&seat->mailbox, command, table->now.time_ms + 2 * table->setup.latency_ms);
}

/* In lockstep, up to the end of the reply that the seat owes. */
static void take_messages(Trial *trial, int index) {
  Table *table = &trial->table;
  Seat *seat = &table->seats[index];
  while (!seat->blame && (seat->awaited || !table->setup.lockstep)) {
    Span message;
    if (mailbox_take_message(&seat->mailbox, &message)) {
      if (within_limits(trial, index, message))
        take_message(table, index, message);
    } else if (mailbox_unread(&seat->mailbox) > MESSAGE_SIZE_LIMIT) {
      flood(trial, index, MESSAGE_SIZE_LIMIT, "bytes in one message");
    } else if (seat->hung_up) {
      trial_blame(trial, index, FAULT_DISCONNECTED, "the bot disconnected");
    } else {
      return;
    }
  }
}

static int awaited_seat(const Table *table) {
  for (int seat = 0; seat < table->seat_count; seat++)
    if (table->seats[seat].awaited)
      return seat;
  return -1;
}

static void play_lockstep(Trial *trial) {
  Table *table = &trial->table;
  trial->held_up = false;
  while (!table->ended) {
    int seat = awaited_seat(table);
    if (seat < 0) {
      /* Only now, so that a seat is at fault or not whatever the other did first. */
      table_forfeit(table);
      if (!table->ended)
        step(trial);
      continue;
    }
    trial->held_up = table->seats[seat].output.length > OUTPUT_PILE_LIMIT &&
                     mailbox_unread(&table->seats[seat].mailbox);
    if (!trial->held_up)
      take_messages(trial, seat);
    if (table->seats[seat].awaited) {
      Seat *later = &table->seats[1];
      later->replied = seat == 0 && later->awaited &&
                       mailbox_holds_reply(&later->mailbox, game_is_turn_based(table->game));
      return;
    }
  }
}

void trial_start(Trial *trial) {
  Table *table = &trial->table;
  await_run(trial, 0);
  for (int seat = 0; seat < table->seat_count && table_is_announced(table); seat++) {
    text_format(table_message(table, seat), "G %s %s ", table->game->name,
                table->setup.lockstep ? "lockstep" : "realtime");
    table_send(table, seat);
  }
  trial->world =
      table->game->open(table->setup.map->data, table->setup.rules, table->setup.seed, table);
  if (table->setup.lockstep)
    play_lockstep(trial);
}

void trial_receive(Trial *trial, int seat, Span bytes) {
  Table *table = &trial->table;
  if (table->ended)
    return;
  mailbox_add_bytes(&table->seats[seat].mailbox, bytes);
  if (table->setup.lockstep)
    play_lockstep(trial);
  else
    take_messages(trial, seat);
  bool overflows = mailbox_unread(&table->seats[seat].mailbox) > 2 * REPLY_SIZE_LIMIT;
  if (overflows)
    flood(trial, seat, 2 * REPLY_SIZE_LIMIT, "bytes ahead of its turn");
  if (overflows || !table->setup.lockstep)
    table_forfeit(table);
}

bool trial_has_room(const Trial *trial, int seat) {
  return mailbox_unread(&trial->table.seats[seat].mailbox) <= REPLY_SIZE_LIMIT;
}

void trial_hang_up(Trial *trial, int seat) {
  trial->table.seats[seat].hung_up = true;
  trial_receive(trial, seat, span_of(""));
}

bool trial_has_left(Trial *trial, int seat) {
  Seat *leaver = &trial->table.seats[seat];
  return leaver->hung_up &&
         !mailbox_holds_reply(&leaver->mailbox, game_is_turn_based(trial->table.game));
}

int64_t trial_next_step_ms(const Trial *trial) {
  return trial->run_origin_ms + trial->next_step_ms;
}

int64_t trial_quiet_until_ms(const Trial *trial) {
  const Game *game = trial->table.game;
  if (!trial->run_started || !game->quiet_until)
    return trial_next_step_ms(trial);
  return trial->run_origin_ms + game->quiet_until(trial->world, trial->next_step_ms);
}

void trial_advance(Trial *trial, int64_t clock_ms) {
  Table *table = &trial->table;
  while (!table->ended && trial_next_step_ms(trial) <= clock_ms)
    step(trial);
  if (!table->ended && clock_ms - trial->run_origin_ms > table->now.time_ms)
    table->now.time_ms = clock_ms - trial->run_origin_ms;
}

void trial_advance_to(Trial *trial, Moment moment) {
  const Table *table = &trial->table;
  while (!table->setup.lockstep && !table->ended && table->now.run <= moment.run) {
    if (table->now.run == moment.run) {
      trial_advance(trial, trial->run_origin_ms + moment.time_ms);
      return;
    }
    step(trial);
  }
}

Text *trial_output(Trial *trial, int seat) {
  return &trial->table.seats[seat].output;
}

bool trial_is_held_up(const Trial *trial) {
  return trial->held_up && !trial->table.ended;
}

bool trial_awaits(const Trial *trial, int seat) {
  return trial->table.seats[seat].awaited && !trial->table.seats[seat].replied;
}

uint64_t trial_prompts(const Trial *trial, int seat) {
  return trial->table.seats[seat].prompts;
}

uint64_t trial_run_prompts(const Trial *trial, int seat) {
  return trial->table.seats[seat].run_prompts;
}

uint64_t trial_oks(const Trial *trial, int seat) {
  return trial->table.seats[seat].oks;
}

bool trial_ended(const Trial *trial) {
  return trial->table.ended;
}

Moment trial_now(const Trial *trial) {
  return trial->table.now;
}

const TrialSetup *trial_setup(const Trial *trial) {
  return &trial->table.setup;
}

const SeatResult *trial_result(const Trial *trial, int seat) {
  return &trial->table.seats[seat].result;
}

void trial_draw_frame(const Trial *trial, Scene *scene) {
  trial->table.game->draw_frame(trial->world, scene);
}
