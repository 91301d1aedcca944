/* Newton's method on the posterior, in logits. The Hessian has an element for each pair that has
 * met, and is never inverted: conjugate gradients solve it, for the steps and for the samples that
 * give the deviations. So the cost grows with the pairs, and not with the cube of the players. */
#include "server/results/ratings.h"

#include "common/base/alloc.h"
#include "common/base/random.h"

#include <string.h>

enum { SAMPLES = 32, NEWTON_LIMIT = 50, SOLVER_LIMIT = 500 };

static const double prior_precision =
    POINTS_PER_LOGIT * POINTS_PER_LOGIT / (PRIOR_DEVIATION * PRIOR_DEVIATION);
/* The deviation of the logarithm of a field's true spread from that of the prior's. */
static const double spread_doubt = 0.7;
static const double longest_step = 2, shortest_step = 1e-4;
/* The solver ends once the squared residual has shrunk to this share. */
static const double solver_tolerance = 1e-6;

typedef struct Model {
  const Meeting *meetings;
  size_t count, players;
  double *strengths;
  double *information; /* of each meeting */
  double *diagonal;
} Model;

/* Brings the Hessian up to date too. */
static void find_gradient(Model *model, double *gradient) {
  for (size_t i = 0; i < model->players; i++) {
    gradient[i] = -prior_precision * model->strengths[i];
    model->diagonal[i] = prior_precision;
  }
  for (size_t k = 0; k < model->count; k++) {
    const Meeting *met = &model->meetings[k];
    double games = (double)met->wins + met->draws + met->losses;
    double chance = 1 / (1 + exp(model->strengths[met->second] - model->strengths[met->first]));
    double surprise = met->wins + met->draws / 2.0 - games * chance;
    model->information[k] = games * chance * (1 - chance);
    gradient[met->first] += surprise;
    gradient[met->second] -= surprise;
    model->diagonal[met->first] += model->information[k];
    model->diagonal[met->second] += model->information[k];
  }
}

static inline void subtract_scaled(double *restrict out, const double *restrict in, double scale,
                                   size_t width) {
  for (size_t i = 0; i < width; i++)
    out[i] -= scale * in[i];
}

/* Vectors hold `width` numbers for each player. Inlined, its loops get a constant width. */
__attribute__((always_inline)) static inline void multiply(const Model *model, const double *in,
                                                           double *out, size_t width) {
  for (size_t i = 0; i < model->players * width; i++)
    out[i] = model->diagonal[i / width] * in[i];
  for (size_t k = 0; k < model->count; k++) {
    size_t first = model->meetings[k].first * width;
    size_t second = model->meetings[k].second * width;
    subtract_scaled(out + first, in + second, model->information[k], width);
    subtract_scaled(out + second, in + first, model->information[k], width);
  }
}

/* The caller frees the solution. */
__attribute__((always_inline)) static inline double *solve(const Model *model, const double *right,
                                                           size_t width) {
  size_t size = model->players * width;
  double *solution = NEW(double, 4 * size);
  double *residual = memcpy(solution + size, right, size * sizeof *right);
  double *direction = residual + size;
  double *product = direction + size;
  double last = INFINITY;
  double goal = 0;
  for (int round = 0; round < SOLVER_LIMIT; round++) {
    double norm = 0;
    for (size_t i = 0; i < size; i++)
      norm += residual[i] * residual[i] / model->diagonal[i / width];
    goal = round ? goal : norm * solver_tolerance;
    if (norm <= goal)
      break;
    for (size_t i = 0; i < size; i++)
      direction[i] = residual[i] / model->diagonal[i / width] + norm / last * direction[i];
    last = norm;
    multiply(model, direction, product, width);
    double curvature = 0;
    for (size_t i = 0; i < size; i++)
      curvature += direction[i] * product[i];
    subtract_scaled(solution, direction, -norm / curvature, size);
    subtract_scaled(residual, product, norm / curvature, size);
  }
  return solution;
}

static void find_strengths(Model *model) {
  double *gradient = NEW(double, model->players);
  double longest = INFINITY;
  for (int round = 0; round < NEWTON_LIMIT && longest > shortest_step; round++) {
    find_gradient(model, gradient);
    double *step = solve(model, gradient, 1);
    longest = 0;
    for (size_t i = 0; i < model->players; i++)
      longest = fmax(longest, fabs(step[i]));
    subtract_scaled(model->strengths, step, -longest_step / fmax(longest, longest_step),
                    model->players);
    free(step);
  }
  free(gradient);
}

/* A pair always gets the same signs, so that an interval does not flicker from fit to fit. */
static void add_noise(double *noise, size_t first, size_t second, double variance) {
  uint64_t signs = random_seeded(first, second).state;
  double size = sqrt(variance);
  for (size_t i = 0; i < SAMPLES; i++, signs >>= 1) {
    double value = size * ((double)(signs & 1) * 2 - 1);
    noise[first * SAMPLES + i] += value;
    noise[second * SAMPLES + i] -= first == second ? 0 : value;
  }
}

/* Noise whose covariance is the Hessian, solved, has the posterior's covariance. Of a player's
 * variance, the part that remains when all others are known is exact; only the rest is sampled. */
static void find_ratings(const Model *model, const double *shares, Rating *ratings) {
  double *noise = NEW(double, (model->players * SAMPLES));
  for (size_t i = 0; i < model->players; i++)
    add_noise(noise, i, i, prior_precision);
  for (size_t k = 0; k < model->count; k++)
    add_noise(noise, model->meetings[k].first, model->meetings[k].second, model->information[k]);
  double *samples = solve(model, noise, SAMPLES);
  double mean = 0;
  double sample_means[SAMPLES] = {0};
  for (size_t i = 0; i < model->players; i++) {
    mean += shares[i] * model->strengths[i];
    subtract_scaled(sample_means, samples + i * SAMPLES, -shares[i], SAMPLES);
  }
  for (size_t i = 0; i < model->players; i++) {
    double own = (1 - shares[i]) / model->diagonal[i];
    double variance = (1 - shares[i]) * own;
    for (size_t k = i * SAMPLES; k < (i + 1) * SAMPLES; k++) {
      double rest = samples[k] - sample_means[k % SAMPLES] - own * noise[k];
      variance += rest * rest / SAMPLES;
    }
    ratings[i] = model->diagonal[i] > prior_precision
                     ? (Rating){MEAN_RATING + POINTS_PER_LOGIT * (model->strengths[i] - mean),
                                POINTS_PER_LOGIT * sqrt(variance),
                                POINTS_PER_LOGIT / sqrt(model->diagonal[i])}
                     : UNRATED;
  }
  free(samples);
  free(noise);
}

/* Games between neighbours say little about the width of the scale, so that rests partly on the
 * prior, which is a guess. This adds how far each rating would move with another. */
static void add_doubt_of_spread(const Model *model, const double *shares, Rating *ratings) {
  double *moves = solve(model, model->strengths, 1);
  double mean = 0;
  for (size_t i = 0; i < model->players; i++)
    mean += shares[i] * moves[i];
  double scale = 2 * prior_precision * spread_doubt * POINTS_PER_LOGIT;
  for (size_t i = 0; i < model->players; i++)
    if (model->diagonal[i] > prior_precision)
      ratings[i].deviation = hypot(ratings[i].deviation, scale * (moves[i] - mean));
  free(moves);
}

void ratings_fit(const Meeting *meetings, size_t count, const bool *in_field, size_t players,
                 Rating *ratings) {
  Model model = {.meetings = meetings,
                 .count = count,
                 .players = players,
                 .strengths = NEW(double, players),
                 .information = NEW(double, count),
                 .diagonal = NEW(double, players)};
  double *shares = NEW(double, players);
  for (size_t k = 0; k < count; k++) {
    shares[meetings[k].first] = in_field[meetings[k].first];
    shares[meetings[k].second] = in_field[meetings[k].second];
  }
  double total = 0;
  for (size_t i = 0; i < players; i++)
    total += shares[i];
  for (size_t i = 0; i < players; i++)
    shares[i] /= fmax(total, 1);
  find_strengths(&model);
  find_ratings(&model, shares, ratings);
  add_doubt_of_spread(&model, shares, ratings);
  free(shares);
  free(model.strengths);
  free(model.information);
  free(model.diagonal);
}
