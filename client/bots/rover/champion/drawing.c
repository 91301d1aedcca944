#include "client/bots/rover/champion/drawing.h"

#include "client/runtime/draw.h"

static const char DRIVING_COLOUR[] = "2ee66b", BRAKING_COLOUR[] = "ffb020";
static const char ONWARD_COLOUR[] = "2ee66b70", THREAT_COLOUR[] = "ff404060";
static const char HUNTER_COLOUR[] = "ff4040";
enum { HEAT_SIDE = 96, ONWARD_POINTS = 300, ONWARD_STEPS_PER_POINT = 4 };
enum { STEPS_PER_THREAT = 5, THREAT_STEPS_DRAWN = 21, THREATS_DRAWN_PER_STEP = 24 };

void drawing_draw_field(Link *link, const DistanceField *distances) {
  const Mesh *mesh = &distances->mesh;
  Grid heat = grid_over(2 * mesh->grid.half, mesh->grid.cell, HEAT_SIDE);
  float values[HEAT_SIDE * HEAT_SIDE];
  for (int row = 0; row < heat.side; row++) {
    for (int column = 0; column < heat.side; column++) {
      const DistanceNode *node =
          &distances->nodes[grid_index(&mesh->grid, grid_centre(&heat, column, row))];
      bool reachable = node->settled && node->bearing.distance < BLOCKED_LINK_METRES;
      values[row * heat.side + column] = reachable ? node->bearing.distance : NAN;
    }
  }
  draw_heat(link, (Vec){-heat.half, -heat.half}, heat.cell, (size_t)heat.side, (size_t)heat.side,
            values);
}

static Vec position_of(const Pose *pose) {
  return (Vec){pose->x, pose->y};
}

static void draw_route(Link *link, const Plan *plan) {
  Vec points[PLAN_STEP_LIMIT + 1] = {position_of(plan->poses)};
  size_t count = 1;
  for (int step = 0; step < plan->steps && !plan->poses[step].ended; step++) {
    points[count++] = position_of(&plan->poses[step + 1]);
    bool braking = plan->moves[step].speed < FULL_SPEED;
    if (step + 1 < plan->steps && !plan->poses[step + 1].ended &&
        braking == (plan->moves[step + 1].speed < FULL_SPEED))
      continue;
    draw_line(link, braking ? BRAKING_COLOUR : DRIVING_COLOUR, points, count);
    points[0] = points[count - 1];
    count = 1;
  }
}

static void draw_way_on(Link *link, const Problem *problem, Vec point) {
  Vec points[ONWARD_POINTS] = {point};
  size_t count = 1;
  double step = problem->distances->mesh.grid.cell / 2;
  while (count < ONWARD_POINTS && vec_length(point) > ROVER_HOME_RADIUS + step) {
    for (int i = 0; i < ONWARD_STEPS_PER_POINT; i++) {
      Bearing bearing = distance_field_bearing(problem->distances, problem->ground, point);
      point = vec_along(point, (Vec){bearing.x, bearing.y}, step);
    }
    points[count++] = point;
  }
  if (count > 1)
    draw_line(link, ONWARD_COLOUR, points, count);
}

static void draw_zone(Link *link, const char *colour, float x, float y, Zones zones) {
  draw_circle(link, colour, (Vec){x, y}, zones.possible.radius);
}

static void draw_forecast(Link *link, const Forecast *forecast, const Plan *plan) {
  for (int step = STEPS_PER_THREAT; step < THREAT_STEPS_DRAWN; step += STEPS_PER_THREAT) {
    for (int i = 0; i < forecast->threat_counts[step] && i < THREATS_DRAWN_PER_STEP; i++) {
      const Threat *threat = &forecast->threats[step][i];
      draw_zone(link, THREAT_COLOUR, threat->x, threat->y, threat->zones);
    }
  }
  for (int i = 0; i < forecast->hunter_count; i++) {
    const Hunter *hunter = &forecast->hunters[i];
    Vec points[FORECAST_STEPS];
    int count = 0;
    for (; count < hunter->steps && !plan->poses[count].ended; count++) {
      const ChaserPose *pose = &plan->poses[count].hunters[i];
      points[count] = (Vec){pose->x, pose->y};
      if (count % STEPS_PER_THREAT == 0 && count && count < THREAT_STEPS_DRAWN)
        draw_zone(link, THREAT_COLOUR, pose->x, pose->y, hunter->threats[count].zones);
    }
    if (count > 1)
      draw_line(link, HUNTER_COLOUR, points, (size_t)count);
  }
}

void drawing_draw_plan(Link *link, const Problem *problem, const Plan *plan) {
  draw_route(link, plan);
  if (!plan->poses[plan->steps].ended)
    draw_way_on(link, problem, position_of(&plan->poses[plan->steps]));
  draw_forecast(link, problem->forecast, plan);
}
