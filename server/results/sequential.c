#include "server/results/sequential.h"

#include "server/results/sign_test.h"
#include "server/results/student.h"

#include <math.h>

/* The chance of a false winner is split between all the early looks, the last one, and the
 * count of wins. */
static const double early_chance = 0.02;
static const double last_chance = 0.025;
static const double count_chance = 0.004;
/* The share of pairs in which a winner may fail, without that having been seen yet. */
static const double rare_failures = 0.02;
/* The early looks are keenest for a difference of 1 / sqrt(this) standard deviations. */
static const double prior_precision = 4;

void sequential_add(Sequential *test, double baseline, double candidate) {
  double difference = candidate - baseline;
  double step = difference - test->difference;
  test->pairs++;
  test->wins += difference < 0;
  test->losses += difference > 0;
  test->lowest = fmin(test->lowest, difference);
  test->highest = fmax(test->highest, difference);
  test->baseline_mean += (baseline - test->baseline_mean) / (double)test->pairs;
  test->difference += step / (double)test->pairs;
  test->spread += step * (difference - test->difference);
}

/* A confidence sequence for a mean of unknown variance: the means under which the likelihood
 * ratio of Student's t, mixed over a normal prior on the effect, is still below 1 / chance. */
static double early_radius(const Sequential *test) {
  double n = (double)test->pairs;
  double weight = n + prior_precision;
  double share = (1 - pow(early_chance * sqrt(prior_precision / weight), 2 / n)) * weight / n;
  return share < 1 ? sqrt(share / (1 - share) * test->spread / n) : INFINITY;
}

static double last_radius(const Sequential *test) {
  double n = (double)test->pairs;
  return student_critical(test->pairs - 1, last_chance) * sqrt(test->spread / (n - 1) / n);
}

/* One huge loss widens the interval even of a bot that loses every pair. The count decides then,
 * unless one more defeat like the winner's worst would undo its lead in the mean. */
static Verdict verdict_by_count(const Sequential *test) {
  int64_t needed = sign_test_critical(test->wins + test->losses, count_chance);
  double total = test->difference * (double)test->pairs;
  if (test->wins >= needed && total + test->highest < 0)
    return VERDICT_BETTER;
  return test->losses >= needed && total + test->lowest > 0 ? VERDICT_WORSE : VERDICT_UNCLEAR;
}

/* A bot that gains a little on most maps and crashes on a few looks the better until it does. */
static bool could_be_undone(const Sequential *test) {
  double winner_mean = test->baseline_mean + fmin(test->difference, 0);
  return sequential_unseen_share(test) > rare_failures &&
         fabs(test->difference) < rare_failures * (test->worst_mean - winner_mean);
}

Finding sequential_finding(const Sequential *test) {
  bool is_last = test->pairs >= test->budget;
  double radius = test->pairs < 2 ? INFINITY : is_last ? last_radius(test) : early_radius(test);
  Finding finding = {.low = test->difference - radius, .high = test->difference + radius};
  double margin = test->margin * fabs(test->baseline_mean);
  int64_t unequal = test->wins + test->losses;
  if (!is_last && (test->pairs < PAIRS_BEFORE_STOPPING || could_be_undone(test)))
    return finding;
  if (unequal >= LEAST_UNEQUAL_PAIRS && (finding.high < 0 || finding.low > 0)) {
    finding.verdict = finding.high < 0 ? VERDICT_BETTER : VERDICT_WORSE;
  } else if (is_last && finding.low >= -margin && finding.high <= margin) {
    finding.verdict = unequal || test->pairs > TOO_FEW_TIES ? VERDICT_EQUAL : VERDICT_UNCLEAR;
  } else if (is_last) {
    finding.verdict = verdict_by_count(test);
    finding.by_count = finding.verdict != VERDICT_UNCLEAR;
  }
  return finding;
}

double sequential_unseen_share(const Sequential *test) {
  return 1 - pow(last_chance, 1 / (double)test->pairs);
}
