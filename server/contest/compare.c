#include "server/contest/compare.h"

#include "common/base/alloc.h"
#include "common/base/random.h"
#include "server/contest/job_logs.h"
#include "server/contest/progress.h"
#include "server/support/file.h"

#include <inttypes.h>

enum { USUAL_BUDGET = 200 };
/* After this many pairs, two bots that have done nothing but fail are not worth waiting for. */
enum { PAIRS_FOR_GIVING_UP = 3 };

/* Both bots on one map and seed. */
typedef struct Pair {
  size_t map;
  uint64_t seed;
  int trials_left;
  bool delayed;
  Side sides[SIDES];
} Pair;

typedef struct Contest {
  ComparePlan *plan;
  Scheduler *scheduler;
  ProgramWatch *watch;
  size_t *order; /* of the maps */
  uint64_t next_trial;
  Pair *waiting; /* from the first pair that the test has not had */
  size_t count, capacity;
  Comparison comparison;
  Progress progress;
  bool recorded, decided, failed;
  Error failure;
} Contest;

static bool open_map(const MapList *maps, size_t index, Error *error) {
  return maps->maps[index] || (maps->maps[index] = map_open(maps->operands[index], error));
}

/* Every map is played before any is played again. */
static bool next_job(void *context, Job *job) {
  Contest *contest = context;
  uint64_t pair = contest->next_trial / SIDES;
  if (pair == (uint64_t)contest->comparison.test.budget || contest->failed || contest->decided)
    return false;
  size_t map = contest->order[pair % contest->plan->maps.count];
  if ((contest->failed = !open_map(&contest->plan->maps, map, &contest->failure)))
    return false;
  job->setup = play_options_setup(contest->plan->play, contest->plan->maps.maps[map],
                                  pair / contest->plan->maps.count);
  job->number = contest->next_trial++;
  for (int seat = 0; seat < job->setup.map->facts.seats; seat++)
    job->bots[seat] = &contest->plan->bots.bots[(job->number + (uint64_t)seat) % SIDES];
  if (job->number % SIDES == BASELINE) {
    RESERVE(contest->waiting, contest->capacity, contest->count + 1);
    contest->waiting[contest->count++] =
        (Pair){.map = map, .seed = job->setup.seed, .trials_left = SIDES};
  }
  return true;
}

static char *command_for(const Contest *contest, const Pair *pair) {
  Text out = {0};
  text_format(&out, "syrtis match -v%s --seed %" PRIu64 "%s ", contest->plan->match_options,
              pair->seed, contest->plan->match_bots);
  text_add_shell_word(&out, contest->plan->maps.operands[pair->map]);
  return out.data;
}

/* Two bots that cannot play get the same scores, which must not pass for "equal". */
static bool neither_plays(const Contest *contest) {
  const Comparison *comparison = &contest->comparison;
  return comparison->test.pairs && comparison_never_played(comparison, BASELINE) &&
         comparison_never_played(comparison, CANDIDATE);
}

/* In their fixed order, or the pairs that end soonest would decide. */
static void take_finished_pairs(Contest *contest) {
  Comparison *comparison = &contest->comparison;
  while (contest->count && !contest->waiting->trials_left && !contest->decided) {
    Pair *pair = contest->waiting;
    Map **map = &contest->plan->maps.maps[pair->map];
    comparison->delayed += pair->delayed;
    comparison_add(comparison, pair->sides,
                   (Regression){.map = alloc_string((*map)->name),
                                .seed = pair->seed,
                                .command = command_for(contest, pair)});
    if (comparison->test.pairs + (int64_t)contest->plan->maps.count > comparison->test.budget) {
      scheduler_forget_map(contest->scheduler, *map);
      map_free(*map);
      *map = NULL;
    }
    memmove(contest->waiting, contest->waiting + 1, --contest->count * sizeof(Pair));
    contest->decided = !contest->plan->all &&
                       (sequential_finding(&comparison->test).verdict != VERDICT_UNCLEAR ||
                        (comparison->test.pairs >= PAIRS_FOR_GIVING_UP && neither_plays(contest)));
  }
}

static void add_to_side(Side *side, const JobResult *result, int seat) {
  const MapFacts *facts = &result->job.setup.map->facts;
  const SeatResult *own = &result->seats[seat];
  side->score += own->score;
  side->worst_score += facts->worst_score * facts->runs;
  side->cpu_s += own->cpu_s;
  side->trials++;
  side->faults += own->fault != NULL;
  for (int run = 0; run < facts->runs; run++, side->runs++) {
    side->successes += own->runs[run].success;
    if (!own->runs[run].success)
      causes_add(&side->failures, span_of(own->runs[run].outcome), 1);
  }
  if (facts->seats > 1) {
    double rival = result->seats[!seat].score;
    ++*(own->score < rival ? &side->wins : own->score > rival ? &side->losses : &side->draws);
  }
}

static void on_result(void *context, JobResult *result) {
  Contest *contest = context;
  const Job *job = &result->job;
  Error error;
  if (!program_watch_check(contest->watch, job, &error)) {
    scheduler_stop(contest->scheduler, &error);
    scheduler_release(contest->scheduler, result);
    return;
  }
  Pair *pair = &contest->waiting[job->number / SIDES - (uint64_t)contest->comparison.test.pairs];
  for (int seat = 0; seat < job->setup.map->facts.seats; seat++)
    add_to_side(&pair->sides[job->bots[seat] - contest->plan->bots.bots], result, seat);
  if (contest->plan->logs && !job_logs_write(contest->plan->logs, result, &error))
    scheduler_stop(contest->scheduler, &error);
  pair->trials_left--;
  pair->delayed |= result->delayed;
  progress_report(&contest->progress, result);
  scheduler_release(contest->scheduler, result);
  take_finished_pairs(contest);
  /* A trial that is stopped would leave its recording cut short. */
  if (contest->decided && !contest->recorded)
    scheduler_stop(contest->scheduler, NULL);
}

/* Files, and the first of each game's generated maps, are checked before anything is played. */
int compare_prepare(ComparePlan *plan, Error *error) {
  const MapList *maps = &plan->maps;
  /* The same pair twice would pass for twice the evidence. */
  map_list_drop_repeats(&plan->maps);
  plan->play->lockstep |= !plan->play->pace.speed;
  if (!plan->play->seeds)
    plan->play->seeds = (USUAL_BUDGET - 1) / (int64_t)maps->count + 1;
  Map **opened = NEW(Map *, maps->count);
  size_t count = 0;
  bool ok = true;
  for (size_t i = 0; ok && i < maps->count; i++) {
    size_t game_length = strcspn(maps->operands[i], ":/");
    if (i && maps->operands[i][game_length] == ':' &&
        !strncmp(maps->operands[i], maps->operands[i - 1], game_length + 1))
      continue;
    ok = open_map(maps, i, error);
    opened[count++] = maps->maps[i];
  }
  int status = !ok                                                     ? EXIT_FAILED
               : play_options_settle(plan->play, opened, count, error) ? EXIT_DONE
                                                                       : EXIT_USAGE;
  free((void *)opened);
  return status;
}

static void plan_pairs(Contest *contest) {
  const ComparePlan *plan = contest->plan;
  int64_t maps = (int64_t)contest->plan->maps.count;
  /* Shuffled, so that an early stop has not seen only the maps whose names come first. */
  contest->order = NEW(size_t, contest->plan->maps.count);
  for (size_t i = 0; i < contest->plan->maps.count; i++)
    contest->order[i] = i;
  Random random = random_seeded(contest->plan->maps.count, 0);
  random_shuffle(&random, contest->order, contest->plan->maps.count, sizeof(size_t));
  contest->comparison =
      (Comparison){.labels = {contest->plan->bots.bots[BASELINE].label,
                              contest->plan->bots.bots[CANDIDATE].label},
                   .test = {.budget = maps * plan->play->seeds, .margin = plan->margin},
                   .worst_limit = plan->worst_limit};
  contest->progress.total = SIDES * (uint64_t)contest->comparison.test.budget;
}

bool compare_play(ComparePlan *plan, JobOutputs outputs, EventLoop *loop, Comparison *comparison,
                  Error *error) {
  static const Policy policy = {.next = next_job, .on_result = on_result};
  *comparison = (Comparison){0};
  if (plan->logs && !file_make_folder(plan->logs, error))
    return false;
  Contest contest = {.plan = plan,
                     .watch = program_watch_create(&plan->entries),
                     .recorded = outputs.destination.path != NULL};
  plan_pairs(&contest);
  contest.scheduler = scheduler_create(loop, plan->options, outputs, &policy, &contest);
  bool ok = scheduler_close(contest.scheduler, scheduler_run(contest.scheduler, error), error);
  progress_clear(&contest.progress);
  if (ok && neither_plays(&contest)) {
    ok = FAIL(error, "there is nothing to compare: each bot ended each trial in a fault");
    contest.comparison.test.pairs = 0;
  }
  if (contest.failed && !contest.decided) {
    ok = false;
    *error = contest.failure;
  }
  *comparison = contest.comparison;
  program_watch_free(contest.watch);
  for (size_t i = 0; i < contest.count * SIDES; i++)
    causes_free(&contest.waiting[i / SIDES].sides[i % SIDES].failures);
  free(contest.waiting);
  free(contest.order);
  return ok;
}
