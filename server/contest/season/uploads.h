/* The files that teams have sent: whether one is taken, and keeping it safe. */
#pragma once

#include "server/results/season_store.h"
#include "server/results/season_submissions.h"

enum { UPLOAD_LIMIT_MB = 64, FILE_NAME_LIMIT = 100, PENDING_LIMIT = 10 };

typedef struct Uploads {
  Store *store;
  const SeasonTerms *terms;
  char *folder;
  double gap_s;   /* between two of one team */
  int64_t budget; /* in bytes, for each team */
} Uploads;

typedef enum Denial {
  DENIAL_NONE,
  DENIAL_INVALID,
  DENIAL_TOO_LATE,
  DENIAL_TOO_LARGE,
  DENIAL_TOO_SOON,
  DENIAL_NO_SPACE,
  DENIAL_FAILURE, /* the server's own */
} Denial;

/* `return DENY(DENIAL_TOO_LATE, error, "...")` */
#define DENY(denial, error, ...) (error_set((error), __VA_ARGS__), (denial))

typedef struct Upload {
  const char *team, *name;
  int64_t bytes;
  const char *path; /* in the uploads' folder, once it has arrived */
} Upload;

static inline bool season_is_past_deadline(const SeasonTerms *terms) {
  return terms->closed || (terms->until_ms && season_now_ms() >= terms->until_ms);
}

/* Deletes what a killed server had half received. */
void uploads_tidy(const Uploads *uploads);

/* Whether it would be taken now. */
Denial uploads_judge(const Uploads *uploads, const Upload *upload, Error *error);

/* Judges it and makes it a queued submission, which a kill or a power cut can then no longer lose.
 * The team's oldest files make room for it. The file at `path` stays where it is. */
Denial uploads_keep(const Uploads *uploads, const Upload *upload, int64_t *id, Error *error);

/* For a write that failed with this errno. */
Denial uploads_deny_write(int failure, Error *error);

/* The seconds until a team with these submissions may send another. */
double uploads_wait_s(const Uploads *uploads, const Submissions *sent);

/* The caller frees it. */
char *uploads_path(const Uploads *uploads, int64_t id, const char *name);
