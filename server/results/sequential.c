#include "server/results/sequential.h"

#include "server/results/student.h"

#include <math.h>

/* The chance of a false winner is split between all the early looks and the last one. */
static const double early_chance = 0.02;
static const double last_chance = 0.025;
/* The early looks are keenest for a difference of 1 / sqrt(this) standard deviations. */
static const double prior_precision = 4;

void sequential_add(Sequential *test, double baseline, double candidate) {
  double difference = candidate - baseline;
  double step = difference - test->difference;
  test->pairs++;
  test->wins += difference < 0;
  test->losses += difference > 0;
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

Finding sequential_finding(const Sequential *test) {
  bool is_last = test->pairs >= test->budget;
  double radius = test->pairs < 2 ? INFINITY : is_last ? last_radius(test) : early_radius(test);
  Finding finding = {VERDICT_UNCLEAR, test->difference - radius, test->difference + radius};
  double margin = test->margin * fabs(test->baseline_mean);
  if (!is_last && test->pairs < PAIRS_BEFORE_STOPPING)
    return finding;
  if (test->wins + test->losses >= LEAST_UNEQUAL_PAIRS && (finding.high < 0 || finding.low > 0))
    finding.verdict = finding.high < 0 ? VERDICT_BETTER : VERDICT_WORSE;
  else if ((is_last || test->pairs >= test->pairs_for_tie) && finding.low >= -margin &&
           finding.high <= margin)
    finding.verdict = VERDICT_EQUAL;
  return finding;
}
