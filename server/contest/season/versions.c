#include "server/contest/season/versions.h"

#include "common/base/alloc.h"
#include "common/base/hash_map.h"
#include "server/contest/job_logs.h"
#include "server/support/paths.h"

#include <inttypes.h>
#include <stdio.h>

enum { INSTALL_TRIES = 3, RETRY_S = 10, LOGGED_OUTPUT_LIMIT = 16 << 10 };

/* At a start the whole field is installed again, and a review after each bot would be slow. */
static const double gathering_s = 0.2;

typedef enum Phase { WAITING, INSTALLING, BUILT, ON_TRIAL, JUDGED, IN_FIELD, DONE, LEAVING } Phase;

typedef struct Version {
  Player player; /* first, so that a player leads to its version */
  Versions *versions;
  Submission submission;
  Phase phase;
  bool wanted; /* by the store, at the last review */
  Bot source;  /* labelled with the submission's id, so that no two share their copies */
  Entry entry;
  Text log;
  char *rejection;
  int failures;
  uint64_t retry_ns;
} Version;

struct Versions {
  EventLoop *loop;
  const Uploads *uploads;
  Store *store;
  Installer *installer;
  const VersionHooks *hooks;
  void *context;
  Version **items; /* NULL where one has left since the last review */
  size_t count, capacity;
  HashMap by_entry; /* of those in the field: their index, from 1 */
  Alarm review;
  unsigned reinstalling, reinstall_limit; /* of those that played before this start */
  bool settled;
};

void versions_review(Versions *versions) {
  versions->settled = false;
  alarm_set(versions->loop, &versions->review, 0);
}

bool versions_are_settled(const Versions *versions) {
  return versions->settled;
}

Player *versions_player(const Versions *versions, int64_t entry) {
  if (!hash_map_has(&versions->by_entry, (uint64_t)entry))
    return NULL;
  return &versions->items[hash_map_find(&versions->by_entry, (uint64_t)entry)->value - 1]->player;
}

static void free_version(Version *version) {
  if (!version)
    return;
  entry_free(&version->entry);
  free(version->source.label);
  free(version->source.command);
  free(version->source.refusal);
  free(version->submission.team);
  free(version->submission.file);
  free(version->rejection);
  text_free(&version->log);
  free(version);
}

static void log_output(Text *log, const char *heading, Span output) {
  Span kept = log_last_bytes(output, LOGGED_OUTPUT_LIMIT);
  if (output.length)
    text_format(log, "%s%s:\n", heading, kept.length < output.length ? " (only the end)" : "");
  log_add_excerpt(log, kept, SIZE_MAX, 0);
}

static void reject(Version *version, const char *reason) {
  version->rejection = alloc_string(reason);
  version->phase = JUDGED;
}

static void on_installed(void *context, Entry *entry, const Error *failure);

static void begin_install(Version *version) {
  version->phase = INSTALLING;
  installer_add(version->versions->installer, &version->entry, ENTRY_READY, on_installed, version);
}

static bool awaits_install(const Version *version) {
  return version && version->wanted && version->phase == WAITING &&
         event_loop_now_ns(version->versions->loop) >= version->retry_ns;
}

/* A few at a time, so that neither requests nor new uploads wait behind the whole field. */
static void reinstall_more(Versions *versions) {
  for (size_t i = 0; i < versions->count && versions->reinstalling < versions->reinstall_limit;
       i++) {
    if (awaits_install(versions->items[i]) &&
        !submission_is_pending(&versions->items[i]->submission)) {
      versions->reinstalling++;
      begin_install(versions->items[i]);
    }
  }
}

static void on_installed(void *context, Entry *entry, const Error *failure) {
  Version *version = context;
  Versions *versions = version->versions;
  bool is_new = submission_is_pending(&version->submission);
  if (is_new) {
    versions_review(versions);
  } else {
    versions->reinstalling--;
    reinstall_more(versions);
    if (!versions->review.place)
      alarm_set_after(versions->loop, &versions->review, gathering_s);
  }
  if (failure) {
    fprintf(stderr, "syrtis season: cannot install submission %" PRId64 ": %s\n",
            version->submission.id, failure->message);
    version->phase = WAITING;
    version->retry_ns = event_loop_now_ns(versions->loop) + RETRY_S * UINT64_C(1000) * NS_PER_MS;
    if (++version->failures == INSTALL_TRIES && is_new)
      reject(version, "the server failed to install it; tell the organiser");
    return;
  }
  version->player.bot = version->source;
  version->player.bot.label = version->submission.team;
  version->phase = is_new ? BUILT : IN_FIELD;
  if (!is_new)
    return;
  log_output(&version->log, "Its build printed", text_span(&entry->log));
  if (version->source.refusal)
    reject(version, version->source.refusal);
  else
    text_format(&version->log, "Built. What runs: %s\nPlaying a trial.\n", entry->summary);
}

void versions_judge(Versions *versions, Player *player, const JobResult *result, int64_t trial) {
  Version *version = (Version *)player;
  int seat = !result->seats[0].fault && result->seats[1].fault;
  const SeatResult *own = &result->seats[seat];
  log_output(&version->log, "The bot printed", result->logs[seat]);
  if (result->job.bots[1]) {
    text_add(&version->log, "It played against itself.\n");
  } else {
    text_add(&version->log, "Result: ");
    result_add_outcomes(&version->log, own, result->job.setup.map->facts.runs);
    text_add(&version->log, ".\n");
  }
  version->submission.check = trial;
  version->phase = JUDGED;
  if (own->fault)
    reject(version, own->fault->reason);
  versions_review(versions);
}

static void on_discarded(void *context, Entry *entry, const Error *failure) {
  (void)entry, (void)failure;
  Version *version = context;
  for (size_t i = 0; i < version->versions->count; i++)
    if (version->versions->items[i] == version)
      version->versions->items[i] = NULL;
  free_version(version);
}

static bool store_state(Version *version, SubmissionState state, Error *error) {
  version->submission.state = state;
  return submission_update(version->versions->store, &version->submission,
                           text_string(&version->log), error);
}

static bool install_upload(Version *version, Error *error) {
  begin_install(version);
  text_truncate(&version->log, 0);
  text_format(&version->log, "Received %s, %" PRId64 " bytes.\nUnpacking and building.\n",
              version->submission.file, version->submission.bytes);
  return store_state(version, SUBMISSION_CHECKING, error);
}

static bool begin_check(Version *version, Error *error) {
  Versions *versions = version->versions;
  if (!season_enrol_bot(versions->store, version->submission.team, version->entry.fingerprint.hex,
                        &version->submission.entry, error) ||
      !store_state(version, SUBMISSION_CHECKING, error))
    return false;
  version->player.entry = version->submission.entry;
  version->phase = ON_TRIAL;
  versions->hooks->check(versions->context, &version->player);
  return true;
}

static bool store_verdict(Version *version, Error *error) {
  const char *reason = version->rejection;
  text_add(&version->log, reason ? "Rejected: " : "Accepted.");
  text_add_printable(&version->log, span_of(reason ? reason : ""));
  text_add_char(&version->log, '\n');
  if (!store_state(version, reason ? SUBMISSION_REJECTED : SUBMISSION_PLAYING, error))
    return false;
  version->phase = reason ? DONE : IN_FIELD;
  text_free(&version->log);
  version->versions->hooks->on_verdict(version->versions->context, &version->submission, reason);
  return true;
}

/* Takes over the submission's strings. */
static Version *add_version(Versions *versions, Submission *submission) {
  Version *version = NEW(Version, 1);
  *version = (Version){
      .player.entry = submission->entry,
      .versions = versions,
      .submission = *submission,
      .source = {.label = alloc_format("%" PRId64, submission->id),
                 .command = uploads_path(versions->uploads, submission->id, submission->file),
                 .submitted = true}};
  submission->team = submission->file = NULL;
  entry_init(&version->entry, &version->source, &(Error){0});
  RESERVE(versions->items, versions->capacity, versions->count + 1);
  return versions->items[versions->count++] = version;
}

static Version *find_version(const Versions *versions, int64_t id) {
  for (size_t i = 0; i < versions->count; i++) {
    Version *version = versions->items[i];
    if (version && version->submission.id == id)
      return version;
  }
  return NULL;
}

static bool follow_store(Versions *versions, Error *error) {
  Submissions in_use;
  bool ok = submissions_in_use(versions->store, &in_use, error);
  versions->settled = true;
  for (size_t i = 0; i < versions->count; i++)
    if (versions->items[i])
      versions->items[i]->wanted = false;
  Strings building = {0};
  for (Submission *each = in_use.items; ok && each < in_use.items + in_use.count; each++) {
    if (submission_is_pending(each) && strings_have(&building, each->team))
      continue;
    if (submission_is_pending(each))
      strings_add(&building, each->team);
    Version *version = find_version(versions, each->id);
    version = version ? version : add_version(versions, each);
    version->wanted = true;
    versions->settled &= version->phase == IN_FIELD;
  }
  strings_free(&building);
  submissions_free(&in_use);
  return ok;
}

static bool advance(Version *version, Error *error) {
  Versions *versions = version->versions;
  version->player.retired = !version->wanted;
  if (version->phase == INSTALLING)
    return true;
  if (!version->wanted && !version->player.users && version->phase != LEAVING) {
    version->phase = LEAVING;
    installer_add(versions->installer, &version->entry, ENTRY_DISCARDED, on_discarded, version);
    return true;
  }
  /* One that is wanted again while it leaves is made anew, once it has left. */
  if (version->wanted &&
      (version->phase == LEAVING || (version->phase == WAITING && !awaits_install(version)))) {
    alarm_set_after(versions->loop, &versions->review, 1);
    return true;
  }
  if (version->phase == WAITING && submission_is_pending(&version->submission))
    return install_upload(version, error);
  return version->phase != BUILT || begin_check(version, error);
}

static void index_field(Versions *versions) {
  size_t kept = 0;
  hash_map_clear(&versions->by_entry);
  for (size_t i = 0; i < versions->count; i++) {
    Version *version = versions->items[i];
    if (version)
      versions->items[kept++] = version;
    if (version && version->wanted && version->phase == IN_FIELD)
      *hash_map_at(&versions->by_entry, (uint64_t)version->player.entry) = kept;
  }
  versions->count = kept;
}

static void review(void *context) {
  Versions *versions = context;
  Error error;
  bool ok = true;
  for (size_t i = 0; ok && i < versions->count; i++)
    if (versions->items[i] && versions->items[i]->phase == JUDGED && versions->items[i]->wanted)
      ok = store_verdict(versions->items[i], &error);
  ok = ok && follow_store(versions, &error);
  index_field(versions);
  for (size_t i = 0; ok && i < versions->count; i++)
    ok = advance(versions->items[i], &error);
  reinstall_more(versions);
  if (ok)
    versions->hooks->on_change(versions->context);
  else
    versions->hooks->on_failure(versions->context, &error);
}

/* What an earlier run left of versions that no longer play. A folder's name starts with its label.
 */
static void remove_unused_copies(const Versions *versions, const char *folder) {
  Strings paths = {0};
  path_list_folder(folder, &paths, &(Error){0});
  for (size_t i = 0; i < paths.count; i++)
    if (!find_version(versions, strtoll(basename(paths.items[i]), NULL, 10)))
      path_remove(paths.items[i]);
  strings_free(&paths);
}

Versions *versions_create(EventLoop *loop, const InstallOptions *options, const Uploads *uploads,
                          const VersionHooks *hooks, void *context, Error *error) {
  Versions *versions = NEW(Versions, 1);
  *versions = (Versions){.loop = loop,
                         .uploads = uploads,
                         .store = uploads->store,
                         .installer = installer_create(loop, options, error),
                         .reinstall_limit = uv_available_parallelism(),
                         .hooks = hooks,
                         .context = context,
                         .review = {.ring = review, .context = versions}};
  if (!versions->installer || !follow_store(versions, error)) {
    versions_free(versions);
    return NULL;
  }
  remove_unused_copies(versions, options->folder);
  versions_review(versions);
  return versions;
}

void versions_free(Versions *versions) {
  if (!versions)
    return;
  alarm_cancel(versions->loop, &versions->review);
  installer_free(versions->installer);
  for (size_t i = 0; i < versions->count; i++)
    free_version(versions->items[i]);
  free((void *)versions->items);
  free(versions->by_entry.entries);
  free(versions);
}
