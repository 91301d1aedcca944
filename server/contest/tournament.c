#include "server/contest/tournament.h"

#include "common/base/alloc.h"
#include "server/cli/progress.h"
#include "server/contest/pairings.h"
#include "server/process/entries/installer.h"
#include "server/results/standings.h"

#include <inttypes.h>
#include <unistd.h>

/* An entry that fails in every trial would bury the others' news. The store has them all. */
enum { FAULTS_SHOWN = 2 };

typedef struct Venue {
  const Map *map;
  int64_t id;
} Venue;

/* A place in the order of trials. */
typedef struct Cursor {
  size_t venue;
  uint64_t index_in_map, number;
} Cursor;

typedef struct Tournament {
  TournamentPlan *plan;
  Store *store;
  EventLoop *loop;
  TrialOutputs *outputs;
  Venue *venues;
  int64_t *entry_ids; /* in the field's order */
  int64_t *faults;    /* likewise */
  char **recordings;  /* by the runner's slot */
  /* The stage under way: a whole league, or one heat. */
  size_t *players; /* indices into the field */
  size_t player_count;
  size_t end_venue;
  Cursor cursor;
  Progress progress;
  uint64_t stored;
  bool failed;
  Error failure;
} Tournament;

static size_t place_in_field(const Tournament *tournament, const Bot *bot) {
  return (size_t)(bot - tournament->plan->field.entries[0].bot);
}

static TrialKey key_of(const Tournament *tournament, const Job *job) {
  TrialKey key = {.map = tournament->venues[job->number].id, .seed = job->setup.seed};
  for (int seat = 0; seat < job->setup.map->facts.seats; seat++)
    key.entries[seat] = tournament->entry_ids[place_in_field(tournament, job->bots[seat])];
  return key;
}

/* A job's number is its venue. Trials are dealt to shards in turn, and each round of the deal
 * starts one further on, so that no shard always gets the same bot. */
static bool next_in_shard(const Tournament *tournament, Cursor *cursor, Job *job) {
  const TournamentPlan *plan = tournament->plan;
  while (cursor->venue < tournament->end_venue) {
    const Map *map = tournament->venues[cursor->venue].map;
    uint64_t pairings = pairing_count(tournament->player_count, map);
    if (cursor->index_in_map == pairings * (uint64_t)plan->play->seeds) {
      *cursor = (Cursor){.venue = cursor->venue + 1, .number = cursor->number};
      continue;
    }
    uint64_t index = cursor->index_in_map++;
    uint64_t number = cursor->number++;
    if ((number + number / plan->shards) % plan->shards != plan->shard)
      continue;
    job->setup = play_options_setup(plan->play, map, index / pairings);
    job->number = cursor->venue;
    for (int seat = 0; seat < map->facts.seats; seat++) {
      size_t player = pairing_player(tournament->player_count, map, index % pairings, seat);
      job->bots[seat] = plan->field.entries[tournament->players[player]].bot;
    }
    return true;
  }
  return false;
}

static bool is_due(Tournament *tournament, const Job *job) {
  TrialKey key = key_of(tournament, job);
  TrialState state;
  tournament->failed = tournament->failed ||
                       !store_find_trial(tournament->store, &key, &state, &tournament->failure);
  return !tournament->failed &&
         (!state.played || state.delayed || (state.faulty && tournament->plan->retry_faults));
}

static bool next_job(void *context, Job *job) {
  Tournament *tournament = context;
  while (next_in_shard(tournament, &tournament->cursor, job))
    if (is_due(tournament, job))
      return true;
  return false;
}

static void on_start(void *context, const Job *job, Trial *trial) {
  Tournament *tournament = context;
  char **recording = &tournament->recordings[job->slot];
  /* It is of a try that the server delayed. */
  if (*recording)
    unlink(*recording);
  free(*recording);
  const char *path = trial_outputs_watch(tournament->outputs, trial);
  *recording = path ? alloc_string(path) : NULL;
}

static void report(Tournament *tournament, JobResult result) {
  for (int seat = 0; seat < result.job->setup.map->facts.seats; seat++) {
    int64_t *faults = &tournament->faults[place_in_field(tournament, result.job->bots[seat])];
    if (result.seats[seat].fault && ++*faults > FAULTS_SHOWN)
      result.seats[seat].fault = NULL;
  }
  progress_report(&tournament->progress, &result);
}

static bool on_result(void *context, const JobResult *result, Error *error) {
  Tournament *tournament = context;
  char **recording = &tournament->recordings[result->job->slot];
  StoredTrial trial = {.key = key_of(tournament, result->job),
                       .map = result->job->setup.map,
                       .delayed = result->delayed,
                       .recording = *recording};
  for (int seat = 0; seat < SEAT_LIMIT; seat++) {
    trial.seats[seat] = &result->seats[seat];
    trial.logs[seat] = result->logs[seat];
  }
  bool ok = store_add_trial(tournament->store, &trial, error);
  free(*recording);
  *recording = NULL;
  if (ok)
    report(tournament, *result);
  return ok;
}

static bool play_stage(Tournament *tournament, size_t first_venue, size_t end_venue, Error *error) {
  static const RunnerHooks hooks = {next_job, on_start, on_result};
  TournamentPlan *plan = tournament->plan;
  tournament->end_venue = end_venue;
  tournament->cursor = (Cursor){.venue = first_venue};
  bool *wanted = NEW(bool, plan->field.count);
  Job job;
  for (Cursor cursor = tournament->cursor; next_in_shard(tournament, &cursor, &job);) {
    bool due = is_due(tournament, &job);
    *(due ? &tournament->progress.total : &tournament->stored) += 1;
    for (int seat = 0; due && seat < job.setup.map->facts.seats; seat++)
      wanted[place_in_field(tournament, job.bots[seat])] = true;
  }
  InstallOptions install = {plan->install_folder, plan->install_s, plan->runner};
  bool ok = tournament->progress.done == tournament->progress.total ||
            (installer_run(tournament->loop, &plan->field, wanted, &install, error) &&
             runner_run(tournament->loop, plan->runner, &hooks, tournament, error));
  free(wanted);
  progress_clear(&tournament->progress);
  if (tournament->failed)
    *error = tournament->failure;
  return ok && !tournament->failed;
}

static int by_index(const void *a, const void *b) {
  return (*(const size_t *)a > *(const size_t *)b) - (*(const size_t *)a < *(const size_t *)b);
}

static int label_to_entry(const void *label, const void *entry) {
  return strcmp(label, ((const Entry *)entry)->bot->label);
}

/* The standings alone decide who goes through, so they cannot disagree with what is played. */
static bool find_players(Tournament *tournament, size_t heat, Error *error) {
  const EntryList *field = &tournament->plan->field;
  Standings standings;
  bool ok = standings_read(&standings, tournament->store, BY_SCORE, error);
  tournament->player_count = 0;
  for (size_t i = 0; ok && i < standings.count && standings.entries[i].maps > heat; i++) {
    const Entry *entry = bsearch(standings.entries[i].name, field->entries, field->count,
                                 sizeof(Entry), label_to_entry);
    if (entry)
      tournament->players[tournament->player_count++] = (size_t)(entry - field->entries);
  }
  qsort(tournament->players, tournament->player_count, sizeof(size_t), by_index);
  standings_free(&standings);
  return ok;
}

static bool play_heats(Tournament *tournament, Error *error) {
  bool ok = true;
  for (size_t heat = 0; ok && heat < tournament->plan->maps.count; heat++) {
    ok = find_players(tournament, heat, error);
    if (ok)
      fprintf(stderr, "heat %zu: %zu entries on %s\n", heat + 1, tournament->player_count,
              span_quote(span_of(tournament->venues[heat].map->name)).text);
    ok = ok && play_stage(tournament, heat, heat + 1, error);
  }
  return ok;
}

static int by_map_name(const void *a, const void *b) {
  return strcmp(((const Venue *)a)->map->name, ((const Venue *)b)->map->name);
}

/* By name, so that shards agree on the order however each was given its maps. */
static bool play_league(Tournament *tournament, Error *error) {
  qsort(tournament->venues, tournament->plan->maps.count, sizeof(Venue), by_map_name);
  for (; tournament->player_count < tournament->plan->field.count; tournament->player_count++)
    tournament->players[tournament->player_count] = tournament->player_count;
  return play_stage(tournament, 0, tournament->plan->maps.count, error);
}

static bool agree_on_rules(const TournamentPlan *plan, Store *store, Error *error) {
  const ProcessLimits *limits = &plan->runner->limits;
  return store_agree(store, "format", plan->cut ? "heats" : "league", error) &&
         (!plan->cut || store_agree_number(store, CUT_RULE, plan->cut, error)) &&
         play_options_agree(plan->play, plan->maps.maps, plan->maps.count, store, error) &&
         store_agree(store, "confined", plan->field.confined ? "yes" : "no", error) &&
         store_agree(store, "stdio", plan->runner->stdio ? plan->runner->stdio : "no", error) &&
         store_agree_number(store, "cpu-limit", limits->cpu_s, error) &&
         store_agree_number(store, "memory-limit", (double)limits->memory_mb, error) &&
         store_agree_number(store, "process-limit", (double)limits->processes, error) &&
         store_agree_number(store, "output-limit", (double)limits->output_mb, error);
}

static void note_change(const Enrolled *enrolled, const char *kind, const char *name) {
  if (enrolled->changed)
    fprintf(stderr, "the %s %s has changed, so its earlier results no longer count\n", kind,
            span_quote(span_of(name)).text);
}

static bool enrol(Tournament *tournament, Error *error) {
  const TournamentPlan *plan = tournament->plan;
  Store *store = tournament->store;
  store_begin(store);
  /* Who goes out of a heat depends on the whole field, so heats have no other than this one. */
  bool ok = agree_on_rules(plan, store, error) &&
            (!(plan->prune || plan->cut) || store_withdraw_all(store, error));
  for (size_t i = 0; ok && i < plan->field.count; i++) {
    const Entry *entry = &plan->field.entries[i];
    Enrolled enrolled = {0};
    ok = store_enrol_entry(store, entry->bot->label, entry->fingerprint.hex, &enrolled, error);
    note_change(&enrolled, "entry", entry->bot->label);
    tournament->entry_ids[i] = enrolled.id;
  }
  for (size_t i = 0; ok && i < plan->maps.count; i++) {
    const Map *map = plan->maps.maps[i];
    Enrolled enrolled = {0};
    ok = store_enrol_map(store, map, i, play_options_setup(plan->play, map, 0).seed,
                         plan->play->seeds, &enrolled, error);
    note_change(&enrolled, "map", map->name);
    tournament->venues[i] = (Venue){map, enrolled.id};
  }
  return store_end(store, ok, error);
}

bool tournament_play(TournamentPlan *plan, Store *store, Error *error) {
  Tournament tournament = {.plan = plan,
                           .store = store,
                           .loop = event_loop_create(),
                           .venues = NEW(Venue, plan->maps.count),
                           .entry_ids = NEW(int64_t, plan->field.count),
                           .faults = NEW(int64_t, plan->field.count),
                           .players = NEW(size_t, plan->field.count),
                           .recordings = NEW(char *, (size_t)plan->runner->jobs)};
  bool ok =
      enrol(&tournament, error) &&
      (tournament.outputs = trial_outputs_open(tournament.loop, &plan->outputs, false, error));
  if (ok) {
    Error later;
    ok = plan->cut ? play_heats(&tournament, error) : play_league(&tournament, error);
    fprintf(stderr, "played %" PRIu64 " trials; %" PRIu64 " were stored already%s\n",
            tournament.progress.done, tournament.stored, ok ? "" : "; the same command resumes");
    ok = trial_outputs_close(tournament.outputs, ok ? error : &later) && ok;
  }
  event_loop_free(tournament.loop);
  for (int64_t i = 0; i < plan->runner->jobs; i++)
    free(tournament.recordings[i]);
  free((void *)tournament.recordings);
  free(tournament.players);
  free(tournament.faults);
  free(tournament.entry_ids);
  free(tournament.venues);
  return ok;
}
