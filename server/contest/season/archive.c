#include "server/contest/season/archive.h"

#include "common/base/alloc.h"
#include "server/contest/job_logs.h"
#include "server/support/file.h"
#include "server/support/paths.h"

#include <unistd.h>

enum { BLOCK_BYTES = 512 };

static char *output_path(const char *recording, int seat) {
  return alloc_format("%s.%d.log", recording, seat);
}

static void count_file(Archive *archive, const char *path) {
  struct stat status;
  if (stat(path, &status))
    return;
  RESERVE(archive->files, archive->capacity, archive->count + 1);
  archive->files[archive->count] =
      (ArchivedFile){alloc_string(path), status.st_blocks * BLOCK_BYTES};
  archive->bytes += archive->files[archive->count++].bytes;
}

static void keep_to_budget(Archive *archive) {
  while (archive->bytes > archive->budget) {
    ArchivedFile *oldest = &archive->files[archive->first++];
    unlink(oldest->path);
    free(oldest->path);
    archive->bytes -= oldest->bytes;
  }
  if (archive->first > archive->count / 2) {
    archive->count -= archive->first;
    memmove(archive->files, archive->files + archive->first, archive->count * sizeof(ArchivedFile));
    archive->first = 0;
  }
}

/* A recording's name starts with its number. */
static int by_number(const void *left, const void *right) {
  long long a = strtoll(basename(((const ArchivedFile *)left)->path), NULL, 10);
  long long b = strtoll(basename(((const ArchivedFile *)right)->path), NULL, 10);
  return (a > b) - (a < b);
}

bool archive_open(Archive *archive, const char *folder, int64_t budget, Error *error) {
  *archive = (Archive){.budget = budget};
  Strings paths = {0};
  bool ok = path_list_folder(folder, &paths, error);
  for (size_t i = 0; i < paths.count; i++)
    count_file(archive, paths.items[i]);
  strings_free(&paths);
  if (archive->count)
    qsort(archive->files, archive->count, sizeof(ArchivedFile), by_number);
  keep_to_budget(archive);
  return ok;
}

void archive_free(Archive *archive) {
  for (size_t i = archive->first; i < archive->count; i++)
    free(archive->files[i].path);
  free(archive->files);
}

/* On a full disk the output is lost, as the recording is. The result does not depend on either. */
void archive_add(Archive *archive, const JobResult *result) {
  if (!result->recording)
    return;
  count_file(archive, result->recording);
  for (int seat = 0; seat < SEAT_LIMIT; seat++) {
    Span log = log_last_bytes(result->logs[seat], ARCHIVED_OUTPUT_LIMIT);
    char *path = output_path(result->recording, seat);
    if (log.length && file_write(path, log, &(Error){0}))
      count_file(archive, path);
    free(path);
  }
  keep_to_budget(archive);
}

void archive_read_output(const char *recording, int seat, Text *output) {
  char *path = output_path(recording, seat);
  file_read(path, ARCHIVED_OUTPUT_LIMIT, output, &(Error){0});
  free(path);
}
