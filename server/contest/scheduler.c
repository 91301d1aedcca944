#include "server/contest/scheduler.h"

#include "common/base/alloc.h"
#include "server/contest/job_packets.h"
#include "server/contest/worker.h"
#include "server/support/file.h"

#include <errno.h>
#include <stdio.h>
#include <sys/socket.h>
#include <unistd.h>

/* A worker forks for each bot, which is slower the more memory it has. */
enum { MAPS_KEPT = 4 };
/* A worker is replaced until it has been lost this often without finishing a trial in between. */
enum { LOSS_LIMIT = 5 };

/* A place in a worker's list of maps. */
typedef struct MapPlace {
  const Map *map;
  size_t users;
  uint64_t last_used;
} MapPlace;

typedef struct Worker {
  Scheduler *scheduler;
  Channel *channel; /* NULL while it has no process */
  size_t running;
  int losses; /* since its last result */
  MapPlace *maps;
  size_t map_count, map_capacity;
} Worker;

/* A job from its start until its result is released. */
typedef struct Ticket {
  JobResult result; /* first, so that a result leads back to its ticket */
  size_t id;
  Worker *worker;
  size_t map_place; /* from 1; 0 while it uses none */
  Destination destination;
  Text recording;   /* the path of the one that is being written */
  void *transcript; /* the viewer's stream, while that is open */
  Text message;     /* which the result points into; empty until then */
} Ticket;

struct Scheduler {
  EventLoop *loop;
  const JobOptions *options;
  JobOutputs outputs;
  const Policy *policy;
  void *context;
  Worker *workers;
  size_t worker_count;
  size_t open_handles; /* the workers' processes and channels */
  Ticket **tickets;    /* by id; NULL where an id is free */
  size_t ticket_count, ticket_capacity;
  size_t running;
  uint64_t started;
  Alarm refill;
  bool in_run, stopped, failed;
  bool unclean_exit; /* of a worker, as after a sanitizer's report */
  Error failure;
};

static void end_run(Scheduler *scheduler) {
  if (scheduler->in_run)
    uv_stop(event_loop_uv(scheduler->loop));
  scheduler->in_run = false;
}

void scheduler_stop(Scheduler *scheduler, const Error *failure) {
  if (failure && !scheduler->stopped) {
    scheduler->failed = true;
    scheduler->failure = *failure;
  }
  scheduler->stopped = true;
  end_run(scheduler);
}

static void close_transcript(Scheduler *scheduler, Ticket *ticket) {
  if (ticket->transcript)
    scheduler->outputs.viewer.close(ticket->transcript);
  ticket->transcript = NULL;
}

static void leave_map(Ticket *ticket) {
  if (ticket->map_place)
    ticket->worker->maps[ticket->map_place - 1].users--;
  ticket->map_place = 0;
}

static void free_ticket(Scheduler *scheduler, Ticket *ticket) {
  close_transcript(scheduler, ticket);
  scheduler->tickets[ticket->id] = NULL;
  leave_map(ticket);
  for (int seat = 0; seat < SEAT_LIMIT; seat++)
    free(ticket->result.seats[seat].runs);
  text_free(&ticket->recording);
  text_free(&ticket->message);
  free(ticket);
}

static bool has_connections(const Job *job) {
  return job->connections[0] || job->connections[1];
}

void scheduler_release(Scheduler *scheduler, JobResult *result) {
  Ticket *ticket = (Ticket *)result;
  Channel *channel = ticket->worker->channel;
  if (channel && has_connections(&result->job)) {
    job_message_begin(channel, MESSAGE_RELEASE, ticket->id);
    channel_send(channel, NULL);
  }
  free_ticket(scheduler, ticket);
}

static void fill(void *context);
static bool send_job(Scheduler *scheduler, Ticket *ticket, Error *error);

static void take_result(Scheduler *scheduler, Ticket *ticket, Span message) {
  text_add_span(&ticket->message, message);
  job_result_packet(&(Packet){.rest = text_span(&ticket->message)}, &ticket->result);
  ticket->worker->losses = 0;
  ticket->worker->running--;
  scheduler->running--;
  scheduler->policy->on_result(scheduler->context, &ticket->result);
  fill(scheduler);
}

static void take_news(Scheduler *scheduler, JobMessage kind, size_t id, Span bytes) {
  const JobOutputs *outputs = &scheduler->outputs;
  if (kind == MESSAGE_FAILURE || kind == MESSAGE_RECORDING_FAILURE) {
    Error error;
    error_set(&error, "%.*s", (int)bytes.length, bytes.data);
    if (kind == MESSAGE_FAILURE)
      scheduler_stop(scheduler, &error);
    else
      outputs->on_recording_failure(outputs->context, &error);
    return;
  }
  Ticket *ticket = scheduler->tickets[id];
  if (kind == MESSAGE_RECORDING) {
    text_truncate(&ticket->recording, 0);
    text_add_span(&ticket->recording, bytes);
  } else if (kind == MESSAGE_TRANSCRIPT_OPEN) {
    ticket->transcript = outputs->viewer.open(outputs->viewer.context, bytes);
  } else if (kind == MESSAGE_TRANSCRIPT_CLOSE ||
             (ticket->transcript && !outputs->viewer.add(ticket->transcript, bytes))) {
    close_transcript(scheduler, ticket);
  }
}

static void on_message(void *context, int kind, Packet *message) {
  Scheduler *scheduler = ((Worker *)context)->scheduler;
  size_t id = 0;
  PACKET_VALUE(message, id);
  if (kind != MESSAGE_RESULT) {
    Span bytes = {0};
    packet_span(message, &bytes);
    take_news(scheduler, (JobMessage)kind, id, bytes);
  } else if (!scheduler->stopped) {
    take_result(scheduler, scheduler->tickets[id], message->rest);
  }
}

/* Its bots are gone too, since each keeper ends with its worker. */
static void recover_job(Scheduler *scheduler, Ticket *ticket) {
  close_transcript(scheduler, ticket);
  if (ticket->recording.length && file_is_regular(ticket->recording.data))
    unlink(ticket->recording.data);
  text_truncate(&ticket->recording, 0);
  Error error;
  if (!has_connections(&ticket->result.job)) {
    if (!send_job(scheduler, ticket, &error))
      scheduler_stop(scheduler, &error);
    return;
  }
  ticket->worker->running--;
  scheduler->running--;
  scheduler->policy->on_lost(scheduler->context, &ticket->result.job);
  free_ticket(scheduler, ticket);
}

static void on_channel_end(void *context) {
  Worker *worker = context;
  Scheduler *scheduler = worker->scheduler;
  channel_close(worker->channel);
  worker->channel = NULL;
  scheduler->open_handles--;
  for (size_t i = 0; i < worker->map_count; i++)
    worker->maps[i].map = NULL;
  if (scheduler->stopped || !worker->running)
    return;
  if (++worker->losses == LOSS_LIMIT) {
    Error error;
    error_set(&error,
              "a worker process was killed, or crashed, %d times in a row; if the machine is out "
              "of memory, play fewer trials at once",
              LOSS_LIMIT);
    scheduler_stop(scheduler, &error);
    return;
  }
  fprintf(stderr, "syrtis: a worker process was killed, or crashed; trials to play again: %zu\n",
          worker->running);
  for (size_t id = 0; id < scheduler->ticket_count && !scheduler->stopped; id++) {
    Ticket *ticket = scheduler->tickets[id];
    if (ticket && ticket->worker == worker && !ticket->message.length)
      recover_job(scheduler, ticket);
  }
}

static void on_process_closed(uv_handle_t *process) {
  ((Scheduler *)process->data)->open_handles--;
  free(process);
}

static void on_worker_exit(uv_process_t *process, int64_t status, int signal_number) {
  (void)signal_number;
  ((Scheduler *)process->data)->unclean_exit |= status != 0;
  uv_close((uv_handle_t *)process, on_process_closed);
}

/* A fresh program, not a fork: it then has none of this process's memory, store or sockets. */
static int spawn(Worker *worker, int fd) {
  Scheduler *scheduler = worker->scheduler;
  char *arguments[] = {"syrtis", WORKER_OPTION, alloc_format("%td", worker - scheduler->workers),
                       alloc_format("%zu", scheduler->worker_count), NULL};
  uv_stdio_container_t streams[WORKER_FD + 1];
  for (int i = 0; i <= WORKER_FD; i++)
    streams[i] = (uv_stdio_container_t){.flags = UV_INHERIT_FD, .data.fd = i < WORKER_FD ? i : fd};
  uv_process_options_t options = {.file = "/proc/self/exe",
                                  .args = arguments,
                                  .exit_cb = on_worker_exit,
                                  .stdio_count = WORKER_FD + 1,
                                  .stdio = streams};
  /* It may outlive its channel, and so overlap with the process that replaces it. */
  uv_process_t *process = NEW(uv_process_t, 1);
  process->data = scheduler;
  scheduler->open_handles++;
  int status = uv_spawn(event_loop_uv(scheduler->loop), process, &options);
  if (status)
    uv_close((uv_handle_t *)process, on_process_closed);
  free(arguments[2]);
  free(arguments[3]);
  return status;
}

static bool start_worker(Worker *worker, Error *error) {
  static const ChannelHandlers handlers = {on_message, on_channel_end};
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends))
    return FAIL(error, "cannot start a worker: %s", strerror(errno));
  int status = spawn(worker, ends[1]);
  close(ends[1]);
  if (status) {
    close(ends[0]);
    return FAIL(error, "cannot start a worker: %s", uv_strerror(status));
  }
  worker->channel = channel_open(worker->scheduler->loop, ends[0], &handlers, worker);
  worker->scheduler->open_handles += worker->channel != NULL;
  return worker->channel || FAIL(error, "cannot reach a worker");
}

/* Sends the map unless the worker has it, in place of the one that has been idle longest. */
static size_t provide_map(Worker *worker, const Map *map) {
  size_t idlest = worker->map_count;
  for (size_t i = 0; i < worker->map_count; i++) {
    if (worker->maps[i].map == map)
      return i;
    if (!worker->maps[i].users &&
        (idlest == worker->map_count || worker->maps[i].last_used < worker->maps[idlest].last_used))
      idlest = i;
  }
  if (idlest == worker->map_count || worker->map_count < MAPS_KEPT ||
      worker->scheduler->policy->keeps_maps) {
    RESERVE(worker->maps, worker->map_capacity, worker->map_count + 1);
    idlest = worker->map_count++;
  }
  worker->maps[idlest] = (MapPlace){.map = map};
  Packet packet = job_message_begin(worker->channel, MESSAGE_MAP, idlest);
  map_pack(&packet, map);
  channel_send(worker->channel, NULL);
  return idlest;
}

void scheduler_forget_map(Scheduler *scheduler, const Map *map) {
  for (Worker *each = scheduler->workers; each < scheduler->workers + scheduler->worker_count;
       each++)
    for (size_t i = 0; i < each->map_count; i++)
      if (each->maps[i].map == map)
        each->maps[i].map = NULL;
}

static Ticket *create_ticket(Scheduler *scheduler, Worker *worker, const Job *job) {
  size_t id = 0;
  while (id < scheduler->ticket_count && scheduler->tickets[id])
    id++;
  RESERVE(scheduler->tickets, scheduler->ticket_capacity, id + 1);
  scheduler->ticket_count += id == scheduler->ticket_count;
  Ticket *ticket = scheduler->tickets[id] = NEW(Ticket, 1);
  *ticket = (Ticket){.result.job = *job,
                     .id = id,
                     .worker = worker,
                     .destination = scheduler->outputs.destination};
  /* So recordings are numbered in the order of their jobs, whichever starts first. */
  scheduler->outputs.destination.last_number++;
  worker->running++;
  scheduler->running++;
  return ticket;
}

/* Starts the ticket's worker if need be. */
static bool send_job(Scheduler *scheduler, Ticket *ticket, Error *error) {
  Job *job = &ticket->result.job;
  Worker *worker = ticket->worker;
  if (!worker->channel && !start_worker(worker, error))
    return false;
  leave_map(ticket);
  size_t place = provide_map(worker, job->setup.map);
  worker->maps[place].users++;
  worker->maps[place].last_used = ++scheduler->started;
  ticket->map_place = place + 1;
  Channel *channel = worker->channel;
  JobOrder order = {.options = *scheduler->options,
                    .map_place = place,
                    .rules = job->setup.rules->name,
                    .destination = ticket->destination,
                    .watched = scheduler->outputs.viewer.open != NULL};
  order.options.launch.drawing |= job->drawing;
  for (int seat = 0; seat < job->setup.map->facts.seats; seat++) {
    if ((order.has_bot[seat] = job->bots[seat] != NULL)) {
      order.bots[seat] = *job->bots[seat];
      job->setup.labels[seat] = job->bots[seat]->label;
    } else {
      Packet packet = job_message_begin(channel, MESSAGE_CONNECTION, (size_t)seat);
      packet_span(&packet, (Span[]){text_span(connection_held(job->connections[seat]))});
      channel_send(channel, job->connections[seat]);
    }
  }
  order.setup = job->setup;
  Packet packet = job_message_begin(channel, MESSAGE_JOB, ticket->id);
  job_order_packet(&packet, &order);
  channel_send(channel, NULL);
  return true;
}

static void start_job(Scheduler *scheduler, const Job *job) {
  Worker *idlest = scheduler->workers;
  for (Worker *each = idlest; each < scheduler->workers + scheduler->worker_count; each++)
    idlest = each->running < idlest->running ? each : idlest;
  Error error;
  if (send_job(scheduler, create_ticket(scheduler, idlest, job), &error))
    return;
  for (int seat = 0; seat < SEAT_LIMIT; seat++)
    if (job->connections[seat])
      connection_close(job->connections[seat]);
  scheduler_stop(scheduler, &error);
}

static void fill(void *context) {
  Scheduler *scheduler = context;
  for (Job job = {0};
       !scheduler->stopped && (int64_t)scheduler->running < scheduler->options->jobs &&
       scheduler->policy->next(scheduler->context, &job);
       job = (Job){0})
    start_job(scheduler, &job);
  if (!scheduler->running && !scheduler->policy->waits)
    end_run(scheduler);
}

void scheduler_wake(Scheduler *scheduler) {
  alarm_set(scheduler->loop, &scheduler->refill, 0);
}

size_t scheduler_running(const Scheduler *scheduler) {
  return scheduler->running;
}

Scheduler *scheduler_create(EventLoop *loop, const JobOptions *options, JobOutputs outputs,
                            const Policy *policy, void *context) {
  size_t cores = uv_available_parallelism();
  size_t count = (size_t)options->jobs < cores ? (size_t)options->jobs : cores;
  Scheduler *scheduler = NEW(Scheduler, 1);
  *scheduler = (Scheduler){.loop = loop,
                           .options = options,
                           .outputs = outputs,
                           .policy = policy,
                           .context = context,
                           .workers = NEW(Worker, count),
                           .worker_count = count,
                           .refill = {.ring = fill, .context = scheduler}};
  for (size_t i = 0; i < count; i++)
    scheduler->workers[i].scheduler = scheduler;
  return scheduler;
}

/* Work without an end is meant to be stopped by a signal. */
static void on_signal(void *context) {
  Scheduler *scheduler = context;
  scheduler_stop(scheduler, scheduler->policy->waits ? NULL : &(Error){"interrupted"});
}

bool scheduler_run(Scheduler *scheduler, Error *error) {
  event_loop_on_signal(scheduler->loop, on_signal, scheduler);
  scheduler->in_run = !scheduler->stopped;
  scheduler_wake(scheduler);
  while (scheduler->in_run)
    event_loop_run(scheduler->loop);
  event_loop_on_signal(scheduler->loop, NULL, NULL);
  if (scheduler->failed)
    *error = scheduler->failure;
  return !scheduler->failed;
}

bool scheduler_close(Scheduler *scheduler, bool ok, Error *error) {
  scheduler_stop(scheduler, NULL);
  alarm_cancel(scheduler->loop, &scheduler->refill);
  for (size_t i = 0; i < scheduler->worker_count; i++)
    if (scheduler->workers[i].channel)
      channel_shut_down(scheduler->workers[i].channel);
  while (scheduler->open_handles)
    uv_run(event_loop_uv(scheduler->loop), UV_RUN_ONCE);
  for (size_t id = 0; id < scheduler->ticket_count; id++)
    if (scheduler->tickets[id])
      free_ticket(scheduler, scheduler->tickets[id]);
  for (size_t i = 0; i < scheduler->worker_count; i++)
    free(scheduler->workers[i].maps);
  free(scheduler->workers);
  free((void *)scheduler->tickets);
  bool clean = !scheduler->unclean_exit;
  free(scheduler);
  return ok && (clean || FAIL(error, "a worker process failed"));
}
