#include "server/library/games/lander/senses.h"

#include "server/library/features.h"

static const double LOOKOUTS[] = {-400, -150, -50, 0, 50, 150, 400};

static double x_offset(const LanderChart *chart, double from, double to) {
  return chart->lap > 0 ? remainder(to - from, chart->lap) : to - from;
}

static double strip_middle(const LanderChart *chart, int index) {
  return chart->mission.left + (index + 0.5) / chart->strips_per_metre;
}

static int strip_index(const LanderChart *chart, double x) {
  double place = (x - chart->mission.left) * chart->strips_per_metre;
  if (chart->lap > 0)
    place -= CHART_STRIPS * floor(place / CHART_STRIPS);
  return (int)clamp(place, 0, CHART_STRIPS - 1);
}

static void add_crossing(LanderStrip *strip, float height) {
  for (int i = 0; i < STRIP_CROSSINGS; i++) {
    float there = strip->crossings[i];
    strip->crossings[i] = height < there ? height : there;
    height = height < there ? there : height;
  }
}

static void add_edge(LanderChart *chart, Vec a, Vec b) {
  double left = lesser(a.x, b.x), right = greater(a.x, b.x);
  double first = (left - chart->mission.left) * chart->strips_per_metre - 1;
  for (int i = (int)clamp(first, 0, CHART_STRIPS); i < CHART_STRIPS; i++) {
    double x = strip_middle(chart, i);
    if (x >= right)
      return;
    if (x >= left)
      add_crossing(&chart->strips[i], (float)(a.y + (b.y - a.y) * (x - a.x) / (b.x - a.x)));
  }
}

static int nearest_pad(const LanderChart *chart, double x) {
  Nearest nearest = {.wanted = 1};
  for (size_t i = 0; i < chart->mission.pad_count; i++)
    nearest_offer(&nearest, (int)i,
                  fabs(x_offset(chart, x, lander_pad_middle(&chart->mission.pads[i]).x)));
  return nearest.indices[0];
}

/* Outwards from a pad, over the strips that have it as their nearest. */
static void mark_ridges(LanderChart *chart, int pad, int direction) {
  const LanderPad *own = &chart->mission.pads[pad];
  float ridge = (float)own->y, ceiling = (float)chart->mission.ceiling;
  int first = strip_index(chart, lander_pad_middle(own).x);
  for (int i = 0; i < CHART_STRIPS; i++) {
    int index = first + direction * i;
    LanderStrip *strip = &chart->strips[(index + CHART_STRIPS) % CHART_STRIPS];
    if (strip->pad != pad || (chart->lap <= 0 && (index < 0 || index >= CHART_STRIPS)) ||
        (i &&
         direction * x_offset(chart, lander_pad_middle(own).x, strip_middle(chart, index)) < 0))
      return;
    for (int k = 0; k < STRIP_CROSSINGS && strip->crossings[k] < ceiling; k++)
      ridge = strip->crossings[k] > ridge ? strip->crossings[k] : ridge;
    strip->ridge = ridge;
  }
}

bool lander_chart_read(LanderChart *chart, Span tokens, Error *error) {
  const LanderMission *mission = &chart->mission;
  if (!lander_read_mission(tokens, &chart->mission, error))
    return false;
  chart->lap = lander_lap(&mission->physics);
  chart->strips_per_metre = CHART_STRIPS / greater(mission->right - mission->left, 1);
  for (int i = 0; i < CHART_STRIPS; i++) {
    LanderStrip *strip = &chart->strips[i];
    for (int k = 0; k < STRIP_CROSSINGS; k++)
      strip->crossings[k] = (float)mission->ceiling;
    strip->pad = nearest_pad(chart, strip_middle(chart, i));
    strip->ridge = (float)mission->pads[strip->pad].y;
  }
  for (size_t i = 0; i + 1 < mission->ground.count; i++)
    add_edge(chart, mission->ground.points[i], mission->ground.points[i + 1]);
  for (int pad = 0; pad < (int)mission->pad_count; pad++) {
    mark_ridges(chart, pad, 1);
    mark_ridges(chart, pad, -1);
  }
  return true;
}

Vec lander_chart_to_pad(const LanderChart *chart, Vec position, const LanderPad **pad) {
  *pad = &chart->mission.pads[chart->strips[strip_index(chart, position.x)].pad];
  return (Vec){x_offset(chart, position.x, lander_pad_middle(*pad).x), (*pad)->y - position.y};
}

/* By its square root, which is in proportion to the speed that can be stopped within it. */
static void put_distance(float **out, double metres) {
  put(out, copysign(sqrt(fabs(metres)), metres) * 0.05);
}

/* Inside rock, the floor is the one above. */
static void put_floor_and_roof(float **out, const LanderChart *chart, double x, double y) {
  const float *crossings = chart->strips[strip_index(chart, x)].crossings;
  int floor = 0;
  while (floor + 2 < STRIP_CROSSINGS && y > crossings[floor + 1])
    floor += 2;
  put_distance(out, y - crossings[floor]);
  put_distance(out, crossings[floor + 1] - y);
}

void lander_sense(const LanderChart *chart, int64_t time_ms, const LanderState *state,
                  Vec velocity_before, float *observation) {
  const LanderMission *mission = &chart->mission;
  const LanderPhysics *physics = &mission->physics;
  float **out = &observation;
  Vec at = state->position;
  const LanderPad *pad;
  Vec way = lander_chart_to_pad(chart, at, &pad);
  put_distance(out, way.x);
  put_distance(out, way.y);
  put_vec(out, state->velocity, 0.04);
  put_vec(out, vec_sub(state->velocity, velocity_before), 200 / (double)mission->step_ms);
  put(out, state->controls.tilt * (1.0 / 45));
  put(out, state->controls.power / physics->most_power);
  put(out, state->fuel / greater(mission->start.fuel, 1e-9));
  put(out, physics->gravity * 0.2);
  put_distance(out, at.y - chart->strips[strip_index(chart, at.x)].ridge);
  put_distance(out, (pad->right - pad->left) / 2);
  put_distance(out, chart->lap > 0 ? INFINITY : at.x - mission->left);
  put_distance(out, chart->lap > 0 ? INFINITY : mission->right - at.x);
  put(out, physics->radius > 0 ? 1000 / physics->radius : 0);
  put(out, mission->limits.horizontal_speed * 0.04);
  put(out, mission->limits.vertical_speed * 0.04);
  put(out, mission->limits.tilt * (1.0 / 45));
  put(out, mission->goal == LANDER_SOONEST);
  put(out, 1 - (double)time_ms / (double)mission->time_limit_ms);
  for (size_t i = 0; i < COUNT_OF(LOOKOUTS); i++)
    put_floor_and_roof(out, chart, at.x + LOOKOUTS[i], at.y);
}

LanderControls lander_controls_for(const LanderMission *mission, const double *action) {
  const LanderPhysics *physics = &mission->physics;
  int decimals = mission->whole_numbers ? 0 : LANDER_ACTION_DECIMALS;
  double range = physics->most_power - physics->least_power;
  double tilt = as_printed(clamp(action[0], -1, 1) * physics->most_tilt, decimals);
  double power =
      as_printed(physics->least_power + (clamp(action[1], -1, 1) + 1) / 2 * range, decimals);
  /* Rounding must not carry either past its limit. */
  if (fabs(tilt) > physics->most_tilt)
    tilt = as_printed(tilt - copysign(1e-4, tilt), decimals);
  if (power > physics->most_power)
    power = as_printed(power - 1e-4, decimals);
  return (LanderControls){tilt, power};
}
