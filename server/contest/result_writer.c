#include "server/contest/result_writer.h"

#include "common/base/alloc.h"

#include <stdio.h>

enum {
  REST_FACTOR = 20,
  LONGEST_REST_MS = 1000,
  BRIEF_PATIENCE_MS = 100,
  COMPLAINT_AFTER_TRIES = 10
};

typedef struct Pending {
  TrialKey key;
  JobResult *result;
} Pending;

struct ResultWriter {
  EventLoop *loop;
  Scheduler *scheduler;
  Store *store;
  bool waiting;
  StoredCallback *on_stored;
  void *context;
  Pending *pending;
  size_t count, capacity;
  Alarm alarm;
  uint64_t rested_ns;
  int busy_tries;
};

static bool store_pending(const ResultWriter *writer, Error *error) {
  bool ok = true;
  store_begin(writer->store);
  for (const Pending *each = writer->pending; ok && each < writer->pending + writer->count;
       each++) {
    const JobResult *result = each->result;
    StoredTrial trial = {.key = each->key,
                         .map = result->job.setup.map,
                         .seats = {&result->seats[0], &result->seats[1]},
                         .logs = {result->logs[0], result->logs[1]},
                         .delayed = result->delayed,
                         .recording = result->recording};
    ok = store_add_trial(writer->store, &trial, error);
  }
  return store_end(writer->store, ok, error);
}

bool result_writer_flush(ResultWriter *writer, Error *error) {
  alarm_cancel(writer->loop, &writer->alarm);
  if (writer->count && !store_pending(writer, error))
    return false;
  for (size_t i = 0; i < writer->count; i++) {
    writer->on_stored(writer->context, writer->pending[i].result);
    scheduler_release(writer->scheduler, writer->pending[i].result);
  }
  writer->count = 0;
  writer->busy_tries = 0;
  return true;
}

/* Another program that keeps the store locked holds results back, but stops nothing. */
static void on_alarm(void *context) {
  ResultWriter *writer = context;
  uint64_t start_ns = event_loop_now_ns(writer->loop);
  Error error;
  store_set_patience(writer->store, BRIEF_PATIENCE_MS);
  bool stored = result_writer_flush(writer, &error);
  store_set_patience(writer->store, STORE_PATIENCE_MS);
  uint64_t now_ns = event_loop_now_ns(writer->loop);
  uint64_t rest_ns = writer->waiting ? 0 : REST_FACTOR * (now_ns - start_ns);
  uint64_t longest_ns = LONGEST_REST_MS * (uint64_t)NS_PER_MS;
  writer->rested_ns = now_ns + (rest_ns < longest_ns ? rest_ns : longest_ns);
  if (!stored && !store_was_busy(writer->store)) {
    scheduler_stop(writer->scheduler, &error);
  } else if (!stored) {
    if (++writer->busy_tries == COMPLAINT_AFTER_TRIES)
      fprintf(stderr, "%s by another program; results wait until it is free\n", error.message);
    alarm_set_after(writer->loop, &writer->alarm, BRIEF_PATIENCE_MS / 1000.0);
  }
}

ResultWriter *result_writer_create(EventLoop *loop, Scheduler *scheduler, Store *store,
                                   bool waiting, StoredCallback *on_stored, void *context) {
  ResultWriter *writer = NEW(ResultWriter, 1);
  *writer = (ResultWriter){.loop = loop,
                           .scheduler = scheduler,
                           .store = store,
                           .waiting = waiting,
                           .on_stored = on_stored,
                           .context = context,
                           .alarm = {.ring = on_alarm, .context = writer}};
  return writer;
}

void result_writer_add(ResultWriter *writer, TrialKey key, JobResult *result) {
  RESERVE(writer->pending, writer->capacity, writer->count + 1);
  writer->pending[writer->count++] = (Pending){key, result};
  if (!writer->alarm.place)
    alarm_set(writer->loop, &writer->alarm, writer->rested_ns);
}

bool result_writer_close(ResultWriter *writer, bool ok, Error *error) {
  Error later;
  ok = result_writer_flush(writer, ok ? error : &later) && ok;
  for (size_t i = 0; i < writer->count; i++)
    scheduler_release(writer->scheduler, writer->pending[i].result);
  free(writer->pending);
  free(writer);
  return ok;
}
