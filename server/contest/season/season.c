#include "server/contest/season/season.h"

#include "common/base/alloc.h"
#include "server/contest/result_writer.h"
#include "server/contest/season/archive.h"
#include "server/contest/season/final.h"
#include "server/contest/season/matchmaker.h"
#include "server/contest/season/refitter.h"
#include "server/net/secret.h"
#include "server/results/season_games.h"

#include <inttypes.h>
#include <stdio.h>

/* How soon the deadline is noticed, and what another program has changed in the store. */
static const double tick_s = 0.5;

struct Season {
  EventLoop *loop;
  SeasonPlan *plan;
  SeasonResults *results;
  SeasonReporter *report;
  Scheduler *scheduler;
  ResultWriter *writer;
  Versions *versions; /* NULL if it was finished from the start */
  Player *rungs;
  Archive archive;
  Fixtures fixtures;
  Refitter refitter;
  Candidate *field;
  size_t field_count;
  Random random; /* for choices, but not for seeds */
  bool after_challenge;
  Final final; /* without players until it begins */
  uint64_t teams_hash;
  Alarm tick;
  bool recording_failed;
};

static void on_failure(void *context, const Error *error) {
  scheduler_stop(((Season *)context)->scheduler, error);
}

static Player *find_player(const Season *season, const LeaderboardRow *row) {
  for (size_t i = 0; !row->team && i < season->plan->rungs.count; i++)
    if (season->rungs[i].entry == row->entry)
      return &season->rungs[i];
  return versions_player(season->versions, row->entry);
}

static void gather_field(void *context) {
  Season *season = context;
  const Leaderboard *board = &season->results->daily;
  free(season->field);
  season->field = NEW(Candidate, board->count);
  season->field_count = 0;
  for (const LeaderboardRow *row = board->rows; row < board->rows + board->count; row++) {
    Player *player = find_player(season, row);
    RatedBot bot = leaderboard_bot(board, row->entry);
    if (player)
      season->field[season->field_count++] = candidate_of(player, &bot.rating, bot.trials);
  }
  matchmaker_prepare(season->field, season->field_count);
  scheduler_wake(season->scheduler);
}

static void on_field_change(void *context) {
  Season *season = context;
  Error error;
  if (!leaderboard_read_field(&season->results->daily, season->results->store, &error))
    on_failure(season, &error);
  gather_field(season);
  refitter_request(&season->refitter);
}

/* With one seat, each of the two plays the map and seed alone. */
static void add_game(Season *season, Purpose purpose, Player *first, Player *second) {
  Error error;
  uint64_t seed = 0;
  Heat *heat = secret_fill(&seed, sizeof seed, &error)
                   ? fixtures_open_heat(purpose, &season->plan->daily_maps,
                                        random_next(&season->random), seed, &error)
                   : NULL;
  if (!heat) {
    on_failure(season, &error);
    return;
  }
  bool alone = heat->drawn.map->facts.seats == 1;
  fixtures_add(&season->fixtures, heat, first, alone ? NULL : second);
  if (alone && second != first)
    fixtures_add(&season->fixtures, heat, second, NULL);
  if (purpose == PURPOSE_CHALLENGE) {
    heat->challenger = first;
    first->challenging = true;
    first->users++;
  }
  fixtures_leave_heat(&season->fixtures, heat);
}

static void check(void *context, Player *player) {
  add_game(context, PURPOSE_CHECK, player, player);
}

/* Challenges take turns with rated games, so that they cannot crowd those out. */
static void plan_more(Season *season) {
  const Fixture *next = TAILQ_FIRST(&season->fixtures.waiting);
  bool is_due = !next || (season->after_challenge && next->heat->purpose == PURPOSE_CHALLENGE);
  void *pair[2];
  Error error;
  if (season->final.players && !final_plan_round(&season->final, &season->fixtures, &error))
    on_failure(season, &error);
  else if (is_due && !season_is_past_deadline(&season->results->terms) &&
           matchmaker_choose(season->field, season->field_count, &season->random, pair))
    add_game(season, PURPOSE_RATING, pair[0], pair[1]);
}

static bool next_job(void *context, Job *job) {
  Season *season = context;
  plan_more(season);
  Fixture *fixture = fixtures_start(&season->fixtures);
  if (!fixture)
    return false;
  const Heat *heat = fixture->heat;
  season->after_challenge = heat->purpose == PURPOSE_CHALLENGE;
  job->setup = play_options_setup(season->plan->play, heat->drawn.map, 0);
  job->setup.seed = heat->seed;
  for (int seat = 0; seat < SEAT_LIMIT && fixture->seats[seat]; seat++)
    job->bots[seat] = &fixture->seats[seat]->bot;
  job->drawing = heat->purpose == PURPOSE_CHECK || heat->purpose == PURPOSE_CHALLENGE;
  job->tag = fixture;
  return true;
}

static TrialKey key_of(const Fixture *fixture) {
  return heat_trial_key(fixture->heat, fixture->seats[0], fixture->seats[1]);
}

static void on_result(void *context, JobResult *result) {
  Season *season = context;
  archive_add(&season->archive, result);
  result_writer_add(season->writer, key_of(result->job.tag), result);
}

static void rate(Season *season, const Fixture *fixture, const JobResult *result) {
  Heat *heat = fixture->heat;
  TrialKey key = key_of(fixture);
  leaderboard_count_trial(&season->results->daily, key.entries);
  for (int seat = 0; seat < SEAT_LIMIT && key.entries[seat]; seat++)
    heat->scores[heat->score_count++] = (PlayerScore){key.entries[seat], result->seats[seat].score};
  tally_add_heat(&season->results->daily.tally, heat->scores, heat->score_count);
  refitter_request(&season->refitter);
}

static void on_stored(void *context, const JobResult *result) {
  Season *season = context;
  Fixture *fixture = result->job.tag;
  TrialKey key = key_of(fixture);
  int64_t trial = 0;
  if (fixture->heat->purpose == PURPOSE_RATING)
    rate(season, fixture, result);
  if (fixture->heat->purpose == PURPOSE_CHECK) {
    /* Without its trial, the verdict only lacks a link. */
    season_find_trial(season->results->store, &key, &trial, &(Error){0});
    versions_judge(season->versions, fixture->seats[0], result, trial);
  }
  for (int seat = 0; seat < SEAT_LIMIT && fixture->seats[seat]; seat++)
    if (fixture->seats[seat]->retired)
      versions_review(season->versions);
  fixtures_end(&season->fixtures, fixture);
}

static void on_verdict(void *context, const Submission *submission, const char *reason) {
  char *news = alloc_format("%s: version %" PRId64 " %s%s", submission->team, submission->version,
                            reason ? "is rejected: " : "is playing", reason ? reason : "");
  ((Season *)context)->report(news);
  free(news);
}

static void on_recording_failure(void *context, const Error *error) {
  Season *season = context;
  if (!season->recording_failed)
    fprintf(stderr, "syrtis season: %s; the results are not affected\n", error->message);
  season->recording_failed = true;
}

static bool look_at_store(Season *season, Error *error) {
  TeamLookup teams;
  if (!season_terms_read(season->results->store, &season->results->terms, error) ||
      !teams_find(season->results->store, span_of(""), &teams, error))
    return false;
  if (teams.field != season->teams_hash)
    versions_review(season->versions);
  season->teams_hash = teams.field;
  return true;
}

/* In one transaction, so that no team is added or removed in between. */
static bool begin_final(Season *season, Error *error) {
  SeasonResults *results = season->results;
  const Leaderboard *board = &results->daily;
  Final *final = &season->final;
  store_begin(results->store);
  bool ok = look_at_store(season, error);
  if (ok && season_is_past_deadline(&results->terms) && versions_are_settled(season->versions)) {
    *final = (Final){.store = results->store,
                     .maps = &season->plan->final_maps,
                     .secret = results->terms.seed,
                     .players = NEW(Player *, board->count),
                     .count = board->count};
    for (size_t i = 0; i < board->count; i++)
      final->players[i] = find_player(season, &board->rows[i]);
    results->terms.closed = true;
    ok = season_terms_settle(results->store, &results->terms, error) &&
         final_begin(final, results->terms.final_rounds, error);
  }
  if (!store_end(results->store, ok, error))
    return false;
  if (final->players)
    season->report("the deadline has passed, and the final is being played");
  scheduler_wake(season->scheduler);
  return true;
}

static bool end_final(Season *season, Error *error) {
  SeasonResults *results = season->results;
  SeasonTerms terms = {.finished = true};
  if (!leaderboard_read(&results->final, results->store, STAGE_FINAL, error) ||
      !season_terms_settle(results->store, &terms, error))
    return false;
  results->terms = terms;
  season->report("the final is over, and its result stays on show");
  return true;
}

static void tick(void *context) {
  Season *season = context;
  const Final *final = &season->final;
  bool is_idle = fixtures_are_done(&season->fixtures);
  Error error;
  bool ok = true;
  if (final->players)
    ok = !is_idle || final->round < final->rounds || end_final(season, &error);
  else if (is_idle && season_is_past_deadline(&season->results->terms))
    ok = begin_final(season, &error);
  else
    ok = look_at_store(season, &error);
  if (!ok)
    on_failure(season, &error);
  else if (!season->results->terms.finished)
    alarm_set_after(season->loop, &season->tick, tick_s);
}

static bool begin_play(Season *season, Error *error) {
  static const VersionHooks hooks = {check, on_field_change, on_verdict, on_failure};
  SeasonPlan *plan = season->plan;
  season->rungs = NEW(Player, plan->rungs.count);
  for (size_t i = 0; i < plan->rungs.count; i++)
    season->rungs[i] = (Player){.bot = plan->rung_bots.bots[i], .entry = plan->rung_entries[i]};
  alarm_set(season->loop, &season->tick, 0);
  season->versions =
      versions_create(season->loop, &plan->builds, &plan->uploads, &hooks, season, error);
  return season->versions && secret_fill(&season->random, sizeof season->random, error) &&
         archive_open(&season->archive, plan->recording_folder, plan->recording_budget, error);
}

Season *season_create(EventLoop *loop, SeasonPlan *plan, SeasonReporter *report, Error *error) {
  static const Policy policy = {.next = next_job, .on_result = on_result, .waits = true};
  JobOutputs outputs = {.on_recording_failure = on_recording_failure};
  if (!destination_open(&outputs.destination, plan->recording_folder, true, error))
    return NULL;
  Season *season = outputs.context = NEW(Season, 1);
  *season = (Season){.loop = loop,
                     .plan = plan,
                     .results = &plan->results,
                     .report = report,
                     .scheduler = scheduler_create(loop, plan->job, outputs, &policy, season),
                     .refitter = {.loop = loop,
                                  .board = &plan->results.daily,
                                  .on_fitted = gather_field,
                                  .context = season},
                     .tick = {.ring = tick, .context = season}};
  season->writer =
      result_writer_create(loop, season->scheduler, plan->results.store, false, on_stored, season);
  fixtures_init(&season->fixtures, season->scheduler);
  if (plan->results.terms.finished || begin_play(season, error))
    return season;
  season_close(season, false, error);
  return NULL;
}

bool season_run(Season *season, Error *error) {
  return scheduler_run(season->scheduler, error);
}

bool season_close(Season *season, bool ok, Error *error) {
  scheduler_stop(season->scheduler, NULL);
  alarm_cancel(season->loop, &season->tick);
  ok = result_writer_close(season->writer, ok, error);
  fixtures_clear(&season->fixtures);
  versions_free(season->versions);
  refitter_close(&season->refitter);
  ok = scheduler_close(season->scheduler, ok, error);
  archive_free(&season->archive);
  free((void *)season->final.players);
  free(season->final.pairings);
  free(season->field);
  free(season->rungs);
  free(season);
  return ok;
}

void season_notice_upload(Season *season) {
  versions_review(season->versions);
}

Denial season_challenge(Season *season, const char *team, const char *rival, Error *error) {
  if (season_is_past_deadline(&season->results->terms))
    return DENY(DENIAL_TOO_LATE, error, "the deadline has passed");
  const Leaderboard *board = &season->results->daily;
  const LeaderboardRow *own = leaderboard_row_of_team(board, team);
  Player *first = own ? find_player(season, own) : NULL;
  Player *second = NULL;
  for (const LeaderboardRow *row = board->rows; row < board->rows + board->count; row++)
    if (!strcmp(row->name, rival) && row != own)
      second = find_player(season, row);
  if (!first)
    return DENY(DENIAL_INVALID, error, "your team has no bot that is playing");
  if (!second)
    return DENY(DENIAL_INVALID, error, "no rival is called %s", span_quote(span_of(rival)).text);
  if (first->challenging)
    return DENY(DENIAL_TOO_SOON, error, "your last challenge is still being played");
  add_game(season, PURPOSE_CHALLENGE, first, second);
  scheduler_wake(season->scheduler);
  return DENIAL_NONE;
}

SeasonProgress season_progress(const Season *season) {
  return (SeasonProgress){scheduler_running(season->scheduler), season->final.round,
                          season->final.rounds};
}
