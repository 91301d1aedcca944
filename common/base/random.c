#include "common/base/random.h"

#include "common/base/trig.h"

#include <math.h>

double random_normal(Random *random) {
  double radius = sqrt(-2 * trig_log(1 - random_uniform(random, 0, 1)));
  return radius * trig_cos(random_uniform(random, 0, 2 * M_PI));
}

void random_shuffle(Random *random, void *items, size_t count, size_t size) {
  for (; count > 1; count--) {
    char *last = (char *)items + (count - 1) * size;
    char *chosen = (char *)items + (size_t)random_between(random, 0, (int)count - 1) * size;
    for (size_t i = 0; i < size; i++) {
      char kept = last[i];
      last[i] = chosen[i];
      chosen[i] = kept;
    }
  }
}
