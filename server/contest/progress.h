/* What a command that plays many trials tells people meanwhile, on stderr. */
#pragma once

#include "server/contest/job.h"

/* {.total = N} is a start. */
typedef struct Progress {
  uint64_t total, done;
  uint64_t shown_ns;
  bool line_open;  /* on a terminal, the last line is written over */
  bool hides_seed; /* a terminal is often on show, and a batch job's log is not private */
} Progress;

/* Counts a trial. For a bot at fault it shows the reason and the end of its log. */
void progress_report(Progress *progress, const JobResult *result);

/* Before anything else is printed. */
void progress_clear(Progress *progress);

/* "champion on canyon, seed 1: 22550 (5 home)" */
void progress_describe(Text *out, const TrialSetup *setup, int seat, const SeatResult *result,
                       bool hides_seed);
