/* What simulated rovers meet during a step, and its price in seconds:
 *
 *   Entering a crater           more than anything else
 *   Passing close to one        rises steeply within a margin, which grows with the speed and
 *                               with the jitter of the connection
 *   A bounce                    the speed that it loses, and more, as its angle is hard to predict
 *   Speed or turns, unseen      see blind_risk.h
 *   Martians                    the chance of capture, times run_history_death_s() */
#pragma once

#include "client/bots/rover/champion/rollout.h"

/* Of a point, given from the start of a segment, to that segment. */
static inline Lanes hazards_distance_squared(Lanes x, Lanes y, Lanes move_x, Lanes move_y,
                                             Lanes per_length_squared) {
  Lanes share = lanes_clamp((x * move_x + y * move_y) * per_length_squared, 0, 1);
  x -= share * move_x;
  y -= share * move_y;
  return x * x + y * y;
}

static inline Lanes hazards_clearance(const Stride *stride, const Disc *disc,
                                      Lanes per_length_squared) {
  return lanes_sqrt(hazards_distance_squared(disc->x - stride->x, disc->y - stride->y,
                                             stride->move_x, stride->move_y, per_length_squared)) -
         disc->radius;
}

/* The cells that list all that matters to the strides. */
static inline LaneMask hazards_cells(const Ground *ground, const Stride *stride) {
  const Grid *grid = &ground->grid;
  float last = (float)grid->side - 1;
  Lanes x = stride->x + stride->move_x / 2;
  Lanes y = stride->y + stride->move_y / 2;
  Lanes column = lanes_clamp((x + (float)grid->half) * (float)grid->per_metre, 0, last);
  Lanes row = lanes_clamp((y + (float)grid->half) * (float)grid->per_metre, 0, last);
  Lanes whole_row = __builtin_convertvector(__builtin_convertvector(row, LaneMask), Lanes);
  return __builtin_convertvector(column, LaneMask) +
         __builtin_convertvector(whole_row * (float)grid->side, LaneMask);
}

/* The metres to keep from a crater. The rover's slip from its plan builds up over the first steps.
 * A late command adds the drift of a turn of so many radians, and of so many seconds of the present
 * turn. */
static inline Lanes hazards_margin(const Problem *problem, const Motion *motion, int step) {
  const float least = 0.05F, first_slip_share = 0.3F, slip_share_per_step = 0.07F;
  const float drift_angle = 0.25F, drift_turn_s = 0.5F;
  float slip_s =
      problem->slip_s * (float)lesser(first_slip_share + slip_share_per_step * (float)step, 1);
  return least +
         motion->speed * (slip_s + problem->jitter_s *
                                       (drift_angle + drift_turn_s * lanes_abs(motion->turn_rate)));
}

/* Of that margin. */
static inline float hazards_margin_share(bool crater) {
  return crater ? 1 : 0.6F;
}

static inline Lanes hazards_edge_clearance(const Ground *ground, const Motion *motion) {
  return lanes_min((float)ground->limit.x - lanes_abs(motion->x),
                   (float)ground->limit.y - lanes_abs(motion->y));
}

/* Seconds for each metre of unseen ground. */
static inline Lanes hazards_blind_costs(const Problem *problem, Lanes speed) {
  Lanes places = lanes_clamp(speed * ((BLIND_RISK_SPEEDS - 1) / problem->handling.max_speed), 0,
                             BLIND_RISK_SPEEDS - 1);
  Lanes costs;
  for (int lane = 0; lane < LANE_COUNT; lane++) {
    int place = (int)places[lane];
    const float *pair = &problem->risk->costs[place];
    costs[lane] = pair[0] + (places[lane] - (float)place) * (pair[1] - pair[0]);
  }
  return costs;
}

/* Arriving along a line that passes home's centre far off is a gamble. */
static inline Lanes hazards_grazing_s(Lanes miss) {
  const float sure_radius = 4.3F, rim_s = 0.5F;
  Lanes grazing = lanes_positive(miss - sure_radius) / ((float)ROVER_HOME_RADIUS - sure_radius);
  return rim_s * grazing * grazing;
}

/* Charges, bounces or ends the rovers of a rollout that has just made the stride. */
void hazards_meet(Rollout *rollout, const Stride *stride, const Problem *problem, int step);
