#include "server/results/win_rate.h"

#include <math.h>

/* Pairs that all end alike have no spread, so the interval also allows for what they missed. */
WinRate win_rate_of(const Sequential *shares) {
  Finding finding = sequential_finding(shares);
  double rate = shares->difference;
  double unseen = sequential_unseen_share(shares);
  return (WinRate){rate, fmax(0, fmin(finding.low, rate * (1 - unseen))),
                   fmin(1, fmax(finding.high, rate + (1 - rate) * unseen))};
}

double win_rate_elo(double rate) {
  return 400 * log10(rate / (1 - rate));
}
