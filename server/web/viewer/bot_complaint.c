#include "server/web/viewer/bot_complaint.h"

#include <stdio.h>

void bot_exit_complain(const char *who, const BotExit *exit) {
  if (!exit->unreported && (exit->report.stopped || !exit->report.status))
    return;
  Text words = {0};
  bot_exit_describe(exit, &words);
  Span log = text_span(&exit->log);
  for (Span line; span_line(&log, &line);) {
    text_add(&words, "\n  | ");
    text_add_printable(&words, line);
  }
  fprintf(stderr, "syrtis: %s %s\n", who, text_string(&words));
  text_free(&words);
}
