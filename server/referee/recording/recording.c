#include "server/referee/recording/recording.h"

#include "server/referee/recording/format.h"
#include "server/referee/recording/line.h"
#include "server/support/file.h"
#include "server/support/gzip.h"

#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <zlib.h>

enum { LATENCY_LIMIT_MS = 3600000, SEAL_SIZE = 32, HEADER_SIZE = 4096 };

static bool read_labels(Recording *recording) {
  const cJSON *label = NULL;
  cJSON_ArrayForEach (label, cJSON_GetObjectItemCaseSensitive(recording->header, "bots")) {
    if (recording->seats == SEAT_LIMIT || !cJSON_IsString(label))
      return false;
    recording->labels[recording->seats++] = label->valuestring;
  }
  return recording->seats > 0;
}

static bool read_header(Recording *recording, Error *error) {
  Span rest = text_span(&recording->lines);
  Span line;
  if (!line_next(&rest, &line))
    return FAIL(error, "cut short before its first line ends");
  if (line.data[line.length - 1] == '\r')
    return FAIL(error, "altered since it was written: it has Windows line ends; use the original");
  const cJSON *header = recording->header = line_parse(line, error);
  int64_t version = 0;
  if (line_integer(header, "version", 1, INT_MAX, &version) && version > RECORDING_VERSION)
    return FAIL(error, "has format version %" PRId64 ", which needs a newer Syrtis: this reads %d",
                version, RECORDING_VERSION);
  recording->program = line_string(header, "program");
  recording->game = line_string(header, "game");
  recording->map_name = line_string(header, "map");
  recording->rules = line_string(header, "rules");
  recording->lockstep = cJSON_IsTrue(cJSON_GetObjectItemCaseSensitive(header, "lockstep"));
  recording->turn_based = cJSON_IsTrue(cJSON_GetObjectItemCaseSensitive(header, "turn_based"));
  const char *seed = line_string(header, "seed");
  line_integer(header, "rules_version", 1, INT_MAX, &recording->rules_version);
  line_integer(header, "only_run", 1, INT_MAX, &recording->only_run);
  if (version && recording->program && recording->game && recording->map_name && recording->rules &&
      read_labels(recording) && seed && seed_parse(seed, &recording->seed) &&
      line_integer(header, "latency_ms", 0, LATENCY_LIMIT_MS, &recording->latency_ms))
    return true;
  return FAIL(error, "altered or damaged: its first line is not a recording's header");
}

static size_t whole_lines_length(const char *start, size_t length) {
  const char *line_end = memrchr(start, '\n', length);
  return line_end ? (size_t)(line_end - start) + 1 : 0;
}

static void note_flaw(Recording *recording, RecordingState state, const char *flaw) {
  recording->state = state;
  error_set(&recording->flaw, "%s", flaw);
}

/* Without a seal, all that can be checked is that each line makes sense. */
static void judge_unsealed(Recording *recording) {
  RecordedLine read = {0};
  Span rest = text_span(&recording->lines);
  Span line;
  recording->state = RECORDING_CUT;
  for (size_t number = 1; recording->state == RECORDING_CUT && line_next(&rest, &line); number++) {
    if (!line_read(&read, line, recording->seats, &recording->flaw)) {
      Error cause = recording->flaw;
      error_set(&recording->flaw, "altered or damaged: line %zu %s", number, cause.message);
      recording->state = RECORDING_ALTERED;
    }
  }
  text_truncate(&read.text, 0);
  line_add_moment(&read.text, read.at);
  if (recording->state == RECORDING_CUT)
    error_set(&recording->flaw, "cut short in %s", read.text.data);
  text_free(&read.text);
}

static void judge(Recording *recording, GzipState packing) {
  Text *lines = &recording->lines;
  size_t length = whole_lines_length(lines->data, lines->length);
  bool trailing_bytes = length < lines->length;
  text_truncate(lines, length);
  size_t seal_start = whole_lines_length(lines->data, length - 1);
  Span seal = {lines->data + seal_start, length - seal_start};
  char expected[SEAL_SIZE];
  snprintf(expected, sizeof expected, RECORDING_SEAL,
           crc32_z(0, (const Bytef *)lines->data, seal_start));
  if (packing == GZIP_DAMAGED)
    note_flaw(recording, RECORDING_ALTERED, "altered or damaged: its compressed data is corrupt");
  else if (!span_starts_with(seal, "{\"crc32\""))
    judge_unsealed(recording);
  else if (trailing_bytes || !span_is(seal, expected))
    note_flaw(recording, RECORDING_ALTERED, "altered since it was written (its checksum is wrong)");
  else if (packing == GZIP_CUT)
    note_flaw(recording, RECORDING_CUT, "cut short after its last line");
}

bool recording_parse(Recording *recording, Span bytes, Error *error) {
  *recording = (Recording){0};
  GzipState packing = GZIP_WHOLE;
  if (gzip_is(bytes))
    packing = gzip_inflate(bytes, RECORDING_SIZE_LIMIT, &recording->lines);
  else
    text_add_span(&recording->lines, bytes);
  if (packing == GZIP_TOO_LARGE)
    return FAIL(error, "inflates to more than %d MB, the limit for a recording",
                RECORDING_SIZE_LIMIT >> 20);
  if (!span_starts_with(text_span(&recording->lines), RECORDING_SIGNATURE))
    return FAIL(error, "%s",
                !bytes.length             ? "is empty, not a Syrtis recording"
                : packing == GZIP_DAMAGED ? "damaged, or not a Syrtis recording"
                : packing == GZIP_CUT     ? "cut short at its start, or not a Syrtis recording"
                                          : "not a Syrtis recording");
  if (!read_header(recording, error))
    return false;
  judge(recording, packing);
  return true;
}

bool recording_read(Recording *recording, const char *path, Error *error) {
  *recording = (Recording){0};
  Text bytes = {0};
  bool valid = file_read(path, RECORDING_SIZE_LIMIT, &bytes, error);
  if (valid && !recording_parse(recording, text_span(&bytes), error)) {
    error_prefix(error, "%s", path);
    valid = false;
  }
  if (valid && recording->state == RECORDING_WHOLE && gzip_is(text_span(&bytes)) &&
      gzip_is_one_member(text_span(&bytes), recording->lines.length))
    recording->packed = bytes;
  else
    text_free(&bytes);
  return valid;
}

bool recording_read_sound(Recording *recording, const char *path, Error *error) {
  return recording_read(recording, path, error) &&
         (recording->state != RECORDING_ALTERED ||
          FAIL(error, "%s: %s", path, recording->flaw.message));
}

void recording_warn_if_cut(const Recording *recording, const char *path) {
  if (recording->state == RECORDING_CUT)
    fprintf(stderr, "%s: %s; it opens up to there\n", path, recording->flaw.message);
}

void recording_free(Recording *recording) {
  text_free(&recording->lines);
  text_free(&recording->packed);
  cJSON_Delete(recording->header);
  *recording = (Recording){0};
}

/* Leaves `line` empty if the file cannot be read. */
static void read_first_line(const char *path, char line[HEADER_SIZE]) {
  gzFile file = gzopen(path, "rbe");
  /* The usual buffer would inflate 16 KB for a line of some 300 bytes. */
  if (!file || gzbuffer(file, HEADER_SIZE / 8) || !gzgets(file, line, HEADER_SIZE))
    *line = '\0';
  gzclose(file);
}

bool recording_read_header(Recording *recording, const char *path, Error *error) {
  char line[HEADER_SIZE];
  read_first_line(path, line);
  return recording_parse(recording, span_of(line), error);
}

bool recording_has_signature(const char *path) {
  char line[HEADER_SIZE];
  read_first_line(path, line);
  return span_starts_with(span_of(line), RECORDING_SIGNATURE);
}
