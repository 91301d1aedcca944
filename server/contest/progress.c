#include "server/contest/progress.h"

#include "server/contest/job_logs.h"

#include <inttypes.h>
#include <unistd.h>

enum { LOG_TAIL_LINES = 12, LOG_TAIL_BYTES = 2000, TERMINAL_PERIOD_MS = 50, FILE_PERIOD_MS = 1000 };

void progress_clear(Progress *progress) {
  if (progress->line_open)
    fputs("\r\033[K", stderr);
  progress->line_open = false;
}

void progress_describe(Text *out, const TrialSetup *setup, int seat, const SeatResult *result,
                       bool hides_seed) {
  text_add_printable(out, span_of(setup->labels[seat]));
  text_add(out, " on ");
  text_add_printable(out, span_of(setup->map->name));
  if (!hides_seed)
    text_format(out, ", seed %" PRIu64, setup->seed);
  text_add(out, ": ");
  text_add_decimal(out, result->score, SCORE_DECIMALS);
  text_add(out, " (");
  result_add_outcomes(out, result, setup->map->facts.runs);
  text_add(out, result->fault ? "): " : ")");
  if (result->fault)
    text_add_printable(out, span_of(result->fault->reason));
}

void progress_report(Progress *progress, const JobResult *result) {
  const TrialSetup *setup = &result->job.setup;
  Text out = {0};
  progress->done++;
  for (int seat = 0; seat < setup->map->facts.seats; seat++) {
    if (!result->seats[seat].fault && !result->remarks[seat])
      continue;
    progress_describe(&out, setup, seat, &result->seats[seat], progress->hides_seed);
    if (result->remarks[seat])
      text_format(&out, "; %s", result->remarks[seat]);
    text_add_char(&out, '\n');
    if (result->seats[seat].fault)
      log_add_excerpt(&out, log_last_bytes(span_trim(result->logs[seat]), LOG_TAIL_BYTES),
                      LOG_TAIL_LINES, 2);
  }
  bool on_terminal = isatty(STDERR_FILENO);
  uint64_t period_ms = on_terminal ? TERMINAL_PERIOD_MS : FILE_PERIOD_MS;
  bool due = uv_hrtime() - progress->shown_ns >= period_ms * NS_PER_MS;
  if (due || out.length)
    progress_clear(progress);
  if (due && (on_terminal || !out.length)) {
    /* With wrapping off, a long line can still be written over. */
    text_format(&out, "%s[%" PRIu64 "/%" PRIu64 "] ", on_terminal ? "\033[?7l" : "", progress->done,
                progress->total);
    progress_describe(&out, setup, 0, &result->seats[0], progress->hides_seed);
    text_add(&out, on_terminal ? "\033[?7h" : "\n");
    progress->line_open = on_terminal;
    progress->shown_ns = uv_hrtime();
  }
  fputs(text_string(&out), stderr);
  text_free(&out);
}
