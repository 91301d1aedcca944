#include "server/contest/season/uploads.h"

#include "common/base/alloc.h"
#include "server/support/file.h"
#include "server/support/paths.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <math.h>
#include <unistd.h>

char *uploads_path(const Uploads *uploads, int64_t id, const char *name) {
  return alloc_format("%s/%" PRId64 "/%s", uploads->folder, id, name);
}

static void remove_files(const Uploads *uploads, int64_t id) {
  char *folder = uploads_path(uploads, id, "");
  path_remove(folder);
  free(folder);
}

void uploads_tidy(const Uploads *uploads) {
  Strings paths = {0};
  path_list_folder(uploads->folder, &paths, &(Error){0});
  for (size_t i = 0; i < paths.count; i++)
    if (file_is_regular(paths.items[i]))
      unlink(paths.items[i]);
  strings_free(&paths);
}

static bool is_file_name(const char *name) {
  size_t length = strlen(name);
  for (size_t i = 0; i < length; i++)
    if (iscntrl((unsigned char)name[i]) || strchr("/\\", name[i]))
      return false;
  return length && length <= FILE_NAME_LIMIT && !strchr(".-", *name) &&
         span_utf8_length(span_of(name)) == length;
}

static bool is_in_use(const Submission *submission) {
  return submission_is_pending(submission) || submission->state == SUBMISSION_PLAYING;
}

double uploads_wait_s(const Uploads *uploads, const Submissions *sent) {
  if (!sent->count)
    return 0;
  double since_s = (double)(season_now_ms() - sent->items[sent->count - 1].sent_ms) / 1000;
  return fmax(0, uploads->gap_s - fmax(0, since_s));
}

static Denial judge(const Uploads *uploads, const Upload *upload, Submissions *sent, Error *error) {
  if (season_is_past_deadline(uploads->terms))
    return DENY(DENIAL_TOO_LATE, error, "the deadline has passed");
  if (upload->bytes > (int64_t)UPLOAD_LIMIT_MB << 20)
    return DENY(DENIAL_TOO_LARGE, error, "the file is larger than the limit of %d MB",
                UPLOAD_LIMIT_MB);
  if (!is_file_name(upload->name))
    return DENY(DENIAL_INVALID, error,
                "name the file, as in ?name=bot.zip: up to %d bytes, without a folder, and not "
                "starting with \".\" or \"-\"",
                FILE_NAME_LIMIT);
  if (!submissions_of_team(uploads->store, upload->team, sent, error))
    return DENIAL_FAILURE;
  int pending = 0;
  int64_t needed = upload->bytes;
  for (const Submission *each = sent->items; each < sent->items + sent->count; each++) {
    pending += submission_is_pending(each);
    needed += is_in_use(each) ? each->bytes : 0;
  }
  double wait_s = uploads_wait_s(uploads, sent);
  if (wait_s > 0)
    return DENY(DENIAL_TOO_SOON, error, "a team may send a bot every %g s; try again in %.0f s",
                uploads->gap_s, ceil(wait_s));
  if (pending >= PENDING_LIMIT)
    return DENY(DENIAL_TOO_SOON, error, "%d of your bots are still to be checked", pending);
  if (needed > uploads->budget)
    return DENY(DENIAL_TOO_LARGE, error,
                "with your bots that are in use, that is more than a team's %" PRId64 " MB",
                uploads->budget >> 20);
  return DENIAL_NONE;
}

Denial uploads_judge(const Uploads *uploads, const Upload *upload, Error *error) {
  Submissions sent = {0};
  Denial denial = judge(uploads, upload, &sent, error);
  submissions_free(&sent);
  return denial;
}

Denial uploads_deny_write(int failure, Error *error) {
  return DENY(failure == ENOSPC || failure == EDQUOT ? DENIAL_NO_SPACE : DENIAL_FAILURE, error,
              "the server cannot keep the file: %s", strerror(failure));
}

static bool sync_path(const char *path) {
  int fd = open(path, O_RDONLY | O_CLOEXEC);
  bool ok = fd >= 0 && !fsync(fd);
  if (fd >= 0)
    close(fd);
  return ok;
}

/* A kill before the commit leaves a folder under an id that is then given out again. */
static Denial place_file(const Uploads *uploads, const Upload *upload, int64_t id, Error *error) {
  remove_files(uploads, id);
  char *folder = uploads_path(uploads, id, "");
  char *path = uploads_path(uploads, id, upload->name);
  bool ok = !mkdir(folder, S_IRWXU) && !link(upload->path, path) && sync_path(path) &&
            sync_path(folder) && sync_path(uploads->folder);
  Denial denial = ok ? DENIAL_NONE : uploads_deny_write(errno, error);
  free(path);
  free(folder);
  return denial;
}

/* Rejected files go first. A file is deleted only once the store has forgotten it. */
static void make_room(const Uploads *uploads, const Submissions *sent, int64_t bytes) {
  static const SubmissionState order[] = {SUBMISSION_REJECTED, SUBMISSION_REPLACED};
  const Submission *end = sent->items + sent->count;
  for (const Submission *each = sent->items; each < end; each++)
    bytes += each->bytes;
  for (size_t i = 0; i < COUNT_OF(order); i++) {
    for (const Submission *each = sent->items; each < end && bytes > uploads->budget; each++) {
      if (each->state == order[i] && each->bytes &&
          submission_forget_file(uploads->store, each->id, &(Error){0})) {
        remove_files(uploads, each->id);
        bytes -= each->bytes;
      }
    }
  }
}

static Denial store_upload(const Uploads *uploads, const Upload *upload, int64_t *id,
                           Error *error) {
  store_begin(uploads->store);
  Denial denial =
      submission_add(uploads->store, upload->team, upload->name, upload->bytes, id, error)
          ? place_file(uploads, upload, *id, error)
          : DENIAL_FAILURE;
  if (store_end(uploads->store, !denial, error))
    return DENIAL_NONE;
  remove_files(uploads, *id);
  return denial ? denial : DENIAL_FAILURE;
}

Denial uploads_keep(const Uploads *uploads, const Upload *upload, int64_t *id, Error *error) {
  Submissions sent = {0};
  Denial denial = judge(uploads, upload, &sent, error);
  if (!denial && !upload->bytes)
    denial =
        DENY(DENIAL_INVALID, error, "the file is empty; curl sends one with --data-binary @FILE");
  if (!denial && !(denial = store_upload(uploads, upload, id, error)))
    make_room(uploads, &sent, upload->bytes);
  submissions_free(&sent);
  return denial;
}
