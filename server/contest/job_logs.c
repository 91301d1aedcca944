#include "server/contest/job_logs.h"

#include "server/support/file.h"

#include <inttypes.h>

bool job_logs_write(const char *folder, const JobResult *result, Error *error) {
  const TrialSetup *setup = &result->job.setup;
  bool ok = true;
  for (int seat = 0; ok && seat < setup->map->facts.seats; seat++) {
    Text path = {0};
    text_format(&path, "%s/%04" PRIu64 "-", folder, result->job.number + 1);
    text_add_file_name(&path, setup->map->name);
    text_format(&path, "-%d-", seat);
    text_add_file_name(&path, setup->labels[seat]);
    text_add(&path, ".log");
    ok = file_write(path.data, result->logs[seat], error);
    text_free(&path);
  }
  return ok;
}

void log_add_excerpt(Text *out, Span log, size_t lines, int indent) {
  size_t left = 0;
  Span line;
  for (Span rest = log; span_line(&rest, &line);)
    left++;
  while (span_line(&log, &line)) {
    if (left-- > lines)
      continue;
    text_format(out, "%*s| ", indent, "");
    text_add_printable(out, line);
    text_add_char(out, '\n');
  }
}
