#include "server/referee/recording/destination.h"

#include "common/base/alloc.h"
#include "server/referee/recording/format.h"
#include "server/referee/recording/recording.h"
#include "server/support/file.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

enum { NUMBER_LIMIT = 1000000000, FILE_MODE = 0666 };

static bool holds_data(const char *path) {
  struct stat status;
  return !stat(path, &status) && S_ISREG(status.st_mode) && status.st_size > 0;
}

static bool open_folder(Destination *destination, Error *error) {
  const char *path = destination->path;
  if (!access(path, F_OK) && !file_is_folder(path))
    return FAIL(error, "%s is a file, but several trials need a folder", path);
  if (!file_make_folder(path, error))
    return false;
  DIR *folder = access(path, W_OK) ? NULL : opendir(path);
  if (!folder)
    return FAIL(error, "%s: %s", path, strerror(errno));
  for (const struct dirent *entry; (entry = readdir(folder));) {
    unsigned long number = strtoul(entry->d_name, NULL, 10);
    if (number > destination->last_number && number < NUMBER_LIMIT)
      destination->last_number = number;
  }
  closedir(folder);
  return true;
}

static bool check_file(const char *path, Error *error) {
  if (holds_data(path) && !recording_has_signature(path))
    return FAIL(error, "%s is there already, and is no recording", path);
  if (!access(path, F_OK))
    return !access(path, W_OK) || FAIL(error, "%s: %s", path, strerror(errno));
  char *folder = file_folder(path);
  bool usable = file_make_folder(folder, error) &&
                (!access(folder, W_OK) || FAIL(error, "%s: %s", path, strerror(errno)));
  free(folder);
  return usable;
}

bool destination_open(Destination *destination, const char *path, bool several, Error *error) {
  if (!*path)
    return FAIL(error, "--record needs a path");
  bool is_folder = !*basename(path) || file_is_folder(path);
  *destination = (Destination){.path = path, .folder = several || is_folder};
  if (destination->folder ? open_folder(destination, error) : check_file(path, error))
    return true;
  error_prefix(error, "cannot record");
  return false;
}

/* Makes an empty file, or fails with EEXIST. */
static bool claim(const char *path) {
  int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, FILE_MODE);
  return fd >= 0 && !close(fd);
}

static void add_name_part(Text *name, const char *part) {
  text_add_char(name, '-');
  text_add_file_name(name, part);
}

static char *claim_in_folder(Destination *destination, const TrialSetup *setup, Error *error) {
  Text path = {0};
  do {
    text_truncate(&path, 0);
    text_format(&path, "%s%s%04lu", destination->path, *basename(destination->path) ? "/" : "",
                ++destination->last_number);
    add_name_part(&path, setup->map->name);
    for (int seat = 0; seat < setup->map->facts.seats; seat++)
      add_name_part(&path, setup->labels[seat]);
    text_format(&path, "-seed%" PRIu64 RECORDING_EXTENSION, setup->seed);
    if (claim(path.data))
      return path.data;
  } while (errno == EEXIST);
  error_set(error, "cannot write the recording %s: %s", path.data, strerror(errno));
  text_free(&path);
  return NULL;
}

/* race.jsonl.gz becomes race.old1.jsonl.gz. */
static bool set_aside(const char *path, Error *error) {
  const char *extensions = strchrnul(basename(path) + 1, '.');
  Text aside = {0};
  bool claimed = false;
  errno = EEXIST;
  for (int number = 1; !claimed && errno == EEXIST; number++) {
    text_truncate(&aside, 0);
    text_format(&aside, "%.*s.old%d%s", (int)(extensions - path), path, number, extensions);
    claimed = claim(aside.data);
  }
  bool moved = claimed && !rename(path, aside.data);
  if (moved)
    fprintf(stderr, "the earlier %s is kept as %s\n", path, aside.data);
  else
    error_set(error, "cannot keep the earlier recording %s: %s", path, strerror(errno));
  text_free(&aside);
  return moved;
}

char *destination_next(Destination *destination, const TrialSetup *setup, Error *error) {
  if (destination->folder)
    return claim_in_folder(destination, setup, error);
  /* Where the path is a link, it is the file that moves. */
  char *earlier = holds_data(destination->path) ? realpath(destination->path, NULL) : NULL;
  bool clear = !earlier || (check_file(earlier, error) && set_aside(earlier, error));
  free(earlier);
  return clear ? alloc_string(destination->path) : NULL;
}
