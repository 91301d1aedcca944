#include "server/results/season_submissions.h"

#include "common/base/alloc.h"
#include "server/results/query.h"

#define SELECT_SUBMISSIONS(condition)                                                              \
  "SELECT id, version, team, file, bytes, sent_ms, state, entry, check_trial FROM submissions "    \
  "WHERE " condition " ORDER BY id"
#define OF_PRESENT_TEAMS " AND team IN (SELECT name FROM teams WHERE token_hash != '')"

static const char *const state_names[] = {"queued", "checking", "rejected", "playing", "replaced"};

const char *submission_state_name(SubmissionState state) {
  return state_names[state];
}

static SubmissionState state_named(const char *name) {
  for (size_t i = 0; i < COUNT_OF(state_names); i++)
    if (!strcmp(name, state_names[i]))
      return (SubmissionState)i;
  return SUBMISSION_REJECTED;
}

static bool read_list(Store *store, sqlite3_stmt *row, Submissions *list, Error *error) {
  enum { ID, VERSION, TEAM, FILE_NAME, BYTES, SENT, STATE, ENTRY, CHECK };
  *list = (Submissions){0};
  while (query_next(store, row)) {
    RESERVE(list->items, list->capacity, list->count + 1);
    list->items[list->count++] = (Submission){.id = sqlite3_column_int64(row, ID),
                                              .version = sqlite3_column_int64(row, VERSION),
                                              .team = alloc_string(query_text(row, TEAM)),
                                              .file = alloc_string(query_text(row, FILE_NAME)),
                                              .bytes = sqlite3_column_int64(row, BYTES),
                                              .sent_ms = sqlite3_column_int64(row, SENT),
                                              .state = state_named(query_text(row, STATE)),
                                              .entry = sqlite3_column_int64(row, ENTRY),
                                              .check = sqlite3_column_int64(row, CHECK)};
  }
  return query_ok(store, error);
}

bool submissions_of_team(Store *store, const char *team, Submissions *list, Error *error) {
  return read_list(store, query_start(store, SELECT_SUBMISSIONS("team = ?"), "s", team), list,
                   error);
}

bool submissions_in_use(Store *store, Submissions *list, Error *error) {
  static const char sql[] =
      SELECT_SUBMISSIONS("state IN ('queued', 'checking', 'playing')" OF_PRESENT_TEAMS);
  return read_list(store, query_start(store, sql, ""), list, error);
}

void submissions_free(Submissions *list) {
  for (size_t i = 0; i < list->count; i++) {
    free(list->items[i].team);
    free(list->items[i].file);
  }
  free(list->items);
  *list = (Submissions){0};
}

bool submission_add(Store *store, const char *team, const char *file, int64_t bytes, int64_t *id,
                    Error *error) {
  *id = QUERY(store,
              "INSERT INTO submissions VALUES (NULL, ?1, "
              "(SELECT count(*) + 1 FROM submissions WHERE team = ?1), ?2, ?3, ?4, 'queued', 0, 0, "
              "'') RETURNING id",
              "ssii", team, file, bytes, query_now_ms());
  return query_ok(store, error);
}

bool submission_update(Store *store, const Submission *submission, const char *log, Error *error) {
  store_begin(store);
  if (submission->state == SUBMISSION_PLAYING)
    QUERY(store,
          "UPDATE submissions SET state = 'replaced' WHERE team = ? AND state = 'playing' AND "
          "(entry = ? OR NOT (SELECT all_versions FROM season))",
          "si", submission->team, submission->entry);
  QUERY(store, "UPDATE submissions SET state = ?, entry = ?, check_trial = ?, log = ? WHERE id = ?",
        "siisi", state_names[submission->state], submission->entry, submission->check, log,
        submission->id);
  return store_end(store, true, error);
}

bool submission_forget_file(Store *store, int64_t id, Error *error) {
  QUERY(store, "UPDATE submissions SET bytes = 0 WHERE id = ?", "i", id);
  return query_ok(store, error);
}

bool submission_read_log(Store *store, int64_t id, Text *log, Error *error) {
  sqlite3_stmt *row = query_start(store, "SELECT log FROM submissions WHERE id = ?", "i", id);
  while (query_next(store, row))
    text_add(log, query_text(row, 0));
  return query_ok(store, error);
}
