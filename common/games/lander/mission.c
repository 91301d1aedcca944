#include "common/games/lander/mission.h"

#include <stdlib.h>

const char *const lander_goal_names[] = {"fuel", "soonest", NULL};
const char *const lander_outcome_names[] = {"flying", "landed", "crashed", "too_fast",
                                            "tilted", "lost",   "timeout"};

/* These forgive the last bits of a computed place, and let a lagging turn count as upright. */
static const double TOLERANCE = 1e-6, TILT_TOLERANCE = 0.01;

void lander_mission_prepare(LanderMission *mission) {
  mission->ground =
      lander_ground_make(mission->outline, mission->outline_count, lander_lap(&mission->physics),
                         lander_rounding_slack(mission));
}

void lander_mission_free(LanderMission *mission) {
  lander_ground_free(&mission->ground);
  free(mission->outline);
  free(mission->pads);
  *mission = (LanderMission){0};
}

static bool is_on_pad(const LanderMission *mission, Vec point) {
  double lap = lander_lap(&mission->physics);
  for (size_t i = 0; i < mission->pad_count; i++) {
    const LanderPad *pad = &mission->pads[i];
    double along = point.x - pad->left;
    if (lap > 0)
      along -= lap * floor(along / lap);
    if (along >= -TOLERANCE && along <= pad->right - pad->left + TOLERANCE &&
        fabs(point.y - pad->y) <= TOLERANCE)
      return true;
  }
  return false;
}

static LanderOutcome judge_touchdown(const LanderMission *mission, const LanderState *state) {
  Vec speed = {fabs(state->velocity.x), fabs(state->velocity.y)};
  if (mission->whole_numbers)
    speed = (Vec){round(speed.x), round(speed.y)};
  if (!is_on_pad(mission, state->position))
    return LANDER_CRASHED;
  if (speed.x > mission->limits.horizontal_speed || speed.y > mission->limits.vertical_speed)
    return LANDER_TOO_FAST;
  if (fabs(state->controls.tilt) > mission->limits.tilt + TILT_TOLERANCE)
    return LANDER_TILTED;
  return LANDER_LANDED;
}

LanderOutcome lander_judge(const LanderMission *mission, Vec from, LanderState *state) {
  LanderContact contact;
  if (lander_ground_contact(&mission->ground, from, state->position, &contact)) {
    state->position = (Vec){contact.point.x, contact.point.y + lander_rounding_slack(mission)};
    return judge_touchdown(mission, state);
  }
  Vec at = state->position;
  double lap = lander_lap(&mission->physics);
  bool within_sides =
      lap > 0 ? fabs(at.x - from.x) < lap : at.x >= mission->left && at.x < mission->right;
  bool within_heights =
      at.y < mission->ceiling && at.y >= lander_ground_extent(&mission->ground).low.y;
  return within_sides && within_heights ? LANDER_FLYING : LANDER_LOST;
}
