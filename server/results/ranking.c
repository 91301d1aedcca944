#include "server/results/ranking.h"

#include "common/base/alloc.h"
#include "server/results/student.h"

#include <math.h>

static const double error_chance = 0.05;

static int best_first(const void *left, const void *right) {
  const Standing *a = ((const Contender *)left)->standing;
  const Standing *b = ((const Contender *)right)->standing;
  if (a->score != b->score)
    return a->score < b->score ? -1 : 1;
  return strcmp(a->name, b->name);
}

/* Leaves only what neither the entry's strength nor the sample's difficulty explains. */
static void keep_residuals(Contender *field, size_t count, int samples) {
  double means[SAMPLE_LIMIT] = {0};
  for (size_t i = 0; i < count; i++) {
    for (int k = 0; k < samples; k++) {
      field[i].samples[k] = field[i].samples[k] / SCORE_UNITS - field[i].standing->score / samples;
      means[k] += field[i].samples[k] / (double)count;
    }
  }
  for (size_t i = 0; i < count; i++)
    for (int k = 0; k < samples; k++)
      field[i].samples[k] -= means[k];
}

static double distance(const double *a, const double *b, int samples) {
  double squares = 0;
  for (int k = 0; k < samples; k++)
    squares += (a[k] - b[k]) * (a[k] - b[k]);
  return sqrt(squares);
}

/* Each rival that a paired t test tells apart from an entry narrows that entry's interval. */
static void narrow_intervals(Contender *field, size_t count, int samples) {
  static const double origin[SAMPLE_LIMIT];
  double scale = student_critical(samples - 1, error_chance) * sqrt(samples / (samples - 1.0));
  keep_residuals(field, count, samples);
  double *spreads = NEW(double, count);
  for (size_t i = 0; i < count; i++) {
    spreads[i] = scale * distance(field[i].samples, origin, samples);
    if (i)
      field[i].standing->margin = scale * distance(field[i].samples, field[i - 1].samples, samples);
  }
  for (size_t i = 0; i < count; i++) {
    for (size_t j = i + 1; j < count; j++) {
      Standing *ahead = field[i].standing;
      Standing *behind = field[j].standing;
      double gap = behind->score - ahead->score;
      /* The two spreads bound the gap's margin, which settles most pairs. */
      if (gap > spreads[i] + spreads[j] ||
          (gap > fabs(spreads[i] - spreads[j]) &&
           gap > scale * distance(field[i].samples, field[j].samples, samples))) {
        ahead->worst_rank--;
        behind->best_rank++;
      }
    }
  }
  free(spreads);
}

void ranking_settle(Contender *field, size_t count, int64_t samples) {
  for (size_t i = 0; i < count; i++) {
    double total = 0;
    for (int k = 0; k < SAMPLE_LIMIT; k++)
      total += field[i].samples[k];
    field[i].standing->score = total / SCORE_UNITS;
  }
  qsort(field, count, sizeof *field, best_first);
  for (size_t i = 0; i < count; i++) {
    Standing *standing = field[i].standing;
    bool tied = i && standing->score == field[i - 1].standing->score;
    standing->rank = tied ? field[i - 1].standing->rank : (int)i + 1;
    standing->best_rank = 1;
    standing->worst_rank = (int)count;
    standing->gap = i ? standing->score - field[i - 1].standing->score : NAN;
    standing->margin = NAN;
  }
  if (samples > 1)
    narrow_intervals(field, count, samples < SAMPLE_LIMIT ? (int)samples : SAMPLE_LIMIT);
}
