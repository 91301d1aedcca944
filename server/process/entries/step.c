#include "common/base/alloc.h"
#include "server/process/bot_process.h"
#include "server/process/entries/preparation.h"
#include "server/process/entries/tree.h"
#include "server/process/entries/unpack.h"
#include "server/support/file.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

/* The arena's own processes round a step: bubblewrap, syrtis-init and sh. */
enum { STEP_HELPERS = 3, QUOTED_LIMIT = 140 };

/* Megabytes that must be free after a step for its ending to be the entry's doing. */
enum { ROOM_AFTER_SUCCESS_MB = 1, ROOM_AFTER_FAILURE_MB = 16 };

static const double inspection_period_s = 0.25;

typedef struct Supervisor {
  Preparation *work;
  const Step *step;
  EventLoop *loop;
  BotProcess *process;
  Alarm inspection;
  Allowance allowance;
  bool stopped;
  BotExit exit;
} Supervisor;

static bool check_size(Supervisor *supervisor) {
  const Step *step = supervisor->step;
  if (step->unpacks || !tree_is_too_large(step->folder))
    return true;
  char *what = alloc_format("%s went", step->name);
  tree_refuse_size(&supervisor->work->problem, what);
  free(what);
  return false;
}

static bool check_time(Supervisor *supervisor) {
  double limit_s = supervisor->work->options->time_s;
  if (!supervisor->allowance.period_s) {
    supervisor->allowance = allowance_begin(limit_s, limit_s);
    supervisor->allowance.period_s = inspection_period_s;
  }
  return allowance_charge(&supervisor->allowance, bot_process_activity(supervisor->process)) ==
             ALLOWANCE_LEFT ||
         REFUSE(&supervisor->work->problem,
                "%s took longer than the limit of %g s; --install-time raises it",
                supervisor->step->name, limit_s);
}

static void inspect(void *context) {
  Supervisor *supervisor = context;
  if ((supervisor->stopped = !check_time(supervisor) || !check_size(supervisor)))
    bot_process_stop(supervisor->process, 0);
  else
    alarm_set_after(supervisor->loop, &supervisor->inspection, inspection_period_s);
}

static void on_process_exit(void *context, BotExit exit) {
  Supervisor *supervisor = context;
  alarm_cancel(supervisor->loop, &supervisor->inspection);
  supervisor->exit = exit;
}

/* Ends with NULL. */
static Strings command_line(const Preparation *work, const Step *step) {
  Strings words = {0};
  if (work->sandbox) {
    Mounts visible = {0};
    mounts_add(&visible, MOUNT_WRITABLE, ENTRY_MOUNT, step->folder);
    char *unpacker = file_beside_program("syrtis-unpack");
    mounts_show(&visible, unpacker);
    free(unpacker);
    sandbox_add_command(work->sandbox, &visible, work->options->secrets, ENTRY_MOUNT, &words);
    mounts_free(&visible);
    strings_take(&words, file_beside_program("syrtis-init"));
  } else {
    strings_add_words(&words, "/bin/sh -c");
  }
  strings_add(&words, step->script);
  strings_take(&words, NULL);
  return words;
}

static bool supervise(Supervisor *supervisor) {
  Preparation *work = supervisor->work;
  Strings words = command_line(work, supervisor->step);
  Launch launch = {.argv = (const char *const *)words.items,
                   .folder = supervisor->step->folder,
                   .limits = work->options->limits,
                   .helpers = STEP_HELPERS};
  /* A trial's CPU time is not meant for a compiler, nor its file size for what was handed in. */
  launch.limits.cpu_s = 0;
  if (supervisor->step->unpacks)
    launch.limits.output_mb = 0;
  supervisor->loop = event_loop_create();
  supervisor->inspection = (Alarm){.ring = inspect, .context = supervisor};
  Error error;
  supervisor->process =
      bot_process_start(supervisor->loop, &launch, on_process_exit, supervisor, &error);
  if (supervisor->process)
    alarm_set_after(supervisor->loop, &supervisor->inspection, inspection_period_s);
  event_loop_free(supervisor->loop);
  strings_free(&words);
  return supervisor->process || GIVE_UP(&work->problem, "%s", error.message);
}

/* By trying, since a quota does not show in the disk's figures. */
static bool has_room(Preparation *work, off_t megabytes) {
  const char *path = preparation_path(work, "room");
  int fd = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR);
  int failure = fd < 0 ? errno : posix_fallocate(fd, 0, megabytes << 20);
  unlink(path);
  if (fd >= 0)
    close(fd);
  return failure != ENOSPC && failure != EDQUOT;
}

static bool mentions(Span log, int error_number) {
  const char *message = strerror(error_number);
  return memmem(log.data, log.length, message, strlen(message)) != NULL;
}

/* A compiler that meets a full disk deletes what it wrote, so the disk need not be full afterwards.
 * Its complaint is believed unless there is room for the largest entry. */
static bool check_disk(Preparation *work, Span log, bool failed) {
  off_t needed_mb = mentions(log, ENOSPC) || mentions(log, EDQUOT) ? ENTRY_SIZE_LIMIT_MB
                    : failed                                       ? ROOM_AFTER_FAILURE_MB
                                                                   : ROOM_AFTER_SUCCESS_MB;
  return has_room(work, needed_mb) ||
         GIVE_UP(&work->problem, "%s: the disk is full, or too nearly so to install %s",
                 work->options->folder, span_quote(span_of(work->entry->bot->label)).text);
}

/* A compiler's first error, or else the last line; make only repeats that something failed. */
static Span line_with_cause(Span log) {
  static const char mark[] = "error:";
  Span found = {"", 0};
  Span rest = span_trim(log);
  for (Span line; !memmem(found.data, found.length, mark, strlen(mark)) && span_line(&rest, &line);)
    if (!found.length || !memmem(line.data, line.length, "] Error ", strlen("] Error ")))
      found = line;
  return found;
}

static bool blame(Preparation *work, const Step *step, const BotExit *exit) {
  Span line = line_with_cause(text_span(&exit->log));
  int status = step->unpacks && !exit->report.limit[0] ? WEXITSTATUS(exit->report.status) : 0;
  if (status == UNPACK_CANNOT_WRITE)
    return GIVE_UP(&work->problem, "%s: %.*s", work->options->folder, (int)line.length, line.data);
  if (status == UNPACK_REFUSED)
    return REFUSE(&work->problem, "%.*s", (int)line.length, line.data);
  Text ending = {0};
  bot_exit_describe(exit, &ending);
  if (line.length > QUOTED_LIMIT)
    line.length = span_utf8_length((Span){line.data, QUOTED_LIMIT});
  text_add(&ending, line.length ? ": " : "");
  text_add_printable(&ending, line);
  error_set(&work->problem.error, "%s %s", step->name, text_string(&ending));
  text_free(&ending);
  return false;
}

static bool judge(Supervisor *supervisor) {
  Preparation *work = supervisor->work;
  const BotExit *exit = &supervisor->exit;
  if (exit->report.signalled || exit->unreported)
    return GIVE_UP(&work->problem, "interrupted");
  if (supervisor->stopped || !check_size(supervisor))
    return false;
  bool failed = exit->report.status || exit->report.limit[0];
  return (supervisor->step->unpacks || check_disk(work, text_span(&exit->log), failed)) &&
         (!failed || blame(work, supervisor->step, exit));
}

bool preparation_run(Preparation *work, const Step *step) {
  Supervisor supervisor = {.work = work, .step = step};
  bool ok = supervise(&supervisor) && judge(&supervisor);
  if (!step->unpacks)
    text_add_span(&work->entry->log, text_span(&supervisor.exit.log));
  text_free(&supervisor.exit.log);
  return ok;
}
