#include "server/contest/tournament.h"

#include "common/base/alloc.h"
#include "server/contest/entry_rules.h"
#include "server/contest/pairings.h"
#include "server/contest/progress.h"
#include "server/contest/result_writer.h"
#include "server/contest/secret_seed.h"
#include "server/results/standings.h"

#include <inttypes.h>
#include <unistd.h>

/* An entry that fails in every trial would bury the others' news. The store has them all. */
enum { FAULTS_SHOWN = 2 };

typedef struct Tournament {
  TournamentPlan *plan;
  Store *store;
  EventLoop *loop;
  Scheduler *scheduler;
  ResultWriter *writer;
  Map **maps;                /* in the order of play */
  int64_t *map_ids;          /* likewise */
  int64_t *entry_ids;        /* in the entries' order */
  int64_t *faults, *remarks; /* likewise */
  /* The stage under way: a whole league, or one heat. */
  size_t *players; /* indices into the entries */
  size_t player_count;
  size_t first_map;
  Pairings pairings;
  Progress progress;
  uint64_t stored;
  bool failed;
  Error failure;
} Tournament;

static size_t entry_place(const Tournament *tournament, const Bot *bot) {
  return (size_t)(bot - tournament->plan->bots.bots);
}

static TrialKey key_of(const Tournament *tournament, const Job *job) {
  TrialKey key = {.map = tournament->map_ids[job->number], .seed = job->setup.seed};
  for (int seat = 0; seat < job->setup.map->facts.seats; seat++)
    key.entries[seat] = tournament->entry_ids[entry_place(tournament, job->bots[seat])];
  return key;
}

/* A job's number is its map's place. Trials are dealt to shards in turn, and each round of the deal
 * starts one further on, so that no shard always gets the same bot. */
static bool next_in_shard(const Tournament *tournament, Pairings *pairings, Job *job) {
  const TournamentPlan *plan = tournament->plan;
  while (pairings_next(pairings)) {
    uint64_t number = pairings->number - 1;
    if ((number + number / plan->shards) % plan->shards != plan->shard)
      continue;
    *job = (Job){.setup = play_options_setup(plan->play, pairings->maps[pairings->map],
                                             pairings->seed_index),
                 .number = tournament->first_map + pairings->map};
    for (int seat = 0; seat < job->setup.map->facts.seats; seat++)
      job->bots[seat] = &plan->bots.bots[tournament->players[pairings->seated[seat]]];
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
  while (next_in_shard(tournament, &tournament->pairings, job))
    if (is_due(tournament, job))
      return true;
  return false;
}

static void on_result(void *context, JobResult *result) {
  Tournament *tournament = context;
  Error error;
  if (!program_watch_check(tournament->plan->watch, &result->job, &error)) {
    scheduler_stop(tournament->scheduler, &error);
    scheduler_release(tournament->scheduler, result);
    return;
  }
  /* An entry that could not be installed has printed nothing but what its build did. */
  for (int seat = 0; seat < result->job.setup.map->facts.seats; seat++) {
    const Bot *bot = result->job.bots[seat];
    if (bot->refusal)
      result->logs[seat] =
          text_span(&tournament->plan->entries.entries[entry_place(tournament, bot)].log);
  }
  result_writer_add(tournament->writer, key_of(tournament, &result->job), result);
}

static void on_stored(void *context, const JobResult *stored) {
  Tournament *tournament = context;
  JobResult result = *stored;
  for (int seat = 0; seat < result.job.setup.map->facts.seats; seat++) {
    int64_t *faults = &tournament->faults[entry_place(tournament, result.job.bots[seat])];
    if (result.seats[seat].fault && ++*faults > FAULTS_SHOWN)
      result.seats[seat].fault = NULL;
    if (result.remarks[seat] &&
        tournament->remarks[entry_place(tournament, result.job.bots[seat])]++)
      result.remarks[seat] = NULL;
  }
  progress_report(&tournament->progress, &result);
}

static void note_refusal(const Entry *entry) {
  if (entry->bot->refusal)
    fprintf(stderr, "%s cannot play: %s%s%s\n", span_quote(span_of(entry->bot->label)).text,
            entry->bot->refusal, entry->log_path ? "; see " : "",
            entry->log_path ? entry->log_path : "");
}

static bool install(Tournament *tournament, bool *wanted, Error *error) {
  EntryList *list = &tournament->plan->entries;
  for (size_t i = 0; i < list->count; i++)
    wanted[i] &= list->entries[i].stage < ENTRY_READY;
  if (!entry_list_advance(list, tournament->loop, ENTRY_READY, wanted, error))
    return false;
  for (size_t i = 0; i < list->count; i++)
    if (wanted[i])
      note_refusal(&list->entries[i]);
  return true;
}

static bool play_stage(Tournament *tournament, size_t first_map, size_t map_count, Error *error) {
  TournamentPlan *plan = tournament->plan;
  tournament->first_map = first_map;
  tournament->pairings = (Pairings){.maps = tournament->maps + first_map,
                                    .map_count = map_count,
                                    .players = tournament->player_count,
                                    .seeds = plan->play->seeds};
  bool *wanted = NEW(bool, plan->entries.count);
  Job job;
  store_begin(tournament->store);
  for (Pairings ahead = tournament->pairings; next_in_shard(tournament, &ahead, &job);) {
    bool due = is_due(tournament, &job);
    *(due ? &tournament->progress.total : &tournament->stored) += 1;
    for (int seat = 0; due && seat < job.setup.map->facts.seats; seat++)
      wanted[entry_place(tournament, job.bots[seat])] = true;
  }
  bool ok = store_end(tournament->store, true, error) &&
            (tournament->progress.done == tournament->progress.total ||
             (install(tournament, wanted, error) && scheduler_run(tournament->scheduler, error) &&
              result_writer_flush(tournament->writer, error)));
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
  const EntryList *field = &tournament->plan->entries;
  Standings standings;
  bool ok = standings_read(&standings, tournament->store, AS_STORED, error);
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
              span_quote(span_of(tournament->maps[heat]->name)).text);
    ok = ok && play_stage(tournament, heat, 1, error);
  }
  return ok;
}

static bool play_league(Tournament *tournament, Error *error) {
  for (; tournament->player_count < tournament->plan->entries.count; tournament->player_count++)
    tournament->players[tournament->player_count] = tournament->player_count;
  return play_stage(tournament, 0, tournament->plan->maps.count, error);
}

static int by_map_name(const void *a, const void *b) {
  return strcmp((*(Map *const *)a)->name, (*(Map *const *)b)->name);
}

/* A league's go by name, so that shards agree on the order however each was given its maps. */
static void order_maps(Tournament *tournament) {
  const MapList *given = &tournament->plan->maps;
  memcpy((void *)tournament->maps, (void *)given->maps, given->count * sizeof(Map *));
  if (!tournament->plan->cut)
    qsort((void *)tournament->maps, given->count, sizeof(Map *), by_map_name);
}

static size_t map_place(const Tournament *tournament, size_t given_place) {
  const MapList *given = &tournament->plan->maps;
  if (tournament->plan->cut)
    return given_place;
  Map **found = bsearch((void *)&given->maps[given_place], (void *)tournament->maps, given->count,
                        sizeof(Map *), by_map_name);
  return (size_t)(found - tournament->maps);
}

static bool agree_on_rules(const TournamentPlan *plan, Store *store, Error *error) {
  return store_agree(store, FORMAT_RULE, plan->cut ? "heats" : "league", error) &&
         (!plan->cut || store_agree_number(store, CUT_RULE, plan->cut, error)) &&
         play_options_agree(plan->play, plan->maps.maps, plan->maps.count, store, error) &&
         entry_rules_agree(plan->options, plan->entries.options.confined, &plan->maps, store,
                           error);
}

static void note_change(const Enrolled *enrolled, const char *kind, const char *name) {
  if (enrolled->changed)
    fprintf(stderr, "the %s %s has changed, so its earlier results no longer count\n", kind,
            span_quote(span_of(name)).text);
}

static bool settle_seed(Tournament *tournament, Error *error) {
  const TournamentPlan *plan = tournament->plan;
  Digest digest = digest_start();
  for (size_t i = 0; i < plan->entries.count; i++)
    digest_add(&digest, span_of(plan->entries.entries[i].fingerprint.hex));
  Fingerprint field = digest_finish(&digest);
  return secret_seed_settle(tournament->store, plan->play, &plan->maps,
                            plan->shards > 1 ? &field : NULL, error);
}

static bool enrol(Tournament *tournament, Error *error) {
  const TournamentPlan *plan = tournament->plan;
  Store *store = tournament->store;
  store_begin(store);
  /* Who goes out of a heat depends on the whole field, so heats have no other than this one. */
  bool ok = agree_on_rules(plan, store, error) && settle_seed(tournament, error) &&
            settings_keep_presentation(store, &plan->presentation, error) &&
            (!(plan->prune || plan->cut) || store_withdraw_all(store, error));
  for (size_t i = 0; ok && i < plan->entries.count; i++) {
    const Entry *entry = &plan->entries.entries[i];
    Enrolled enrolled = {0};
    ok = store_enrol_entry(store, entry->bot->label, entry->fingerprint.hex, &enrolled, error);
    note_change(&enrolled, "entry", entry->bot->label);
    note_refusal(entry);
    if (entry->note)
      fprintf(stderr, "%s %s\n", span_quote(span_of(entry->bot->label)).text, entry->note);
    tournament->entry_ids[i] = enrolled.id;
  }
  for (size_t i = 0; ok && i < plan->maps.count; i++) {
    const Map *map = plan->maps.maps[i];
    Enrolled enrolled = {0};
    ok = play_options_enrol_map(plan->play, map, i, store, &enrolled, error);
    note_change(&enrolled, "map", map->name);
    tournament->map_ids[map_place(tournament, i)] = enrolled.id;
  }
  return store_end(store, ok, error);
}

static bool play(Tournament *tournament, JobOutputs outputs, Error *error) {
  static const Policy policy = {.next = next_job, .on_result = on_result};
  const TournamentPlan *plan = tournament->plan;
  tournament->progress.hides_seed = plan->play->seed_is_secret;
  tournament->scheduler =
      scheduler_create(tournament->loop, plan->options, outputs, &policy, tournament);
  tournament->writer = result_writer_create(tournament->loop, tournament->scheduler,
                                            tournament->store, false, on_stored, tournament);
  bool ok = plan->cut ? play_heats(tournament, error) : play_league(tournament, error);
  ok = result_writer_close(tournament->writer, ok, error);
  ok = scheduler_close(tournament->scheduler, ok, error);
  progress_clear(&tournament->progress);
  fprintf(stderr, "played %" PRIu64 " trials; %" PRIu64 " were stored already%s\n",
          tournament->progress.done, tournament->stored, ok ? "" : "; the same command resumes");
  return ok;
}

bool tournament_play(EventLoop *loop, TournamentPlan *plan, Store *store, JobOutputs outputs,
                     Error *error) {
  Tournament tournament = {.plan = plan,
                           .store = store,
                           .loop = loop,
                           .maps = NEW(Map *, plan->maps.count),
                           .map_ids = NEW(int64_t, plan->maps.count),
                           .entry_ids = NEW(int64_t, plan->entries.count),
                           .faults = NEW(int64_t, plan->entries.count),
                           .remarks = NEW(int64_t, plan->entries.count),
                           .players = NEW(size_t, plan->entries.count)};
  order_maps(&tournament);
  bool ok = enrol(&tournament, error) && play(&tournament, outputs, error);
  free(tournament.players);
  free(tournament.remarks);
  free(tournament.faults);
  free(tournament.entry_ids);
  free(tournament.map_ids);
  free((void *)tournament.maps);
  return ok;
}
