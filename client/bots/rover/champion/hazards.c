#include "client/bots/rover/champion/hazards.h"

static const float PRICED_LENGTH = 2, STANDING_SHARE = 0.1F;
/* For that many metres along a crater's very rim: the least price, and the chance of falling in. */
static const float RIM_S = 3, RIM_CHANCE = 0.2F;
static const float SPARE_ROOM_S = 0.003F; /* keeps farther off where that costs next to nothing */
static const float SCRAPE_S = 0.3F, BOUNCE_S = 0.4F, BOUNCE_S_PER_SPEED = 0.04F;
static const float LEAST_PASS_SHARE = 0.15F;
/* A glancing catch costs less than a square one, which leads the search out of it. */
static const float CORE_SLOPE = 0.5F;
/* A plan into a crater is worse than any other, but less so the later and the shallower. */
static const float CRASH_S = 4000, CRASH_S_PER_STEP = 10, CRASH_S_PER_METRE = 5;

typedef struct Clearances {
  Lanes crater, boulder;
} Clearances;

static inline Clearances clearances_of(const Stride *stride, const Ground *ground, LaneMask cells) {
  Clearances least = {lanes_of(GROUND_CLEARANCE_LIMIT), lanes_of(GROUND_CLEARANCE_LIMIT)};
  Lanes per_length_squared = 1 / (stride->length * stride->length + 1e-9F);
  for (int lane = 0; lane < LANE_COUNT; lane++) {
    if (lane && (cells[lane] == cells[lane - 1] || cells[lane] == cells[0]))
      continue;
    for (uint32_t i = ground->first_disc[cells[lane]]; i; i = ground->discs[i].next) {
      const Disc *disc = &ground->discs[i];
      Lanes gap = hazards_clearance(stride, disc, per_length_squared);
      if (disc->crater)
        least.crater = lanes_min(least.crater, gap);
      else
        least.boulder = lanes_min(least.boulder, gap);
    }
  }
  return least;
}

/* The boulder that the stride enters first, and where; NULL if it only leaves one. */
static const Disc *first_boulder(const Ground *ground, int cell, Vec from, Vec *contact) {
  const Disc *first = NULL;
  Vec span = vec_sub(*contact, from);
  Vec way = vec_unit(span);
  double least = vec_length(span);
  for (uint32_t i = ground->first_disc[cell]; i; i = ground->discs[i].next) {
    const Disc *disc = &ground->discs[i];
    Vec offset = vec_sub((Vec){disc->x, disc->y}, from);
    double miss = vec_cross(way, offset);
    double inside = disc->radius * disc->radius - miss * miss;
    double ahead = vec_dot(way, offset);
    if (disc->crater || inside <= 0 || ahead <= 0 || ahead - sqrt(inside) > least)
      continue;
    least = greater(ahead - sqrt(inside), 0);
    first = disc;
    *contact = vec_along(from, way, least);
  }
  return first;
}

/* The angle of a bounce is too sensitive to rely on, so a plan pays more than it seems to lose. */
static void bounce(Rollout *rollout, const Stride *stride, const Problem *problem, int lane,
                   int cell) {
  const Ground *ground = problem->ground;
  Vec direction = {rollout->motion.cosine[lane], rollout->motion.sine[lane]};
  RoverBody body = {{rollout->motion.x[lane], rollout->motion.y[lane]},
                    direction,
                    0,
                    rollout->motion.speed[lane],
                    0};
  const Disc *boulder =
      first_boulder(ground, cell, (Vec){stride->x[lane], stride->y[lane]}, &body.position);
  if (boulder)
    rover_bounce_off_circle(&body, (Vec){boulder->x, boulder->y},
                            boulder->radius + ROVER_BOUNCE_GAP);
  else if (!rover_bounce_off_edge(&body, 2 * ground->grid.half))
    return;
  rollout->cost[lane] += BOUNCE_S + BOUNCE_S_PER_SPEED * rollout->motion.speed[lane];
  rollout->motion.x[lane] = (float)body.position.x;
  rollout->motion.y[lane] = (float)body.position.y;
  rollout->motion.speed[lane] = (float)body.speed;
  rollout->motion.turn_rate[lane] = 0;
  if (vec_length(body.direction) < 0.5)
    return;
  rollout->motion.heading[lane] +=
      (float)atan2(vec_cross(direction, body.direction), vec_dot(direction, body.direction));
  rollout->motion.cosine[lane] = (float)body.direction.x;
  rollout->motion.sine[lane] = (float)body.direction.y;
}

static inline Lanes closeness(Lanes clearance, Lanes margin) {
  Lanes share = lanes_clamp(1 - clearance / margin, 0, 1);
  return share * share;
}

static inline Lanes scraping_cost(const Rollout *rollout, const Stride *stride,
                                  const Problem *problem, Clearances clearances, int step) {
  Lanes wanted = hazards_margin(problem, &rollout->motion, step);
  Lanes margin = lanes_min(wanted, lanes_of(GROUND_CLEARANCE_LIMIT));
  Lanes near_crater = closeness(clearances.crater, margin);
  Lanes cost = near_crater * (RIM_S + RIM_CHANCE * problem->death_s * near_crater * near_crater) +
               SPARE_ROOM_S * closeness(clearances.crater, lanes_of(GROUND_CLEARANCE_LIMIT)) +
               SCRAPE_S * closeness(clearances.boulder, margin * hazards_margin_share(false));
  /* Where no margin could be wide enough, only a lower speed helps. */
  Lanes shortfall = wanted / margin;
  return cost * shortfall * shortfall * (STANDING_SHARE + stride->length / PRICED_LENGTH);
}

/* `apart` is the square of the least distance in a step, and `passed` their relative move. */
static inline Lanes chance_in(Zone zone, Lanes apart, Lanes passed) {
  Lanes depth = lanes_positive((zone.radius * zone.radius - apart) * zone.steepness);
  Lanes share = lanes_min(depth, lanes_of(1));
  share += CORE_SLOPE * (depth - share) / (depth + 1);
  /* A slow pass lasts several steps, but is still one pass. */
  Lanes pace = lanes_min(LEAST_PASS_SHARE + passed * (0.5F / zone.radius), lanes_of(1));
  return zone.chance * share * share * pace;
}

static inline Lanes chance_of_meeting(const Stride *stride, const Stride *martian,
                                      const Zones *zones) {
  Lanes move_x = stride->move_x - martian->move_x;
  Lanes move_y = stride->move_y - martian->move_y;
  Lanes moved = move_x * move_x + move_y * move_y;
  Lanes apart = hazards_distance_squared(martian->x - stride->x, martian->y - stride->y, move_x,
                                         move_y, 1 / (moved + 1e-9F));
  if (!lanes_any(apart < zones->possible.radius * zones->possible.radius))
    return lanes_of(0);
  Lanes passed = lanes_sqrt(moved);
  return chance_in(zones->expected, apart, passed) + chance_in(zones->possible, apart, passed);
}

static inline Lanes chance_of_capture(Rollout *rollout, const Stride *stride,
                                      const Forecast *forecast, int step) {
  Lanes chance = {0};
  for (int i = 0; i < forecast->threat_counts[step]; i++) {
    const Threat *threat = &forecast->threats[step][i];
    Stride martian = {lanes_of(threat->x), lanes_of(threat->y), lanes_of(threat->move_x),
                      .move_y = lanes_of(threat->move_y)};
    chance += chance_of_meeting(stride, &martian, &threat->zones);
  }
  for (int i = 0; i < forecast->hunter_count; i++) {
    const Hunter *hunter = &forecast->hunters[i];
    if (step >= hunter->steps)
      continue;
    Chasers *chasers = &rollout->hunters[i];
    Target target = {stride->x - hunter->lag_s * stride->velocity_x,
                     stride->y - hunter->lag_s * stride->velocity_y, stride->velocity_x,
                     stride->velocity_y};
    Stride martian = {chasers->x, .y = chasers->y};
    chasers_chase(chasers, &forecast->limits, hunter->habit, &target, PLAN_STEP_S);
    martian.move_x = chasers->x - martian.x;
    martian.move_y = chasers->y - martian.y;
    martian.x += martian.move_x * (hunter->lag_s / PLAN_STEP_S);
    martian.y += martian.move_y * (hunter->lag_s / PLAN_STEP_S);
    chance += chance_of_meeting(stride, &martian, &hunter->threats[step].zones);
  }
  return chance;
}

/* What is seen too late depends on the speed at which it comes into view. So the cost is due a
 * sight's length before unseen ground, and not only on it. */
static inline Lanes unseen_cost(const Rollout *rollout, const Stride *stride,
                                const Problem *problem, LaneMask cells, int step) {
  const Ground *ground = problem->ground;
  bool fast = lanes_any(rollout->motion.speed > problem->risk->free_speed);
  Lanes cost = {0};
  if (!fast && !ground->has_detours && problem->risk->turning_cost == 0)
    return cost;
  const bool *seen = ground->seen;
  const float *detours = ground->detours;
  LaneMask unseen = (LaneMask){seen[cells[0]], seen[cells[1]], seen[cells[2]], seen[cells[3]]} == 0;
  LaneMask unseen_ahead = unseen | -(int)problem->revealing[step];
  if (fast && lanes_any(unseen_ahead))
    cost = lanes_where(unseen_ahead, hazards_blind_costs(problem, rollout->motion.speed));
  if (ground->has_detours)
    cost += lanes_where(unseen, (Lanes){detours[cells[0]], detours[cells[1]], detours[cells[2]],
                                        detours[cells[3]]}) /
            problem->handling.max_speed;
  cost += lanes_where(unseen, problem->risk->turning_cost * lanes_abs(rollout->motion.turn_rate));
  return cost * stride->length;
}

static void arrive(Rollout *rollout, const Stride *stride, int step) {
  const float radius = (float)ROVER_HOME_RADIUS;
  Lanes per_length = 1 / (stride->length + 1e-6F);
  Lanes ahead = -(stride->x * stride->move_x + stride->y * stride->move_y) * per_length;
  Lanes miss = lanes_abs(stride->x * stride->move_y - stride->y * stride->move_x) * per_length;
  Lanes share = (ahead - lanes_sqrt(lanes_positive(radius * radius - miss * miss))) * per_length;
  LaneMask home = ~rollout->ended &
                  (rollout->motion.x * rollout->motion.x + rollout->motion.y * rollout->motion.y <
                   radius * radius);
  rollout->cost += lanes_where(home, ((float)step + lanes_clamp(share, 0, 1)) * PLAN_STEP_S +
                                         hazards_grazing_s(miss));
  rollout->ended |= home;
}

void hazards_meet(Rollout *rollout, const Stride *stride, const Problem *problem, int step) {
  const Ground *ground = problem->ground;
  LaneMask cells = hazards_cells(ground, stride);
  Clearances clearances = clearances_of(stride, ground, cells);
  clearances.boulder =
      lanes_min(clearances.boulder, hazards_edge_clearance(ground, &rollout->motion));
  Lanes cost = unseen_cost(rollout, stride, problem, cells, step);
  LaneMask alive = ~rollout->ended;
  if (step < FORECAST_STEPS) {
    Lanes capture = lanes_where(alive, chance_of_capture(rollout, stride, problem->forecast, step));
    rollout->capture += capture;
    cost += problem->death_s * capture;
  }
  Lanes least = lanes_min(clearances.crater, clearances.boulder);
  if (lanes_any(least < GROUND_CLEARANCE_LIMIT))
    cost += scraping_cost(rollout, stride, problem, clearances, step);
  if (lanes_any(alive & (least < 0))) {
    LaneMask fallen = clearances.crater < 0;
    cost += lanes_where(fallen, CRASH_S - CRASH_S_PER_STEP * (float)step -
                                    CRASH_S_PER_METRE * clearances.crater);
    rollout->ended |= fallen;
    /* A bounce may throw the rover into a crater that is near. */
    cost += lanes_where((clearances.boulder < 0) & (clearances.crater < GROUND_CLEARANCE_LIMIT),
                        lanes_of(RIM_CHANCE * problem->death_s));
    for (int lane = 0; lane < LANE_COUNT; lane++)
      if (!rollout->ended[lane] && clearances.boulder[lane] < 0)
        bounce(rollout, stride, problem, lane, cells[lane]);
  }
  rollout->cost += lanes_where(alive, cost);
  if (lanes_any(rollout->motion.x * rollout->motion.x + rollout->motion.y * rollout->motion.y <
                (float)(ROVER_HOME_RADIUS * ROVER_HOME_RADIUS)))
    arrive(rollout, stride, step);
}
