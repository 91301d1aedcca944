#include "server/contest/worker.h"

#include "common/base/alloc.h"
#include "server/contest/job_packets.h"
#include "server/contest/running_job.h"
#include "server/games/games.h"
#include "server/referee/recording/recorder.h"
#include "server/referee/recording/transcript_stream.h"
#include "server/support/file.h"

#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/queue.h>
#include <unistd.h>

/* A viewer's lines are sent in batches, so that watching costs few system calls. */
static const double batch_s = 0.01;
enum { BATCH_BYTES = 64 << 10 };

typedef struct Worker Worker;

typedef struct Task {
  LIST_ENTRY(Task) link;
  Worker *worker;
  size_t id;
  Text message; /* which `order` points into */
  JobOrder order;
  Job job;
  int tries;
  RunningJob *running; /* NULL once only its connections are left, waiting for their release */
  char *recording;
  Text lines;
  Alarm batch;
} Task;

struct Worker {
  EventLoop *loop;
  Channel *channel; /* NULL once it has ended */
  cpu_set_t all_cores, own_cores;
  bool pinned;
  Map **maps;
  size_t map_count, map_capacity;
  Connection *connections[SEAT_LIMIT]; /* for the next job */
  LIST_HEAD(, Task) tasks;
};

static void send_bytes(const Worker *worker, JobMessage kind, size_t id, Span bytes) {
  if (!worker->channel)
    return;
  Packet packet = job_message_begin(worker->channel, kind, id);
  packet_span(&packet, &bytes);
  channel_send(worker->channel, NULL);
}

static void send_lines(void *context) {
  Task *task = context;
  alarm_cancel(task->worker->loop, &task->batch);
  send_bytes(task->worker, MESSAGE_TRANSCRIPT_LINES, task->id, text_span(&task->lines));
  text_truncate(&task->lines, 0);
}

static void *open_transcript(void *context, Span lines) {
  Task *task = context;
  send_bytes(task->worker, MESSAGE_TRANSCRIPT_OPEN, task->id, lines);
  return task;
}

static bool add_to_transcript(void *stream, Span lines) {
  Task *task = stream;
  text_add_span(&task->lines, lines);
  if (task->lines.length >= BATCH_BYTES)
    send_lines(task);
  else if (!task->batch.place)
    alarm_set_after(task->worker->loop, &task->batch, batch_s);
  return true;
}

static void close_transcript(void *stream) {
  Task *task = stream;
  send_lines(task);
  send_bytes(task->worker, MESSAGE_TRANSCRIPT_CLOSE, task->id, span_of(""));
}

static void on_recording_failure(void *context, const Error *error) {
  const Task *task = context;
  send_bytes(task->worker, MESSAGE_RECORDING_FAILURE, task->id, span_of(error->message));
}

static void on_start(void *context, Trial *trial) {
  Task *task = context;
  if (task->order.watched)
    transcript_stream(trial,
                      (TranscriptSink){open_transcript, add_to_transcript, close_transcript, task});
  Destination destination = task->order.destination;
  if (destination.path)
    task->recording = recorder_start_at(event_loop_uv(task->worker->loop), trial, &destination,
                                        on_recording_failure, task);
  if (task->recording)
    send_bytes(task->worker, MESSAGE_RECORDING, task->id, span_of(task->recording));
}

static void free_task(Task *task) {
  LIST_REMOVE(task, link);
  for (int seat = 0; seat < SEAT_LIMIT; seat++) {
    if (task->job.connections[seat])
      connection_finish(task->job.connections[seat]);
    free((void *)task->order.bots[seat].sandbox.items);
  }
  free(task->recording);
  text_free(&task->lines);
  text_free(&task->message);
  free(task);
}

static void on_end(void *context, JobResult *result);

static void start_try(Task *task) {
  static const RunningJobHooks hooks = {on_start, on_end};
  if (task->recording && file_is_regular(task->recording))
    unlink(task->recording);
  free(task->recording);
  task->recording = NULL;
  task->tries++;
  task->running =
      running_job_create(task->worker->loop, &task->job, &task->order.options, &hooks, task);
  memset((void *)task->job.connections, 0, sizeof task->job.connections);
  Error error;
  if (!running_job_launch(task->running, &error)) {
    send_bytes(task->worker, MESSAGE_FAILURE, task->id, span_of(error.message));
    running_job_abandon(task->running);
  }
}

static void on_end(void *context, JobResult *result) {
  Task *task = context;
  task->running = NULL;
  if (!result) {
    free_task(task);
    return;
  }
  bool holds_connections = result->job.connections[0] || result->job.connections[1];
  if (result->delayed && task->job.bots[0] && task->tries < REPLAY_LIMIT) {
    start_try(task);
    return;
  }
  result->recording = task->recording;
  Packet packet = job_message_begin(task->worker->channel, MESSAGE_RESULT, task->id);
  job_result_packet(&packet, result);
  channel_send(task->worker->channel, NULL);
  task->job = result->job;
  if (!holds_connections)
    free_task(task);
}

/* In lockstep a worker and its bots take turns, and a round trip within a core is several times as
 * quick as one between cores. On the clock they must not wait for each other. Bots inherit this. */
static void choose_cores(Worker *worker, const Job *job) {
  bool pinned = job->setup.lockstep && job->bots[0];
  if (pinned != worker->pinned)
    sched_setaffinity(0, sizeof(cpu_set_t), pinned ? &worker->own_cores : &worker->all_cores);
  worker->pinned = pinned;
}

static void take_job(Worker *worker, size_t id, Span message) {
  Task *task = NEW(Task, 1);
  *task = (Task){.worker = worker, .id = id, .batch = {.ring = send_lines, .context = task}};
  LIST_INSERT_HEAD(&worker->tasks, task, link);
  text_add_span(&task->message, message);
  JobOrder *order = &task->order;
  job_order_packet(&(Packet){.rest = text_span(&task->message)}, order);
  const Map *map = worker->maps[order->map_place];

  task->job.setup = order->setup;
  for (int seat = 0; seat < SEAT_LIMIT; seat++) {
    task->job.bots[seat] = order->has_bot[seat] ? &order->bots[seat] : NULL;
    task->job.connections[seat] = worker->connections[seat];
    worker->connections[seat] = NULL;
  }
  /* The scheduler has been told of the failure. */
  if (!map) {
    free_task(task);
    return;
  }
  task->job.setup.map = map;
  task->job.setup.rules = game_rules(map->game, order->rules, &(Error){0});
  choose_cores(worker, &task->job);
  start_try(task);
}

static void take_map(Worker *worker, size_t place, Packet *message) {
  RESERVE(worker->maps, worker->map_capacity, place + 1);
  while (worker->map_count <= place)
    worker->maps[worker->map_count++] = NULL;
  map_free(worker->maps[place]);
  Error error;
  if (!(worker->maps[place] = map_unpack(message, &error)))
    send_bytes(worker, MESSAGE_FAILURE, 0, span_of(error.message));
}

static void take_connection(Worker *worker, size_t seat, Packet *message) {
  Span held = {0};
  packet_span(message, &held);
  Connection *connection = worker->connections[seat] = channel_take_connection(worker->channel);
  if (connection)
    text_add_span(connection_held(connection), held);
  else
    fputs("syrtis: at the limit on open files (ulimit -Hn), so a team was turned away\n", stderr);
}

static void release(Worker *worker, size_t id) {
  Task *task = LIST_FIRST(&worker->tasks);
  while (task && (task->id != id || task->running))
    task = LIST_NEXT(task, link);
  if (task)
    free_task(task);
}

static void on_message(void *context, int kind, Packet *message) {
  Worker *worker = context;
  size_t id = 0;
  PACKET_VALUE(message, id);
  if (kind == MESSAGE_MAP)
    take_map(worker, id, message);
  else if (kind == MESSAGE_CONNECTION)
    take_connection(worker, id, message);
  else if (kind == MESSAGE_JOB)
    take_job(worker, id, message->rest);
  else
    release(worker, id);
}

static void on_channel_end(void *context) {
  Worker *worker = context;
  channel_close(worker->channel);
  worker->channel = NULL;
  for (Task *task = LIST_FIRST(&worker->tasks), *next; task; task = next) {
    next = LIST_NEXT(task, link);
    if (task->running)
      running_job_abandon(task->running);
    else
      free_task(task);
  }
  for (int seat = 0; seat < SEAT_LIMIT; seat++)
    if (worker->connections[seat])
      connection_close(worker->connections[seat]);
}

/* Every core goes to one worker, so that with few workers a bot still has several. */
static void share_out_cores(Worker *worker, int place, int count) {
  sched_getaffinity(0, sizeof(cpu_set_t), &worker->all_cores);
  for (int core = 0, index = 0; core < CPU_SETSIZE; core++)
    if (CPU_ISSET(core, &worker->all_cores) && count > 0 && index++ % count == place)
      CPU_SET(core, &worker->own_cores);
}

int worker_main(int place, int count) {
  static const ChannelHandlers handlers = {on_message, on_channel_end};
  /* A terminal sends these to the scheduler too, and that decides. */
  signal(SIGINT, SIG_IGN);
  signal(SIGTERM, SIG_IGN);
  signal(SIGHUP, SIG_IGN);
  prctl(PR_SET_NAME, "syrtis-worker");
  fcntl(WORKER_FD, F_SETFD, FD_CLOEXEC);
  Worker worker = {.loop = event_loop_create()};
  share_out_cores(&worker, place, count);
  bool opened = (worker.channel = channel_open(worker.loop, WORKER_FD, &handlers, &worker));
  event_loop_run(worker.loop);
  event_loop_free(worker.loop);
  for (size_t i = 0; i < worker.map_count; i++)
    map_free(worker.maps[i]);
  free((void *)worker.maps);
  return !opened;
}
