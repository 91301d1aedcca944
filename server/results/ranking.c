#include "server/results/ranking.h"

#include "common/base/alloc.h"
#include "server/results/sign_test.h"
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

typedef struct Residuals {
  double samples[SAMPLE_LIMIT];
  double spread;
} Residuals;

/* What neither the entry's strength nor the sample's difficulty explains. */
static Residuals *find_residuals(const Contender *field, size_t count, int samples) {
  Residuals *residuals = NEW(Residuals, count);
  double means[SAMPLE_LIMIT] = {0};
  for (size_t i = 0; i < count; i++) {
    for (int k = 0; k < samples; k++) {
      residuals[i].samples[k] =
          field[i].samples[k] / SCORE_UNITS - field[i].standing->score / samples;
      means[k] += residuals[i].samples[k] / (double)count;
    }
  }
  for (size_t i = 0; i < count; i++)
    for (int k = 0; k < samples; k++)
      residuals[i].samples[k] -= means[k];
  return residuals;
}

static double distance(const double *a, const double *b, int samples) {
  double squares = 0;
  for (int k = 0; k < samples; k++)
    squares += (a[k] - b[k]) * (a[k] - b[k]);
  return sqrt(squares);
}

/* `wins_needed` is by the number of samples that are not tied. */
static bool wins_clearly(const Contender *ahead, const Contender *behind, int samples,
                         const int64_t *wins_needed) {
  int wins = 0;
  int losses = 0;
  for (int k = 0; k < samples; k++) {
    wins += ahead->samples[k] < behind->samples[k];
    losses += ahead->samples[k] > behind->samples[k];
  }
  return wins >= wins_needed[wins + losses];
}

/* Each rival that a paired test tells apart from an entry narrows that entry's interval. One huge
 * score blinds the t test, but not the sign test. Each puts the wrong one ahead with at most half
 * the error chance. */
static void narrow_intervals(Contender *field, size_t count, int samples) {
  static const double origin[SAMPLE_LIMIT];
  double scale = student_critical(samples - 1, error_chance) * sqrt(samples / (samples - 1.0));
  int64_t wins_needed[SAMPLE_LIMIT + 1];
  for (int decided = 0; decided <= SAMPLE_LIMIT; decided++)
    wins_needed[decided] = sign_test_critical(decided, error_chance);
  Residuals *residuals = find_residuals(field, count, samples);
  for (size_t i = 0; i < count; i++) {
    residuals[i].spread = scale * distance(residuals[i].samples, origin, samples);
    if (i)
      field[i].standing->margin =
          scale * distance(residuals[i].samples, residuals[i - 1].samples, samples);
  }
  for (size_t i = 0; i < count; i++) {
    for (size_t j = i + 1; j < count; j++) {
      const Residuals *a = &residuals[i];
      const Residuals *b = &residuals[j];
      double gap = field[j].standing->score - field[i].standing->score;
      /* The two spreads bound the gap's margin, which settles most pairs. */
      if (gap > a->spread + b->spread ||
          (gap > fabs(a->spread - b->spread) &&
           gap > scale * distance(a->samples, b->samples, samples)) ||
          (gap > 0 && wins_clearly(&field[i], &field[j], samples, wins_needed))) {
        field[i].standing->worst_rank--;
        field[j].standing->best_rank++;
      }
    }
  }
  free(residuals);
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
