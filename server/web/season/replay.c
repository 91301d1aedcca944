#include "server/web/season/replay.h"

#include "common/base/alloc.h"
#include "server/net/secret.h"
#include "server/referee/recording/line.h"
#include "server/referee/recording/recording.h"
#include "server/web/viewer/page.h"

#include <stdlib.h>

Fingerprint replay_key(uint64_t secret, int64_t trial, int seat) {
  Text input = {0};
  text_put_word(&input, "replay");
  text_put_integer(&input, (int64_t)secret);
  text_put_integer(&input, trial);
  text_put_integer(&input, seat);
  Fingerprint key = secret_hash(text_span(&input));
  text_free(&input);
  return key;
}

static void add_results(Text *out, Span line, int seat) {
  cJSON *parsed = line_parse(line, &(Error){0});
  cJSON *result = NULL;
  int index = 0;
  cJSON_ArrayForEach (result, cJSON_GetObjectItem(parsed, "results")) {
    if (index++ != seat)
      cJSON_DeleteItemFromObject(result, "reason");
  }
  char *printed = cJSON_PrintUnformatted(parsed);
  if (printed)
    text_format(out, "%s\n", printed);
  free(printed);
  cJSON_Delete(parsed);
}

/* The server wrote these lines itself, so their keys are in a known order. */
static bool is_of_other_seat(Span line, int seat) {
  static const char *const keys[] = {"\"from\":", "\"fault\":"};
  for (size_t i = 0; i < COUNT_OF(keys); i++)
    if (line_after_time_starts(line, keys[i]))
      return strchr(line.data, ',')[1 + strlen(keys[i])] - '0' != seat;
  return false;
}

void replay_add_lines(Text *out, Span lines, int seat) {
  for (Span line; line_next(&lines, &line);) {
    if (line_after_time_starts(line, "\"results\":")) {
      add_results(out, line, seat);
    } else if (!is_of_other_seat(line, seat)) {
      text_add_span(out, line);
      text_add_char(out, '\n');
    }
  }
}

bool replay_add_page(Text *out, const char *recording_path, int seat, Error *error) {
  Recording recording;
  bool ok = recording_read_sound(&recording, recording_path, error);
  if (ok) {
    Text lines = {0};
    replay_add_lines(&lines, text_span(&recording.lines), seat);
    page_add(out);
    page_add_recording(out, text_span(&lines), "");
    text_free(&lines);
  }
  recording_free(&recording);
  return ok;
}
