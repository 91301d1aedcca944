#include "server/process/entries/installer.h"

#include "common/base/alloc.h"
#include "server/net/channel.h"
#include "server/process/entries/preparation.h"
#include "server/process/fork.h"
#include "server/support/file.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/queue.h>
#include <sys/socket.h>
#include <unistd.h>

typedef struct Task {
  TAILQ_ENTRY(Task) link;
  Installer *installer;
  Entry *entry;
  EntryStage goal;
  EntryCallback *callback;
  void *context;
  pid_t pid;
  Connection *connection;
  Text answer;
} Task;

typedef TAILQ_HEAD(Tasks, Task) Tasks;

struct Installer {
  EventLoop *loop;
  const InstallOptions *options;
  Sandbox sandbox;
  Tasks waiting, running;
  int64_t running_count;
  Alarm review;
};

/* A string that the entry owns, and that may be NULL. */
static void owned_packet(Packet *packet, char **string) {
  const char *value = *string;
  packet_string(packet, &value);
  if (!packet->out) {
    free(*string);
    *string = value ? alloc_string(value) : NULL;
  }
}

/* All that a preparation changes. */
static void entry_packet(Packet *packet, Entry *entry) {
  PACKET_VALUE(packet, entry->stage);
  PACKET_VALUE(packet, entry->fingerprint);
  PACKET_VALUE(packet, entry->bot->is_script);
  char **strings[] = {&entry->bot->command, &entry->bot->refusal, &entry->summary, &entry->note,
                      &entry->log_path};
  for (size_t i = 0; i < COUNT_OF(strings); i++)
    owned_packet(packet, strings[i]);
  Span log = text_span(&entry->log);
  packet_span(packet, &log);
  size_t count = entry->sandbox.count;
  PACKET_VALUE(packet, count);
  if (!packet->out) {
    text_truncate(&entry->log, 0);
    text_add_span(&entry->log, log);
    while (entry->sandbox.count < count)
      strings_take(&entry->sandbox, NULL);
  }
  for (size_t i = 0; i < count; i++)
    owned_packet(packet, &entry->sandbox.items[i]);
  entry->bot->sandbox = (StringList){.items = (const char **)entry->sandbox.items, .count = count};
}

/* The arena's connections must end when it closes them. Their numbers stay taken, since libuv still
 * holds two of them for its own and closes those at each fork. */
static void release_descriptors(int kept) {
  Strings paths = {0};
  path_list_folder("/proc/self/fd", &paths, &(Error){0});
  int nothing = open("/dev/null", O_RDWR | O_CLOEXEC);
  for (size_t i = 0; i < paths.count; i++) {
    int fd = (int)strtol(basename(paths.items[i]), NULL, 10);
    if (fd > STDERR_FILENO && fd != kept)
      dup3(nothing, fd, O_CLOEXEC);
  }
  strings_free(&paths);
}

/* It keeps every signal blocked: the arena alone decides when it is to stop. */
static _Noreturn void work(const Task *task, int arena) {
  const Installer *installer = task->installer;
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  prctl(PR_SET_NAME, "syrtis-install");
  release_descriptors(arena);
  Error error;
  bool ok =
      prepare_entry(installer->options, installer->options->confined ? &installer->sandbox : NULL,
                    task->entry, task->goal, &error);
  Text answer = {0};
  Packet packet = {.out = &answer};
  packet_string(&packet, &(const char *){ok ? NULL : error.message});
  entry_packet(&packet, task->entry);
  _exit(send(arena, answer.data, answer.length, MSG_NOSIGNAL) != (ssize_t)answer.length);
}

/* Gives whether its process had sent its whole answer. */
static bool reap(Task *task) {
  connection_close(task->connection);
  int status = fork_await_exit(task->pid);
  TAILQ_REMOVE(&task->installer->running, task, link);
  task->installer->running_count--;
  return !status;
}

static void finish(Task *task, const Error *failure) {
  task->callback(task->context, task->entry, failure);
  text_free(&task->answer);
  free(task);
}

static void on_bytes(void *context, Span bytes) {
  text_add_span(&((Task *)context)->answer, bytes);
}

static void on_end(void *context) {
  Task *task = context;
  Packet packet = {.rest = text_span(&task->answer)};
  const char *message = "lost the process that installs entries";
  if (reap(task))
    packet_string(&packet, &message);
  Error failure;
  if (message)
    error_set(&failure, "%s", message);
  else
    entry_packet(&packet, task->entry);
  alarm_set(task->installer->loop, &task->installer->review, 0);
  finish(task, message ? &failure : NULL);
}

static bool start(Task *task, Error *error) {
  static const ConnectionHandlers handlers = {.on_bytes = on_bytes, .on_end = on_end};
  int arena = -1;
  task->pid = fork_connected(task->installer->loop, &task->connection, &arena);
  if (!task->pid)
    work(task, arena);
  if (task->pid < 0)
    return FAIL(error, "cannot install an entry: %s", strerror(errno));
  connection_attend(task->connection, &handlers, task);
  return true;
}

static void review(void *context) {
  Installer *installer = context;
  for (Task *task; installer->running_count < installer->options->jobs &&
                   (task = TAILQ_FIRST(&installer->waiting));) {
    TAILQ_REMOVE(&installer->waiting, task, link);
    Error error;
    if (start(task, &error)) {
      TAILQ_INSERT_TAIL(&installer->running, task, link);
      installer->running_count++;
    } else {
      finish(task, &error);
    }
  }
}

/* Only the organiser may enter: an install step can make files that run with their rights. Files
 * must get the organiser's own group, the only one that a sandbox knows, and not the folder's. */
static bool make_folder(const char *folder, Error *error) {
  return file_make_folder(folder, error) &&
         (!chmod(folder, S_IRWXU) || FAIL(error, "%s: %s", folder, strerror(errno)));
}

Installer *installer_create(EventLoop *loop, const InstallOptions *options, Error *error) {
  Installer *installer = NEW(Installer, 1);
  *installer = (Installer){
      .loop = loop, .options = options, .review = {.ring = review, .context = installer}};
  TAILQ_INIT(&installer->waiting);
  TAILQ_INIT(&installer->running);
  Sandbox *sandbox = &installer->sandbox;
  if (make_folder(options->folder, error) &&
      (!options->confined ||
       (sandbox_init(sandbox, &options->shared, options->limits.output_mb, error) &&
        sandbox_check(sandbox, options->folder, options->always_confined, error))))
    return installer;
  rmdir(options->folder);
  installer_free(installer);
  return NULL;
}

void installer_add(Installer *installer, Entry *entry, EntryStage goal, EntryCallback *callback,
                   void *context) {
  Task *task = NEW(Task, 1);
  *task = (Task){.installer = installer,
                 .entry = entry,
                 .goal = goal,
                 .callback = callback,
                 .context = context};
  TAILQ_INSERT_TAIL(&installer->waiting, task, link);
  alarm_set(installer->loop, &installer->review, 0);
}

void installer_free(Installer *installer) {
  if (!installer)
    return;
  alarm_cancel(installer->loop, &installer->review);
  /* A step's keeper kills it once the process that started it is gone. */
  for (Task *task; (task = TAILQ_FIRST(&installer->running));) {
    kill(task->pid, SIGKILL);
    reap(task);
    TAILQ_INSERT_TAIL(&installer->waiting, task, link);
  }
  for (Task *task = TAILQ_FIRST(&installer->waiting), *next; task; task = next) {
    next = TAILQ_NEXT(task, link);
    text_free(&task->answer);
    free(task);
  }
  sandbox_free(&installer->sandbox);
  free(installer);
}
