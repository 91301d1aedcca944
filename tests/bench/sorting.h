/* For the percentiles of timings. */
#pragma once

#include <stdlib.h>

static inline int smaller_first(const void *a, const void *b) {
  return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static inline void sort_timings(double *timings, size_t count) {
  qsort(timings, count, sizeof *timings, smaller_first);
}
