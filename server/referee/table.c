#include "common/base/alloc.h"
#include "server/referee/table_local.h"

#include <stdio.h>

void table_announce(Table *table, TrialEvent event) {
  event.at = table->now;
  for (size_t i = 0; i < table->watcher_count; i++)
    table->watchers[i].observer(table->watchers[i].context, table->trial, &event);
}

bool table_is_announced(const Table *table) {
  return table->setup.lockstep || !table->game->unannounced;
}

int64_t table_now(const Table *table) {
  return table->now.time_ms;
}

int table_run_count(const Table *table) {
  return table->setup.map->facts.runs;
}

int table_run(const Table *table) {
  return table->now.run;
}

Text *table_message(Table *table, int seat) {
  table->seats[seat].message_start = table->seats[seat].output.length;
  return &table->seats[seat].output;
}

static void send(Table *table, int index, bool prompt) {
  Seat *seat = &table->seats[index];
  text_add_char(&seat->output, ';');
  table->has_sent = true;
  if (!table->watcher_count)
    return;
  Span text = {seat->output.data + seat->message_start, seat->output.length - seat->message_start};
  table_announce(table,
                 (TrialEvent){.kind = TRIAL_SENT, .seat = index, .text = text, .prompt = prompt});
}

void table_send(Table *table, int seat) {
  send(table, seat, false);
}

void table_prompt(Table *table, int seat) {
  Seat *prompted = &table->seats[seat];
  prompted->awaited = table->setup.lockstep;
  prompted->replied = false;
  prompted->prompts++;
  prompted->run_prompts++;
  prompted->reply_bytes = prompted->reply_messages = 0;
  send(table, seat, true);
}

bool table_next_command(Table *table, int seat, Span *command) {
  return mailbox_take_command(&table->seats[seat].mailbox, table->now.time_ms, command) &&
         command->length;
}

static void send_run_end(Table *table, int seat, double score) {
  Text *message = table_message(table, seat);
  text_put_word(message, "E");
  text_put_integer(message, table->now.time_ms < 0 ? 0 : table->now.time_ms);
  text_add_decimal(message, score, SCORE_DECIMALS);
  text_add_char(message, ' ');
  table_send(table, seat);
}

void table_end_run(Table *table, const RunResult *results) {
  for (int seat = 0; seat < table->seat_count; seat++) {
    RunResult *run = &table->seats[seat].result.runs[table->now.run];
    *run = results[seat];
    run->time_ms = table->now.time_ms;
    send_run_end(table, seat, run->score);
  }
  table->run_ended = true;
}

void table_end_trial(Table *table) {
  int runs = table->setup.map->facts.runs;
  for (int seat = 0; seat < table->seat_count; seat++) {
    SeatResult *result = &table->seats[seat].result;
    table->seats[seat].awaited = false;
    if (table->game->trial_score)
      result->score = table->game->trial_score(result->runs, runs);
    else
      for (int run = 0; run < runs; run++)
        result->score += result->runs[run].score;
  }
  table->ended = true;
  table_announce(table, (TrialEvent){.kind = TRIAL_ENDED});
}

static void send_fault(Table *table, int seat, const char *outcome, const char *reason) {
  Text *message = table_message(table, seat);
  text_format(message, "! %s ", outcome);
  for (; *reason; reason++)
    text_add_span(message, *reason == ';' ? span_of("%3B") : (Span){reason, 1});
  text_add_char(message, ' ');
  table_send(table, seat);
}

void table_blame(Table *table, int seat, const char *outcome, const char *reason) {
  if (table->seats[seat].blame)
    return;
  table->seats[seat].blame = outcome;
  table->seats[seat].blame_reason = alloc_string(reason);
}

static RunResult forfeited_run(const Table *table, const Seat *seat) {
  RunResult run = {.outcome = OUTCOME_WALKOVER, .success = true, .time_ms = table->now.time_ms};
  if (seat->blame) {
    run.outcome = seat->blame;
    run.success = false;
    run.score = table->setup.map->facts.worst_score;
    snprintf(run.reason, sizeof run.reason, "%s", seat->blame_reason);
  }
  return run;
}

void table_forfeit(Table *table) {
  if (table->ended || !(table->seats[0].blame || table->seats[1].blame))
    return;
  for (int index = 0; index < table->seat_count; index++) {
    Seat *seat = &table->seats[index];
    if (!seat->blame)
      send_run_end(table, index, 0);
    else if (table_is_announced(table))
      send_fault(table, index, seat->blame, seat->blame_reason);
    seat->result.fault = seat->blame ? &seat->result.runs[table->now.run] : NULL;
  }
  for (int run = table->now.run; run < table->setup.map->facts.runs; run++) {
    if (run > table->now.run || table->now.time_ms < 0)
      table->now = (Moment){run, 0};
    for (Seat *seat = table->seats; seat < table->seats + table->seat_count; seat++)
      seat->result.runs[run] = forfeited_run(table, seat);
    table_announce(table, (TrialEvent){.kind = TRIAL_RUN_ENDED});
  }
  table_end_trial(table);
}

void table_reject(Table *table, int seat, Span command, const char *cause) {
  char reason[RUN_REASON_SIZE];
  snprintf(reason, sizeof reason, "illegal command %s%s%s", span_quote(command).text,
           cause ? ": " : "", cause ? cause : "");
  table_blame(table, seat, FAULT_ILLEGAL, reason);
}
