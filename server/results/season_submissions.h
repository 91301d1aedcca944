/* The submissions of a season's teams. */
#pragma once

#include "server/results/store.h"

typedef enum SubmissionState {
  SUBMISSION_QUEUED,
  SUBMISSION_CHECKING,
  SUBMISSION_REJECTED,
  SUBMISSION_PLAYING,
  SUBMISSION_REPLACED,
} SubmissionState;

typedef struct Submission {
  int64_t id;
  int64_t version; /* counts the team's submissions, from 1 */
  char *team, *file;
  int64_t bytes; /* 0 once its file is deleted */
  int64_t sent_ms;
  SubmissionState state;
  int64_t entry; /* 0 until it is built */
  int64_t check; /* the trial that checked it, or 0 */
} Submission;

/* Oldest first. {0} is empty. */
typedef struct Submissions {
  Submission *items;
  size_t count, capacity;
} Submissions;

const char *submission_state_name(SubmissionState state);

static inline bool submission_is_pending(const Submission *submission) {
  return submission->state <= SUBMISSION_CHECKING;
}

/* Call submissions_free() either way. */
bool submissions_of_team(Store *store, const char *team, Submissions *list, Error *error);
/* Those that are playing or still to be checked, of the teams that have not been removed. */
bool submissions_in_use(Store *store, Submissions *list, Error *error);
void submissions_free(Submissions *list);

/* Stores a queued one, and gives its id. */
bool submission_add(Store *store, const char *team, const char *file, int64_t bytes, int64_t *id,
                    Error *error);

/* Stores its state, entry and check. One that is playing replaces the team's others, or in a season
 * of all versions those that are the same bot. */
bool submission_update(Store *store, const Submission *submission, const char *log, Error *error);

bool submission_forget_file(Store *store, int64_t id, Error *error);

bool submission_read_log(Store *store, int64_t id, Text *log, Error *error);
