#include "server/results/sign_test.h"

#include <math.h>

int64_t sign_test_critical(int64_t decided, double chance) {
  double log_term = -(double)decided * M_LN2;
  double tail = 0;
  int64_t wins = decided;
  for (; wins > 0 && (tail += exp(log_term)) <= chance / 2; wins--)
    log_term += log((double)wins / (double)(decided - wins + 1));
  return wins + 1;
}
