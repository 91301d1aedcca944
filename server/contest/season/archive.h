/* A season's recordings, each with what its bots printed. Past a budget, the oldest are deleted. */
#pragma once

#include "server/contest/job.h"

enum { ARCHIVED_OUTPUT_LIMIT = 16 << 10 };

typedef struct ArchivedFile {
  char *path;
  int64_t bytes;
} ArchivedFile;

typedef struct Archive {
  ArchivedFile *files; /* oldest first, from `first` on */
  size_t first, count, capacity;
  int64_t bytes, budget;
} Archive;

/* Takes stock of a folder that exists. Call archive_free() either way. */
bool archive_open(Archive *archive, const char *folder, int64_t budget, Error *error);
void archive_free(Archive *archive);

void archive_add(Archive *archive, const JobResult *result);

/* Appends the end of what the seat's bot printed, if that is still kept. */
void archive_read_output(const char *recording, int seat, Text *output);
