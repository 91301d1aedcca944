/* What the bots printed, for --logs. */
#pragma once

#include "server/contest/job.h"

/* A file for each seat in `folder`, which exists, named after the job's number, map and bot. */
bool job_logs_write(const char *folder, const JobResult *result, Error *error);
