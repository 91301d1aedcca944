#include "server/web/viewer/listing.h"

#include "common/base/alloc.h"
#include "server/referee/recording/format.h"
#include "server/referee/recording/line.h"
#include "server/support/json_writer.h"

static void count_outcome(Listing *listing, int seat, const cJSON *result) {
  const char *outcome = line_string(result, "outcome");
  if (!outcome)
    return;
  for (size_t i = 0; i < listing->outcome_count; i++) {
    OutcomeCount *known = &listing->outcomes[i];
    if (known->seat == seat && !strcmp(known->outcome, outcome)) {
      known->count++;
      return;
    }
  }
  if (listing->outcome_count == LISTING_OUTCOME_LIMIT)
    return;
  RESERVE(listing->outcomes, listing->outcome_capacity, listing->outcome_count + 1);
  listing->outcomes[listing->outcome_count++] =
      (OutcomeCount){.outcome = alloc_string(outcome),
                     .success = cJSON_IsTrue(cJSON_GetObjectItem(result, "success")),
                     .seat = seat,
                     .count = 1,
                     .first_run = listing->ended_runs};
}

static void count_outcomes(Listing *listing, const cJSON *results) {
  const cJSON *result = NULL;
  int seat = 0;
  cJSON_ArrayForEach (result, results)
    count_outcome(listing, seat++, result);
  listing->ended_runs++;
}

static bool is_listed(Span line) {
  return span_starts_with(line, RECORDING_SIGNATURE) || span_starts_with(line, "{\"scores\":") ||
         line_after_time_starts(line, "\"results\":");
}

/* Parsing and printing keeps a line that only cJSON would accept from spoiling the whole list. */
static void add_line(Listing *listing, Span line) {
  cJSON *object = line_parse(line, &(Error){0});
  const cJSON *scores = cJSON_GetObjectItem(object, "scores");
  if (!listing->header)
    listing->header = cJSON_PrintUnformatted(object);
  else if (cJSON_IsArray(scores) && !listing->scores)
    listing->scores = cJSON_PrintUnformatted(scores);
  else
    count_outcomes(listing, cJSON_GetObjectItem(object, "results"));
  cJSON_Delete(object);
}

bool listing_add_lines(Listing *listing, Span lines) {
  bool changed = false;
  for (Span line; line_next(&lines, &line);) {
    if (is_listed(line)) {
      add_line(listing, line);
      changed = true;
    }
  }
  return changed;
}

void listing_write(const Listing *listing, const char *path, Text *out) {
  json_write_raw(out, "header", listing->header);
  if (listing->scores)
    json_write_raw(out, "scores", listing->scores);
  json_write_string(out, "file", path ? basename(path) : NULL);
  json_begin_array(out, "outcomes");
  for (size_t i = 0; i < listing->outcome_count; i++) {
    const OutcomeCount *counted = &listing->outcomes[i];
    json_begin_object(out, NULL);
    json_write_string(out, "outcome", counted->outcome);
    json_write_bool(out, "success", counted->success);
    json_write_integer(out, "seat", counted->seat);
    json_write_integer(out, "count", counted->count);
    json_write_integer(out, "first_run", counted->first_run);
    json_end_object(out);
  }
  json_end_array(out);
}

void listing_free(Listing *listing) {
  cJSON_free(listing->header);
  cJSON_free(listing->scores);
  for (size_t i = 0; i < listing->outcome_count; i++)
    free(listing->outcomes[i].outcome);
  free(listing->outcomes);
  *listing = (Listing){0};
}
