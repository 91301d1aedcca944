#include "client/bots/rover/champion/hazards.h"

/* The margin kept from a crater, in metres. A late command adds the drift of a turn of so many
 * radians, and of so many seconds of the present turn. */
static const float CRATER_MARGIN = 0.2F, DRIFT_ANGLE = 0.25F, DRIFT_TURN_S = 0.5F;
static const float BOULDER_MARGIN_SHARE = 0.6F;
static const float PRICED_LENGTH = 2, STANDING_SHARE = 0.1F;
/* For that many metres along a crater's very rim: the least price, and the chance of falling in. */
static const float RIM_S = 3, RIM_CHANCE = 0.2F;
static const float ELBOW_ROOM_S = 0.003F; /* keeps farther off where that costs next to nothing */
static const float SCRAPE_S = 0.3F, BOUNCE_S = 0.4F, BOUNCE_S_PER_SPEED = 0.04F;
static const float LEAST_PASS_SHARE = 0.15F;
/* A glancing catch costs less than a square one, which leads the search out of it. */
static const float CORE_SLOPE = 0.5F;
static const float APPROACH_RATE = 1.5F; /* for each length of sight driven */
/* A plan into a crater is worse than any other, but less so the later and the shallower. */
static const float CRASH_S = 2000, CRASH_S_PER_STEP = 10, CRASH_S_PER_METRE = 5;
/* Arriving along a line that passes home's centre farther off than this is a gamble. */
static const float SURE_HOME_RADIUS = 4.3F, GRAZING_HOME_S = 0.5F;

typedef struct Clearances {
  Lanes crater, boulder;
} Clearances;

/* Of a point, given from the start of a segment, to that segment. */
static inline Lanes distance_squared(Lanes x, Lanes y, Lanes move_x, Lanes move_y,
                                     Lanes per_length_squared) {
  Lanes share = lanes_clamp((x * move_x + y * move_y) * per_length_squared, 0, 1);
  x -= share * move_x;
  y -= share * move_y;
  return x * x + y * y;
}

static inline LaneMask cells_of(const Grid *grid, Lanes x, Lanes y) {
  float last = (float)grid->side - 1;
  Lanes column = lanes_clamp((x + (float)grid->half) * (float)grid->per_metre, 0, last);
  Lanes row = lanes_clamp((y + (float)grid->half) * (float)grid->per_metre, 0, last);
  Lanes whole_row = __builtin_convertvector(__builtin_convertvector(row, LaneMask), Lanes);
  return __builtin_convertvector(column, LaneMask) +
         __builtin_convertvector(whole_row * (float)grid->side, LaneMask);
}

static inline Clearances clearances_of(const Stride *stride, const Ground *ground, LaneMask cells) {
  Clearances least = {lanes_of(GROUND_FEEL), lanes_of(GROUND_FEEL)};
  Lanes per_length_squared = 1 / (stride->length * stride->length + 1e-9F);
  for (int lane = 0; lane < LANE_COUNT; lane++) {
    if (lane && (cells[lane] == cells[lane - 1] || cells[lane] == cells[0]))
      continue;
    for (uint32_t i = ground->first_disc[cells[lane]]; i; i = ground->discs[i].next) {
      const Disc *disc = &ground->discs[i];
      Lanes gap = lanes_sqrt(distance_squared(disc->x - stride->x, disc->y - stride->y,
                                              stride->move_x, stride->move_y, per_length_squared)) -
                  disc->radius;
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
static void bounce(Fleet *fleet, const Stride *stride, const Course *course, int lane, int cell) {
  const Ground *ground = course->ground;
  Vec direction = {fleet->cosine[lane], fleet->sine[lane]};
  RoverBody body = {{fleet->x[lane], fleet->y[lane]}, direction, 0, fleet->speed[lane], 0};
  const Disc *boulder =
      first_boulder(ground, cell, (Vec){stride->x[lane], stride->y[lane]}, &body.position);
  if (boulder)
    rover_bounce_off_circle(&body, (Vec){boulder->x, boulder->y},
                            boulder->radius + ROVER_BOUNCE_GAP);
  else if (!rover_bounce_off_edge(&body, 2 * ground->grid.half))
    return;
  fleet->cost[lane] += BOUNCE_S + BOUNCE_S_PER_SPEED * fleet->speed[lane];
  fleet->x[lane] = (float)body.position.x;
  fleet->y[lane] = (float)body.position.y;
  fleet->speed[lane] = (float)body.speed;
  fleet->turn_rate[lane] = 0;
  if (vec_length(body.direction) < 0.5)
    return;
  fleet->heading[lane] +=
      (float)atan2(vec_cross(direction, body.direction), vec_dot(direction, body.direction));
  fleet->cosine[lane] = (float)body.direction.x;
  fleet->sine[lane] = (float)body.direction.y;
}

static inline Lanes closeness(Lanes clearance, Lanes margin) {
  Lanes share = lanes_clamp(1 - clearance / margin, 0, 1);
  return share * share;
}

static inline Lanes scraping_cost(const Fleet *fleet, const Stride *stride, const Course *course,
                                  Clearances clearances) {
  Lanes drift =
      course->jitter_s * fleet->speed * (DRIFT_ANGLE + DRIFT_TURN_S * lanes_abs(fleet->turn_rate));
  Lanes margin = lanes_min(CRATER_MARGIN + drift, lanes_of(GROUND_FEEL));
  Lanes near_crater = closeness(clearances.crater, margin);
  Lanes cost = near_crater * (RIM_S + RIM_CHANCE * course->death_s * near_crater * near_crater) +
               ELBOW_ROOM_S * closeness(clearances.crater, lanes_of(GROUND_FEEL)) +
               SCRAPE_S * closeness(clearances.boulder, margin * BOULDER_MARGIN_SHARE);
  /* Where no margin could be wide enough, only a lower speed helps. */
  Lanes shortfall = (CRATER_MARGIN + drift) / margin;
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
                                      const Peril *peril) {
  Lanes move_x = stride->move_x - martian->move_x;
  Lanes move_y = stride->move_y - martian->move_y;
  Lanes moved = move_x * move_x + move_y * move_y;
  Lanes apart = distance_squared(martian->x - stride->x, martian->y - stride->y, move_x, move_y,
                                 1 / (moved + 1e-9F));
  if (!lanes_any(apart < peril->possible.radius * peril->possible.radius))
    return lanes_of(0);
  Lanes passed = lanes_sqrt(moved);
  return chance_in(peril->expected, apart, passed) + chance_in(peril->possible, apart, passed);
}

static inline Lanes chance_of_capture(Fleet *fleet, const Stride *stride, const Forecast *forecast,
                                      int step) {
  Lanes chance = {0};
  for (int i = 0; i < forecast->threat_counts[step]; i++) {
    const Threat *threat = &forecast->threats[step][i];
    Stride martian = {lanes_of(threat->x), lanes_of(threat->y), lanes_of(threat->move_x),
                      .move_y = lanes_of(threat->move_y)};
    chance += chance_of_meeting(stride, &martian, &threat->peril);
  }
  Quarry quarry = {stride->x, stride->y, stride->velocity_x, stride->velocity_y};
  for (int i = 0; i < forecast->hunter_count; i++) {
    const Hunter *hunter = &forecast->hunters[i];
    if (step >= hunter->steps)
      continue;
    Chasers *chasers = &fleet->hunters[i];
    Stride martian = {chasers->x, .y = chasers->y};
    chasers_chase(chasers, &forecast->agility, hunter->habit, &quarry, PLAN_STEP_S);
    martian.move_x = chasers->x - martian.x;
    martian.move_y = chasers->y - martian.y;
    chance += chance_of_meeting(stride, &martian, &hunter->threats[step].peril);
  }
  return chance;
}

static inline Lanes unseen_cost(Fleet *fleet, const Stride *stride, const Course *course,
                                LaneMask cells) {
  const Handling *handling = &course->handling;
  Lanes share = lanes_min(stride->length * (APPROACH_RATE / handling->sight), lanes_of(1));
  fleet->approach_speed += share * (fleet->speed - fleet->approach_speed);
  Lanes toll = {0};
  if (!lanes_any(fleet->approach_speed > course->caution->free_speed))
    return toll;
  Lanes places = lanes_clamp(fleet->approach_speed * ((CAUTION_SPEEDS - 1) / handling->max_speed),
                             0, CAUTION_SPEEDS - 1);
  for (int lane = 0; lane < LANE_COUNT; lane++) {
    int place = (int)places[lane];
    const float *tolls = &course->caution->tolls[place];
    if (!course->ground->seen[cells[lane]])
      toll[lane] = tolls[0] + (places[lane] - (float)place) * (tolls[1] - tolls[0]);
  }
  return toll * stride->length;
}

static void arrive(Fleet *fleet, const Stride *stride, int step) {
  const float radius = (float)ROVER_HOME_RADIUS;
  Lanes per_length = 1 / (stride->length + 1e-6F);
  Lanes ahead = -(stride->x * stride->move_x + stride->y * stride->move_y) * per_length;
  Lanes miss = lanes_abs(stride->x * stride->move_y - stride->y * stride->move_x) * per_length;
  Lanes share = (ahead - lanes_sqrt(lanes_positive(radius * radius - miss * miss))) * per_length;
  LaneMask home = ~fleet->ended & (fleet->x * fleet->x + fleet->y * fleet->y < radius * radius);
  Lanes grazing = lanes_positive(miss - SURE_HOME_RADIUS) / (radius - SURE_HOME_RADIUS);
  fleet->cost += lanes_where(home, ((float)step + lanes_clamp(share, 0, 1)) * PLAN_STEP_S +
                                       GRAZING_HOME_S * grazing * grazing);
  fleet->ended |= home;
}

void hazards_meet(Fleet *fleet, const Stride *stride, const Course *course, int step) {
  const Ground *ground = course->ground;
  LaneMask cells =
      cells_of(&ground->grid, stride->x + stride->move_x / 2, stride->y + stride->move_y / 2);
  Clearances clearances = clearances_of(stride, ground, cells);
  clearances.boulder =
      lanes_min(clearances.boulder, lanes_min((float)ground->limit.x - lanes_abs(fleet->x),
                                              (float)ground->limit.y - lanes_abs(fleet->y)));
  Lanes cost = unseen_cost(fleet, stride, course, cells);
  LaneMask alive = ~fleet->ended;
  if (step < FORECAST_STEPS) {
    Lanes capture = lanes_where(alive, chance_of_capture(fleet, stride, course->forecast, step));
    fleet->capture += capture;
    cost += course->death_s * capture;
  }
  Lanes least = lanes_min(clearances.crater, clearances.boulder);
  if (lanes_any(least < GROUND_FEEL))
    cost += scraping_cost(fleet, stride, course, clearances);
  if (lanes_any(alive & (least < 0))) {
    LaneMask fallen = clearances.crater < 0;
    cost += lanes_where(fallen, CRASH_S - CRASH_S_PER_STEP * (float)step -
                                    CRASH_S_PER_METRE * clearances.crater);
    fleet->ended |= fallen;
    for (int lane = 0; lane < LANE_COUNT; lane++)
      if (!fleet->ended[lane] && clearances.boulder[lane] < 0)
        bounce(fleet, stride, course, lane, cells[lane]);
  }
  fleet->cost += lanes_where(alive, cost);
  if (lanes_any(fleet->x * fleet->x + fleet->y * fleet->y <
                (float)(ROVER_HOME_RADIUS * ROVER_HOME_RADIUS)))
    arrive(fleet, stride, step);
}
