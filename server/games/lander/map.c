#include "server/games/lander/map.h"

#include "common/base/alloc.h"

static const double FAR = LANDER_DISTANCE_LIMIT;
static const double SPEED_LIMIT = 1e5, AMOUNT_LIMIT = 1e9, LEAST_AMOUNT = 1e-3;
static const double SOONEST_FAILURE_SCORE = 1e7;
static const double DEFAULT_HEADROOM = 5000;

double lander_failure_score(const LanderMission *mission) {
  return mission->goal == LANDER_SOONEST ? SOONEST_FAILURE_SCORE : 2 * mission->start.fuel;
}

double lander_drag_loss(const LanderPhysics *physics, double speed) {
  double drag = physics->drag / physics->dry_mass;
  return drag * (speed + fabs(physics->wind)) +
         sqrt(drag * (physics->gravity + lander_full_push(physics, 0)));
}

static void load_rocket(Json rocket, LanderMission *mission) {
  LanderPhysics *physics = &mission->physics;
  physics->thrust = json_number(rocket, "thrust", LEAST_AMOUNT, AMOUNT_LIMIT);
  physics->dry_mass = json_number_or(rocket, "dry_mass", LEAST_AMOUNT, AMOUNT_LIMIT, 1);
  physics->fuel_mass = json_number_or(rocket, "fuel_mass", 0, 1000, 0);
  physics->fuel_flow = json_number(rocket, "fuel_flow", LEAST_AMOUNT, AMOUNT_LIMIT);
  physics->most_power = json_number_or(rocket, "max_power", 1, 1000, 1);
  physics->least_power = json_number_or(rocket, "min_power", 0, 0.9 * physics->most_power, 0);
  physics->power_rate = json_number_or(rocket, "power_rate", 0.01, 1e5, 1e5);
  physics->most_tilt = json_number_or(rocket, "max_tilt", 1, 180, 90);
  physics->turn_rate = json_number_or(rocket, "turn_rate", 0.1, 1e5, 45);
  physics->turn_lag = json_number_or(rocket, "turn_lag", 0, 10, 0);
  physics->drag = json_number_or(rocket, "drag", 0, 0.01 * physics->dry_mass, 0);
  mission->start.fuel = json_number(rocket, "fuel", LEAST_AMOUNT, AMOUNT_LIMIT);
  if (lander_full_push(physics, 0) > 1000)
    json_fail(rocket, "thrust / dry_mass is %g m/s2, and may be at most 1000",
              lander_full_push(physics, 0));
}

static void load_start(Json start, LanderMission *mission) {
  const LanderPhysics *physics = &mission->physics;
  LanderState *state = &mission->start;
  state->position.x = json_number(start, "x", -FAR, FAR);
  state->position.y = json_number(start, "y", -FAR, FAR);
  state->velocity.x = json_number_or(start, "vx", -SPEED_LIMIT, SPEED_LIMIT, 0);
  state->velocity.y = json_number_or(start, "vy", -SPEED_LIMIT, SPEED_LIMIT, 0);
  state->controls.tilt = json_number_or(start, "tilt", -physics->most_tilt, physics->most_tilt, 0);
  state->controls.power = json_number_or(start, "power", physics->least_power, physics->most_power,
                                         physics->least_power);
}

static void load_outline(Json ground, LanderMission *mission) {
  double radius = mission->physics.radius, lap = lander_lap(&mission->physics);
  mission->outline = NEW(Vec, json_length(ground, 2, LANDER_POINT_LIMIT) + 1);
  JSON_EACH (point, ground) {
    if (json_length(point, 2, 2) != 2)
      break;
    Json x = json_first(point);
    Vec at = {json_as_number(x, lap > 0 ? 0 : -FAR, lap > 0 ? lap : FAR), 0};
    at.y = json_as_number(json_next(x), lap > 0 ? -radius / 2 : -FAR, FAR);
    size_t count = mission->outline_count;
    if (!count || vec_distance_squared(at, mission->outline[count - 1]) > 0)
      mission->outline[mission->outline_count++] = at;
  }
  if (json_ok(ground) && mission->outline[0].x >= mission->outline[mission->outline_count - 1].x)
    json_fail(ground, "must run from left to right: its last x must exceed its first");
}

static void check_simple(Json where, const LanderMission *mission) {
  const LanderGround *ground = &mission->ground;
  const Vec *points = ground->points;
  for (size_t edge = 0; edge < mission->outline_count && edge + 1 < ground->count && json_ok(where);
       edge++) {
    LanderBox box = lander_box_around(points[edge], points[edge + 1], 0);
    double fraction;
    for (size_t other = edge + 2; lander_ground_next(ground, box, &other); other++)
      if (lander_ground_crosses(ground, other, points[edge], points[edge + 1], &fraction) &&
          fraction > 0 && fraction < 1) {
        Vec at = vec_along(points[edge], vec_sub(points[edge + 1], points[edge]), fraction);
        json_fail(where, "crosses itself near (%.0f, %.0f)", at.x, at.y);
      }
  }
}

/* On a round planet the edge that closes the ground may be level too. */
static size_t find_level_ground(const LanderMission *mission, LanderPad *level) {
  double lap = lander_lap(&mission->physics);
  mission->outline[mission->outline_count] = vec_add(mission->outline[0], (Vec){lap, 0});
  return lander_level_stretches(mission->outline, mission->outline_count + (lap > 0), level);
}

static void load_pads(Json root, LanderMission *mission) {
  LanderPad *level = NEW(LanderPad, mission->outline_count + 1);
  size_t level_count = find_level_ground(mission, level);
  Json pads = json_find(root, "pads");
  if (!pads.item) {
    mission->pads = level;
    mission->pad_count = level_count;
    if (!level_count)
      json_fail(json_get(root, "ground"), "has no level stretch to land on");
    return;
  }
  mission->pads = NEW(LanderPad, json_length(pads, 1, LANDER_POINT_LIMIT) + 1);
  JSON_EACH (item, pads) {
    LanderPad *pad = &mission->pads[mission->pad_count++];
    pad->left = json_number(item, "left", -FAR, FAR);
    pad->right = json_number(item, "right", pad->left + LEAST_AMOUNT, 2 * FAR);
    pad->y = json_number(item, "y", -FAR, FAR);
    bool is_level = false;
    for (size_t i = 0; i < level_count; i++)
      is_level |=
          level[i].y == pad->y && level[i].left <= pad->left && pad->right <= level[i].right;
    if (!is_level)
      json_fail(item, "does not lie on level ground");
  }
  free(level);
}

static void load_bounds(Json root, LanderMission *mission) {
  Json bounds = json_find(root, "bounds");
  double lap = lander_lap(&mission->physics);
  Vec start = mission->start.position;
  double top = greater(lander_ground_extent(&mission->ground).high.y, start.y);
  mission->ceiling = json_number_or(bounds, "ceiling", -FAR, 2 * FAR, top + DEFAULT_HEADROOM);
  mission->right = lap;
  if (lap <= 0) {
    mission->left = json_number_or(bounds, "left", -FAR, FAR, mission->outline[0].x);
    mission->right =
        json_number_or(bounds, "right", -FAR, FAR, mission->outline[mission->outline_count - 1].x);
  }
  if (start.x < mission->left || start.x >= mission->right || start.y >= mission->ceiling)
    json_fail(json_get(root, "start"), "lies outside the bounds: x from %g to %g, and y below %g",
              mission->left, mission->right, mission->ceiling);
  else if (!lander_ground_is_open(&mission->ground, start))
    json_fail(json_get(root, "start"), "is not above the ground");
}

static void load_site(Json root, LanderMission *mission) {
  Json ground = json_get(root, "ground");
  load_outline(ground, mission);
  if (!json_ok(root))
    return;
  lander_mission_prepare(mission);
  check_simple(ground, mission);
  load_pads(root, mission);
  load_bounds(root, mission);
}

/* Rounded telemetry is too coarse to measure physics by, so such a game must be fully known. */
static void check_whole_numbers(Json where, const LanderMap *map) {
  const LanderMission *mission = &map->mission;
  const LanderPhysics *physics = &mission->physics;
  double seconds = lander_step_seconds(mission);
  if (!mission->disclosed || physics->radius > 0 || physics->drag > 0 || physics->fuel_mass > 0 ||
      physics->turn_lag > 0 || map->spread > 0)
    json_fail(where, "needs \"disclose\": true, a flat world, and no drag, fuel_mass, turn_lag or "
                     "spread");
  const double amounts[] = {
      physics->most_tilt,           physics->least_power,          physics->most_power,
      physics->turn_rate * seconds, physics->power_rate * seconds, mission->start.controls.tilt,
      mission->start.controls.power};
  for (size_t i = 0; i < COUNT_OF(amounts); i++)
    if (amounts[i] != round(amounts[i]))
      json_fail(where, "needs whole numbers for tilt and power: their limits, their starting "
                       "values and their change in one step");
}

/* Drag that took most of the airspeed in one step would make the motion unstable. */
static void check_drag(Json rocket, const LanderMap *map) {
  const LanderMission *mission = &map->mission;
  double loss =
      lander_drag_loss(&mission->physics, vec_length(mission->start.velocity) + map->gust);
  if (loss * lander_step_seconds(mission) > 0.5)
    json_fail(json_get(rocket, "drag"), "is too strong for steps this long; lower it or step_ms");
}

void *lander_map_load(Json root, MapFiles *files, MapFacts *facts) {
  (void)files;
  LanderMap *map = NEW(LanderMap, 1);
  LanderMission *mission = &map->mission;
  mission->goal = json_choice_or(root, "goal", lander_goal_names, LANDER_LEAST_FUEL);
  mission->step_ms =
      json_integer_or(root, "step_ms", LANDER_LEAST_STEP_MS, LANDER_MOST_STEP_MS, 100);
  mission->time_limit_ms =
      json_integer_or(root, "time_limit_ms", 1, mission->step_ms * LANDER_STEP_LIMIT, 600000);
  mission->disclosed = json_bool_or(root, "disclose", false);
  mission->whole_numbers = json_bool_or(root, "whole_numbers", false);
  mission->physics.gravity = json_number(root, "gravity", 0.01, 100);
  if (json_find(root, "radius").item)
    mission->physics.radius = json_number(root, "radius", 100, FAR / 10);
  map->spread = json_number_or(root, "spread", 0, 0.5, 0);

  Json wind = json_find(root, "wind"), landing = json_find(root, "landing");
  mission->physics.wind = json_number_or(wind, "speed", -200, 200, 0);
  map->gust = json_number_or(wind, "gust", 0, 200, 0);
  map->gust_period = json_number_or(wind, "period", 1, 1000, 8);
  LanderLimits *limits = &mission->limits;
  limits->horizontal_speed = json_number_or(landing, "horizontal_speed", 0.01, SPEED_LIMIT, 2);
  limits->vertical_speed = json_number_or(landing, "vertical_speed", 0.01, SPEED_LIMIT, 4);
  limits->tilt = json_number_or(landing, "tilt", 0, 180, 10);

  load_rocket(json_get(root, "rocket"), mission);
  load_start(json_get(root, "start"), mission);
  load_site(root, mission);
  check_drag(json_get(root, "rocket"), map);
  if (mission->whole_numbers)
    check_whole_numbers(json_get(root, "whole_numbers"), map);
  facts->worst_score = lander_failure_score(mission);
  return map;
}

void lander_map_free(void *map) {
  lander_mission_free(&((LanderMap *)map)->mission);
  free(map);
}

void lander_map_describe(const void *map, cJSON *report) {
  const LanderMission *mission = &((const LanderMap *)map)->mission;
  const LanderPhysics *physics = &mission->physics;
  double lift = lander_full_push(physics, mission->start.fuel) / physics->gravity;
  cJSON_AddStringToObject(report, "goal", lander_goal_names[mission->goal]);
  cJSON_AddStringToObject(report, "world", physics->radius > 0 ? "round" : "flat");
  cJSON_AddStringToObject(report, "physics", mission->disclosed ? "disclosed" : "hidden");
  cJSON_AddNumberToObject(report, "ground_points", (double)mission->outline_count);
  cJSON_AddNumberToObject(report, "pads", (double)mission->pad_count);
  cJSON_AddNumberToObject(report, "thrust_to_weight", round(lift * 100) / 100);
  cJSON_AddNumberToObject(report, "full_burn_s", round(mission->start.fuel / physics->fuel_flow));
}

void lander_map_add_site(Text *map, const Vec *points, size_t count, const LanderPad *pads,
                         size_t pad_count) {
  enum { POINTS_A_LINE = 6 };
  for (size_t i = 0; i < pad_count; i++)
    text_format(map, "%s\n    {\"left\": %.10g, \"right\": %.10g, \"y\": %.10g}%s",
                i ? "," : "  \"pads\": [", pads[i].left, pads[i].right, pads[i].y,
                i + 1 == pad_count ? "\n  ],\n" : "");
  text_add(map, "  \"ground\": [");
  for (size_t i = 0; i < count; i++)
    text_format(map, "%s%s[%.10g, %.10g]", i ? "," : "", i % POINTS_A_LINE ? " " : "\n    ",
                points[i].x, points[i].y);
  text_add(map, "\n  ]\n}\n");
}
