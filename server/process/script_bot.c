#include "server/process/script_bot.h"

#include "common/wire/script_reports.h"
#include "server/support/fingerprint.h"

#include <inttypes.h>
#include <stdio.h>

uint64_t script_seed(uint64_t trial_seed, int seat) {
  char text[64];
  snprintf(text, sizeof text, "script %" PRIu64 " %d", trial_seed, seat);
  Digest digest = digest_start();
  digest_add(&digest, span_of(text));
  return fingerprint_number(digest_finish(&digest));
}

static bool take_report(BotExit *exit, Span line, const char *start) {
  size_t length = strlen(start);
  if (line.length <= length || !span_starts_with(line, start))
    return false;
  error_set(&exit->failure, "%.*s", (int)(line.length - length), line.data + length);
  return true;
}

void script_read_failure(BotExit *exit) {
  Span last = {"", 0};
  for (Span rest = text_span(&exit->log), line; span_line(&rest, &line);)
    last = line;
  if (take_report(exit, last, SCRIPT_LIMIT_REPORT))
    snprintf(exit->report.limit, sizeof exit->report.limit, "went past a limit of scripts");
  else
    take_report(exit, last, SCRIPT_ERROR_REPORT);
}
