#include "server/process/entries/installer.h"

#include "common/base/alloc.h"
#include "server/process/entries/layout.h"
#include "server/support/file.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/statvfs.h>
#include <sys/wait.h>
#include <unistd.h>

#define ARCHIVE_MOUNT "/archive"

enum { REACHES_OUTSIDE = 90, INSTALL_HELPERS = 8, LEAST_FREE_BYTES = 1 << 20 };
static const double inspection_period_s = 0.25;

/* tar would leave out or rename the members that reach outside; they refuse the entry instead.
 * Into a link to the outside, which tar makes last, it writes nothing and fails. */
static const char unpack_script[] =
    "if tar -tPf \"$1\" 2>/dev/null | grep -E -m 1 '^/|(^|/)[.][.](/|$)'; then exit 90; fi\n"
    "complaint=$(tar -xf \"$1\" --no-same-owner --no-same-permissions 2>&1); status=$?\n"
    "chmod -R u+rwX .\n"
    "links=$(find . -type l \\( -lname '/*' -o -lname '*..*' \\) -printf '%P\\n')\n"
    "if [ $status != 0 ] && [ -n \"$links\" ]; then echo \"the link $links\"; exit 90; fi\n"
    "echo \"$complaint\" | head -n 1; exit $status";

/* Scripts that were saved on Windows have no permissions, and line ends that sh cannot take. */
static const char install_script[] =
    "cr=$(printf '\\r')\n"
    "for script in bin/run run bin/install install; do\n"
    "  [ -f $script ] && chmod +x $script && IFS= read -r first < $script || continue\n"
    "  case $first in '#!'*\"$cr\") sed -i 's/\\r$//' $script; esac\n"
    "done 2>/dev/null\n"
    "[ -z \"$1\" ] || \"$1\"; exit $?";

typedef struct Installer Installer;

typedef struct Task {
  Installer *installer;
  Entry *entry;
  char *folder;
  bool unpacking;
  BotProcess *process; /* NULL while the task is free */
  Alarm inspection;
  uint64_t deadline_ns;
} Task;

struct Installer {
  EventLoop *loop;
  EntryList *field;
  const bool *wanted;
  const InstallOptions *options;
  size_t next;
  Task *tasks;
  int64_t running;
  bool stopped;
  Error *error;
};

static void stop(Installer *installer) {
  installer->stopped = true;
  for (int64_t i = 0; i < installer->options->jobs; i++)
    if (installer->tasks[i].process)
      bot_process_stop(installer->tasks[i].process, 0);
}

static const char *step_name(const Task *task) {
  return task->unpacking ? "unpacking it" : "its install step";
}

static void check_size(Task *task) {
  if (!task->entry->bot->refusal && layout_is_too_large(task->folder))
    bot_refuse(task->entry->bot, "%s went past the limit of %d MB or %d files", step_name(task),
               ENTRY_SIZE_LIMIT_MB, ENTRY_FILE_LIMIT);
}

static void inspect(void *context) {
  Task *task = context;
  if (uv_hrtime() > task->deadline_ns)
    bot_refuse(task->entry->bot, "%s took longer than the limit of %g s; --install-time raises it",
               step_name(task), task->installer->options->time_s);
  check_size(task);
  if (task->entry->bot->refusal)
    bot_process_stop(task->process, 0);
  else
    alarm_set_after(task->installer->loop, &task->inspection, inspection_period_s);
}

static void on_step_exit(void *context, BotExit exit);

static void start_step(Task *task, const char *folder, const char *script, const char *argument) {
  Installer *installer = task->installer;
  const EntryList *field = installer->field;
  Strings command = {0};
  if (field->confined) {
    Mounts visible = {0};
    mounts_add(&visible, MOUNT_WRITABLE, ENTRY_MOUNT, folder);
    if (task->unpacking)
      mounts_add(&visible, MOUNT_SHOWN, ARCHIVE_MOUNT, argument);
    sandbox_add_command(&field->sandbox, &visible, &field->secrets, &(Strings){0}, ENTRY_MOUNT,
                        &command);
    mounts_free(&visible);
  }
  const char *const words[] = {"/bin/sh", "-c", script, "sh",
                               field->confined && task->unpacking ? ARCHIVE_MOUNT : argument};
  for (size_t i = 0; i < COUNT_OF(words); i++)
    strings_add(&command, words[i]);
  strings_take(&command, NULL);
  Launch launch = {.argv = (const char *const *)command.items,
                   .folder = folder,
                   .limits = installer->options->limits};
  /* A trial's CPU time is not meant for a compiler. */
  launch.limits.cpu_s = 0;
  launch.helpers = INSTALL_HELPERS;
  task->process = bot_process_start(installer->loop, &launch, on_step_exit, task, installer->error);
  strings_free(&command);
  if (!task->process) {
    stop(installer);
    return;
  }
  installer->running++;
  task->deadline_ns = uv_hrtime() + (uint64_t)(installer->options->time_s * 1e9);
  alarm_set_after(installer->loop, &task->inspection, inspection_period_s);
}

static void start_install(Task *task) {
  char *root = layout_root(task->folder);
  char *script = layout_script(root, "install");
  task->unpacking = false;
  start_step(task, root, install_script, script ? script : "");
  free(script);
  free(root);
}

static void make_ready(const Task *task) {
  Entry *entry = task->entry;
  Bot *bot = entry->bot;
  char *root = layout_root(task->folder);
  char *run = layout_script(root, "run");
  entry->ready = true;
  if (run) {
    free(bot->command);
    bot->command = run;
    bot->folder = root;
    Mounts visible = {0};
    layout_add_view(root, &visible);
    if (task->installer->field->confined)
      entry_list_confine(task->installer->field, entry, &visible, ENTRY_MOUNT);
    mounts_free(&visible);
  } else {
    bot_refuse(bot, "it has no bin/run");
    free(root);
  }
}

static char *ready_mark(const Task *task) {
  return alloc_format("%s.ready", task->folder);
}

/* A compiler's first error, or else the last line. */
static Span telling_line(Span log) {
  static const char mark[] = "error:";
  Span line = {"", 0};
  Span rest = span_trim(log);
  while (rest.length && !memmem(line.data, line.length, mark, strlen(mark)))
    span_line(&rest, &line);
  return line;
}

static void blame(Task *task, const BotExit *exit) {
  Bot *bot = task->entry->bot;
  Text ending = {0};
  bot_exit_describe(exit, &ending);
  Span line = telling_line(text_span(&exit->log));
  if (task->unpacking && WEXITSTATUS(exit->report.status) == REACHES_OUTSIDE)
    bot_refuse(bot, "its archive reaches outside its folder: %s", span_quote(line).text);
  else if (task->unpacking && !exit->report.limit[0])
    bot_refuse(bot, "its archive cannot be unpacked: %s", span_quote(line).text);
  else
    bot_refuse(bot, "%s %s%s%s", step_name(task), text_string(&ending), line.length ? ": " : "",
               line.length ? span_quote(line).text : "");
  text_free(&ending);
}

static bool is_disk_full(const char *folder) {
  struct statvfs disk;
  return !statvfs(folder, &disk) && disk.f_blocks &&
         disk.f_bavail * disk.f_frsize < LEAST_FREE_BYTES;
}

/* The entry is not blamed for the organiser's disk. */
static bool conclude(Task *task, const BotExit *exit, Error *error) {
  Bot *bot = task->entry->bot;
  char *log = alloc_format("%s.log", task->folder);
  char *mark = ready_mark(task);
  if (!bot->refusal)
    make_ready(task);
  bool ok = (!bot->refusal || !is_disk_full(task->folder) ||
             FAIL(error, "%s: the disk is full", task->folder)) &&
            (!exit->log.length || file_write(log, text_span(&exit->log), error)) &&
            (bot->refusal || file_write(mark, span_of(""), error));
  if (bot->refusal)
    path_remove(task->folder);
  if (ok && bot->refusal)
    fprintf(stderr, "%s cannot play: %s%s%s\n", span_quote(span_of(bot->label)).text, bot->refusal,
            exit->log.length ? "; see " : "", exit->log.length ? log : "");
  task->entry->ready = true;
  free(mark);
  free(log);
  return ok;
}

/* Each version of an entry has its own. The caller frees it. */
static char *folder_for(const Installer *installer, const Entry *entry) {
  Digest digest = digest_start();
  digest_add(&digest, span_of(entry->bot->label));
  digest_add(&digest, span_of(entry->fingerprint.hex));
  digest_add(&digest,
             span_of(installer->field->confined ? ENTRY_MOUNT : installer->options->folder));
  Text folder = {0};
  text_format(&folder, "%s/", installer->options->folder);
  text_add_file_name(&folder, entry->bot->label);
  text_format(&folder, "-%.16s", digest_finish(&digest).hex);
  return folder.data;
}

static void begin(Installer *installer, Task *task, Entry *entry) {
  free(task->folder);
  task->folder = folder_for(installer, entry);
  task->installer = installer;
  task->entry = entry;
  task->unpacking = entry->kind == ENTRY_ARCHIVE;
  task->inspection = (Alarm){.ring = inspect, .context = task};
  char *mark = ready_mark(task);
  bool installed = !access(mark, F_OK) && file_is_folder(task->folder);
  if (!installed) {
    unlink(mark);
    path_remove(task->folder);
  }
  free(mark);
  if (installed)
    make_ready(task);
  else if (!file_make_folder(task->folder, installer->error) ||
           !layout_copy(entry, task->folder, installer->error))
    stop(installer);
  else if (task->unpacking)
    start_step(task, task->folder, unpack_script, entry->source);
  else
    start_install(task);
}

static bool is_due(const Installer *installer, size_t index) {
  return installer->wanted[index] && !installer->field->entries[index].ready;
}

static void keep_busy(Installer *installer, Task *task) {
  for (; !task->process && !installer->stopped && installer->next < installer->field->count;
       installer->next++)
    if (is_due(installer, installer->next))
      begin(installer, task, &installer->field->entries[installer->next]);
}

static void on_step_exit(void *context, BotExit exit) {
  Task *task = context;
  Installer *installer = task->installer;
  alarm_cancel(installer->loop, &task->inspection);
  task->process = NULL;
  installer->running--;
  if (exit.report.signalled && !installer->stopped) {
    error_set(installer->error, "interrupted");
    stop(installer);
  }
  if (!installer->stopped) {
    check_size(task);
    if (exit.unreported || exit.report.status || exit.report.limit[0])
      blame(task, &exit);
    if (task->unpacking && !task->entry->bot->refusal)
      start_install(task);
    else if (!conclude(task, &exit, installer->error))
      stop(installer);
  }
  text_free(&exit.log);
  keep_busy(installer, task);
  if (!installer->running)
    uv_stop(event_loop_uv(installer->loop));
}

static void on_signal(void *context) {
  Installer *installer = context;
  error_set(installer->error, "interrupted");
  stop(installer);
}

/* Only the organiser may enter: an install step can make files that run with their rights. The
 * lock makes shards that share a store take turns. */
static int open_locked(const char *folder, Error *error) {
  if (!file_make_folder(folder, error))
    return -1;
  chmod(folder, S_IRWXU);
  char *path = alloc_format("%s/lock", folder);
  int lock = open(path, O_RDWR | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR);
  if (lock < 0)
    error_set(error, "%s: %s", path, strerror(errno));
  else
    flock(lock, LOCK_EX);
  free(path);
  return lock;
}

bool installer_run(EventLoop *loop, EntryList *field, const bool *wanted,
                   const InstallOptions *options, Error *error) {
  Installer installer = {
      .loop = loop, .field = field, .wanted = wanted, .options = options, .error = error};
  while (installer.next < field->count && !is_due(&installer, installer.next))
    installer.next++;
  if (installer.next == field->count)
    return true;
  int lock = open_locked(options->folder, error);
  if (lock < 0)
    return false;
  installer.tasks = NEW(Task, (size_t)options->jobs);
  event_loop_on_signal(loop, on_signal, &installer);
  for (int64_t i = 0; i < options->jobs; i++)
    keep_busy(&installer, &installer.tasks[i]);
  while (installer.running)
    event_loop_run(loop);
  event_loop_on_signal(loop, NULL, NULL);
  for (int64_t i = 0; i < options->jobs; i++)
    free(installer.tasks[i].folder);
  free(installer.tasks);
  close(lock);
  return !installer.stopped;
}
