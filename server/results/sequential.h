/* A paired test that may be looked at after every pair. Between equal bots it names a winner in at
 * most 1 of 20 tries, however long it goes on. A t test that is repeated after each pair would err
 * far more often, so that chance is split:
 * - 2 % goes to all the early looks together. They use a confidence sequence, which holds at every
 *   pair at once: the likelihood ratio of Student's t, mixed over a normal prior on the effect.
 * - 2.5 % goes to a plain paired t test after the last pair.
 * - 0.4 % goes to a sign test after the last pair, so that one huge score cannot hide a clear
 * result. An early verdict needs a lead that would survive the winner getting the worst score in
 * one pair of fifty. Add pairs in their fixed order, not as they end, so that --jobs cannot change
 * a verdict. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum {
  /* A bot that is quick but crashes now and then looks the better for a while. */
  PAIRS_BEFORE_STOPPING = 20,
  /* Fewer than this all fall to one side by chance too often, whatever their sizes. */
  LEAST_UNEQUAL_PAIRS = 7,
  /* This many ties are what a bot that crashes once in 30 trials often gives. */
  TOO_FEW_TIES = 30,
};

/* Set the first two, and add pairs. */
typedef struct Sequential {
  int64_t budget;              /* the number of pairs after which it ends anyway */
  double margin;               /* a difference within this share of the baseline's mean is none */
  int64_t pairs, wins, losses; /* the candidate's */
  double baseline_mean;
  double
      worst_mean; /* of the scores that faults would have given; the caller keeps it, or leaves 0 */
  double difference;      /* the mean of candidate minus baseline: below 0 is better */
  double spread;          /* the sum of the squared distances from that mean */
  double lowest, highest; /* of the differences, and of 0 */
} Sequential;

typedef enum Verdict { VERDICT_UNCLEAR, VERDICT_BETTER, VERDICT_WORSE, VERDICT_EQUAL } Verdict;

typedef struct Finding {
  Verdict verdict;
  double low, high; /* the difference's interval, of at least 95 %; infinite with too few pairs */
  bool by_count;    /* the verdict rests on the count of wins, since the interval holds 0 */
} Finding;

void sequential_add(Sequential *test, double baseline, double candidate);

/* Stop at the first verdict that is not VERDICT_UNCLEAR, or when the budget is spent. */
Finding sequential_finding(const Sequential *test);

/* The largest share of all possible pairs that these may have missed altogether. */
double sequential_unseen_share(const Sequential *test);
