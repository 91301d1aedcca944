/* What the bots printed: whole for --logs, and as an excerpt for people. */
#pragma once

#include "server/contest/job.h"

/* A file for each seat in `folder`, which exists, named after the job's number, map and bot. */
bool job_logs_write(const char *folder, const JobResult *result, Error *error);

static inline Span log_last_bytes(Span log, size_t limit) {
  return log.length > limit ? (Span){log.data + log.length - limit, limit} : log;
}

/* The last `lines` of a log as printable lines, each after `indent` spaces and "| ". */
void log_add_excerpt(Text *out, Span log, size_t lines, int indent);
