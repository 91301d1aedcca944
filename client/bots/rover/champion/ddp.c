#include "client/bots/rover/champion/ddp.h"

#include "common/base/geometry.h"

static inline Gradient weighted_sum(const float *weights, const Gradient terms[DDP_STATES]) {
  Gradient sum = {0};
#pragma GCC unroll 5
  for (int i = 0; i < DDP_STATES; i++)
    gradient_add(&sum, weights[i], &terms[i]);
  return sum;
}

void ddp_pull_back(const Quadratic *cost, const Gradient next[DDP_STATES], Quadratic *model) {
  Gradient rows[DDP_STATES];
  for (int i = 0; i < DDP_STATES; i++)
    rows[i] = weighted_sum(cost->curves[i].by, next);
  model->slope = weighted_sum(cost->slope.by, next);
  for (int i = 0; i < DDP_VARIABLES; i++)
    model->curves[i] = weighted_sum(
        (const float[]){next[0].by[i], next[1].by[i], next[2].by[i], next[3].by[i], next[4].by[i]},
        rows);
}

static void eliminate_controls(const Quadratic *model, const float changes[DDP_CONTROLS],
                               const Gradient gains[DDP_CONTROLS], Quadratic *cost) {
  /* The slope after the changes, and how each control's slope then answers the state. */
  Gradient slope = model->slope;
  Gradient answers[DDP_CONTROLS];
  for (int i = 0; i < DDP_CONTROLS; i++) {
    const Gradient *curve = &model->curves[DDP_STATES + i];
    gradient_add(&slope, changes[i], curve);
    answers[i] = *curve;
    for (int j = 0; j < DDP_CONTROLS; j++)
      gradient_add(&answers[i], curve->by[DDP_STATES + j], &gains[j]);
  }
  cost->slope = slope;
  for (int i = 0; i < DDP_CONTROLS; i++)
    gradient_add(&cost->slope, slope.by[DDP_STATES + i], &gains[i]);
  for (int j = 0; j < DDP_STATES; j++) {
    Gradient row = model->curves[j];
    for (int i = 0; i < DDP_CONTROLS; i++) {
      gradient_add(&row, gains[i].by[j], &answers[i]);
      gradient_add(&row, model->curves[DDP_STATES + i].by[j], &gains[i]);
    }
    cost->curves[j] = row;
  }
  /* Rounding must not leave it lopsided, as that would grow from step to step. */
  for (int j = 0; j < DDP_STATES; j++)
    for (int k = 0; k < j; k++)
      cost->curves[k].by[j] = cost->curves[j].by[k];
}

void ddp_solve(const Quadratic *model, const ControlLimits limits[DDP_CONTROLS],
               ControlRule rules[DDP_CONTROLS], Quadratic *cost) {
  const float *slopes = model->slope.by + DDP_STATES;
  const Gradient *curves = model->curves + DDP_STATES;
  float own[DDP_CONTROLS] = {curves[0].by[DDP_STEER], curves[1].by[DDP_THRUST]};
  float mixed = curves[0].by[DDP_THRUST];
  float per_determinant = 1 / (own[0] * own[1] - mixed * mixed);
  /* From the best thrust without limits, each control in turn does its best against the other. */
  float changes[DDP_CONTROLS] = {
      0, (float)clamp((mixed * slopes[0] - own[0] * slopes[1]) * per_determinant, limits[1].low,
                      limits[1].high)};
  float wanted[DDP_CONTROLS];
  for (int turn = 0; turn <= DDP_CONTROLS; turn++) {
    int i = turn % DDP_CONTROLS;
    wanted[i] = -(slopes[i] + mixed * changes[!i]) / own[i];
    changes[i] = (float)clamp(wanted[i], limits[i].low, limits[i].high);
  }
  Gradient gains[DDP_CONTROLS] = {0};
  for (int i = 0; i < DDP_CONTROLS; i++)
    if (changes[i] != wanted[i])
      gains[i].by[DDP_RATE + i] = wanted[i] < changes[i] ? limits[i].low_gain : limits[i].high_gain;
  for (int i = 0; i < DDP_CONTROLS; i++) {
    if (changes[i] == wanted[i] && changes[!i] == wanted[!i]) {
      gradient_add(&gains[i], mixed * per_determinant, &curves[!i]);
      gradient_add(&gains[i], -own[!i] * per_determinant, &curves[i]);
    } else if (changes[i] == wanted[i]) {
      gradient_add(&gains[i], -1 / own[i], &curves[i]);
      gradient_add(&gains[i], -mixed / own[i], &gains[!i]);
    }
    rules[i].change = changes[i];
    for (int j = 0; j < DDP_STATES; j++)
      rules[i].gains[j] = gains[i].by[j];
  }
  eliminate_controls(model, changes, gains, cost);
}
