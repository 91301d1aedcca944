#pragma once
#define TUNING_LIST X(fine, 4) X(coarse, 11) X(w1, 0.35) X(w2, 0.25) X(gain, 4) X(depth, 4.5) X(brake_cos, -2) X(look_s, 1.4) X(margin, 0.8) X(evade, 0.7) X(evade_s, 1.2) X(evade_margin, 0.5) X(stand, 1.5) X(face, 8) X(engage_s, 1.6) X(engage_m, 5) X(lead, 1) X(stop, 1.6) X(go_cos, 0.3) X(threat, 2) X(wait, 0.2) X(slack0, 0.5) X(soft0, 2) X(soft1, 0.1) X(trip, 0.5) X(facing, 0.6) X(speed_w, 0.9) X(turn_w, 0.9) X(second, 1) X(fuss, 0.0015) X(crater_margin, 0.3) X(pass_margin, 0.1) X(scenarios, 4) X(rival_share, 0.3) X(worst, 0.3) X(rounds, 4) X(own_w, 1) X(near_start, 0.4) X(swap_s, 3) X(replace, 1) X(effort, 1) X(length, 10) X(charge_cos, 0) X(chain, 0.5) X(p_block, 0.5) X(a, 0) X(b, 0.15) X(worst_b, 0.3) X(c, 0) X(d, 0)
typedef struct Tuning {
#define X(n, v) float n;
  TUNING_LIST
#undef X
} Tuning;
extern Tuning tuning;
