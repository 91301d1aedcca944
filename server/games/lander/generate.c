/* Random maps. Each can be landed by construction: the start leaves room to stop above the
 * highest ground, and the tank holds enough to go from there to the pad slowly. */
#include "common/base/alloc.h"
#include "common/base/random.h"
#include "server/games/lander/map.h"

enum { PLAINS, MOUNTAINS, CAVES, ORBIT, FLATS };

const MapStyle lander_styles[] = {
    [PLAINS] = {"plains", "rolling ground with a few pads, in a wind"},
    [MOUNTAINS] = {"mountains", "one narrow pad, deep between peaks"},
    [CAVES] = {"caves", "a pad at the far end of a tunnel"},
    [ORBIT] = {"orbit", "a descent from orbit round a small airless planet"},
    [FLATS] = {"flats", "a fast, low pass over level ground: land as soon as possible"},
    {0}};

enum { POINT_ROOM = 400, PAD_ROOM = 3, RELIEF_OCTAVES = 4 };

static const double SPREAD = 0.05;

typedef struct Draft {
  Random random;
  uint64_t relief_seed;
  LanderGoal goal;
  double gravity, radius;
  double push; /* of full power, with a full tank */
  double turn_rate;
  double drag; /* for each kg at the start */
  double wind, gust;
  Vec points[POINT_ROOM];
  size_t count;
  LanderPad pads[PAD_ROOM];
  size_t pad_count;
  Vec position, velocity;
  double ceiling;
  double speed_budget; /* the change of speed that the tank holds */
} Draft;

static double between(Draft *draft, double low, double high) {
  return random_uniform(&draft->random, low, high);
}

static bool by_chance(Draft *draft, double chance) {
  return between(draft, 0, 1) < chance;
}

static void add_point(Draft *draft, double x, double y) {
  draft->points[draft->count++] = (Vec){round(x), round(y)};
}

/* Smooth noise from 0 to 1, with hills about `wavelength` apart. */
static double relief(const Draft *draft, double x, double wavelength) {
  double sum = 0, weight = 1, weights = 0;
  for (int octave = 0; octave < RELIEF_OCTAVES; octave++, weight /= 2, wavelength /= 2) {
    double cell, part = modf(x / wavelength, &cell), eased = part * part * (3 - 2 * part);
    for (int side = 0; side < 2; side++) {
      Random corner = random_seeded(draft->relief_seed + octave, (uint64_t)cell + side);
      sum += weight * random_uniform(&corner, 0, 1) * (side ? eased : 1 - eased);
    }
    weights += weight;
  }
  return sum / weights;
}

static void add_pad(Draft *draft, double left, double width, double y) {
  add_point(draft, left, y);
  add_point(draft, left + width, y);
  draft->pads[draft->pad_count++] = (LanderPad){round(left), round(left + width), round(y)};
}

typedef struct Landscape {
  double width, height, wavelength, spacing;
  int pads;
  double pad_width;
  double basin; /* the share by which the ground sinks round a pad */
} Landscape;

/* The left end grows out of the right, so that a planet's ground meets itself. */
static double land_height(const Draft *draft, const Landscape *land, double x) {
  double own = lesser(x / land->wavelength, 1);
  return land->height * (own * relief(draft, x, land->wavelength) +
                         (1 - own) * relief(draft, x + land->width, land->wavelength));
}

/* One pad lies in each equal part of the width. */
static void add_landscape(Draft *draft, Landscape land) {
  double part = land.width / land.pads, x = 0;
  for (int i = 0; i < land.pads; i++) {
    double pad_x = part * (i + between(draft, 0.15, 0.8));
    for (bool placed = false; x < part * (i + 1) - land.spacing / 2;) {
      double away = (x - pad_x) / (land.wavelength / 3);
      double y = land_height(draft, &land, x) * (1 - land.basin / (1 + away * away * away * away));
      if (!placed && x >= pad_x) {
        add_pad(draft, x, land.pad_width, y);
        x += land.pad_width;
        placed = true;
      } else {
        add_point(draft, x, y);
      }
      x += land.spacing * between(draft, 0.6, 1.4);
    }
  }
  if (draft->radius <= 0)
    add_point(draft, x, land_height(draft, &land, x));
}

static double highest_ground(const Draft *draft) {
  double top = 0;
  for (size_t i = 0; i < draft->count; i++)
    top = greater(top, draft->points[i].y);
  return top;
}

static void choose_air(Draft *draft) {
  if (by_chance(draft, 0.25))
    return;
  draft->drag = between(draft, 1, 6) * 1e-4;
  draft->wind = between(draft, -12, 12);
  draft->gust = between(draft, 0, 5);
}

/* Starts above everything, slowly enough to stop before the edge. `detour` is the length of
 * any way round, beyond the distance to the first pad. */
static void start_aloft(Draft *draft, double detour) {
  double width = draft->points[draft->count - 1].x, spare = draft->push - draft->gravity;
  double room = between(draft, 400, 900), x = width * between(draft, 0.15, 0.85);
  double direction = by_chance(draft, 0.5) ? 1 : -1, ahead = direction > 0 ? width - x : x;
  draft->position = (Vec){x, highest_ground(draft) + room};
  draft->velocity.x = direction * between(draft, 0, lesser(sqrt(spare * ahead) * 0.8, 70));
  draft->velocity.y = -between(draft, 0, 0.6) * sqrt(spare * room);
  draft->ceiling = draft->position.y + 800;
  double way = fabs(draft->pads[0].left - x) + draft->position.y - draft->pads[0].y + detour;
  double stopping = vec_length(draft->velocity) / spare;
  double seconds = 2 * sqrt(way / lesser(spare, draft->gravity)) + stopping;
  draft->speed_budget = 1.25 * draft->gravity * seconds + vec_length(draft->velocity) + 60;
}

static void draft_plains(Draft *draft) {
  Landscape land = {.width = 5000, .wavelength = 1400, .spacing = 70};
  land.height = between(draft, 200, 500);
  land.pads = random_between(&draft->random, 2, PAD_ROOM);
  land.pad_width = between(draft, 90, 180);
  add_landscape(draft, land);
  start_aloft(draft, 0);
}

static void draft_mountains(Draft *draft) {
  Landscape land = {.width = 6000, .wavelength = 900, .spacing = 80, .pads = 1, .basin = 0.7};
  land.height = between(draft, 1400, 2400);
  land.pad_width = between(draft, 70, 140);
  add_landscape(draft, land);
  start_aloft(draft, 0);
}

/* Rough ground from `from` up to, but without, `to`. */
static void add_rough(Draft *draft, Vec from, Vec to, double roughness) {
  int pieces = (int)ceil(vec_distance(from, to) / 130);
  Vec across = vec_rotate(vec_unit(vec_sub(to, from)), (Vec){0, 1});
  for (int i = 0; i < pieces; i++) {
    Vec at = vec_along(from, vec_sub(to, from), (double)i / pieces);
    double calm = lesser(lesser(i, pieces - i) / 2, 1);
    at = vec_along(at, across, between(draft, -roughness, roughness) * calm);
    add_point(draft, at.x, at.y);
  }
}

static void add_rough_path(Draft *draft, const Vec *corners, size_t count) {
  for (size_t i = 0; i + 1 < count; i++)
    add_rough(draft, corners[i], corners[i + 1], 38);
}

static void mirror(Draft *draft) {
  double width = draft->points[draft->count - 1].x;
  for (size_t i = 0, j = draft->count - 1; i <= j; i++, j--) {
    Vec first = draft->points[i], last = draft->points[j];
    draft->points[i] = (Vec){width - last.x, last.y};
    draft->points[j] = (Vec){width - first.x, first.y};
  }
  LanderPad *pad = &draft->pads[0];
  *pad = (LanderPad){width - pad->right, width - pad->left, pad->y};
}

/* A shaft leads down to a tunnel under a ledge. Half the tunnels double back under a second. */
static void draft_caves(Draft *draft) {
  const double width = 5000, floor_y = 200, slab = 260, pad_width = 160;
  bool doubles_back = by_chance(draft, 0.5);
  double gap = between(draft, 280, 420), shaft = between(draft, 350, 550);
  double back = between(draft, 900, 1500), lip = back + between(draft, 1200, 2000);
  double wall = lip + shaft, upper_y = doubles_back ? floor_y + gap + slab : floor_y;
  double roof = upper_y + gap, top = roof + slab + between(draft, 50, 200);
  double pad_x = doubles_back ? lip - between(draft, 100, 500) : back + between(draft, 150, 400);
  Vec way_in[] = {{0, top + between(draft, -100, 400)},
                  {back, top + between(draft, 0, 450)},
                  {lip - 200, top},
                  {lip, roof + slab / 3},
                  {lip - 200, roof},
                  {back + 100, roof},
                  {back - 80, (roof + floor_y) / 2},
                  {back + 40, floor_y + 30},
                  {pad_x, floor_y}};
  add_rough_path(draft, way_in, COUNT_OF(way_in));
  add_pad(draft, pad_x, pad_width, floor_y);
  Vec past_pad = {pad_x + pad_width + 60, floor_y + 15}, foot = {wall - 80, upper_y};
  Vec shelf[] = {past_pad,
                 {wall - 60, floor_y + 40},
                 {wall - 60, floor_y + gap},
                 {back + shaft + 150, floor_y + gap},
                 {back + shaft, floor_y + gap + slab / 2},
                 {back + shaft + 150, upper_y},
                 foot};
  if (doubles_back)
    add_rough_path(draft, shelf, COUNT_OF(shelf));
  else
    add_rough(draft, past_pad, foot, 70);
  Vec way_out[] = {
      foot, {wall + 60, roof}, {wall + 150, top}, {width, top + between(draft, -300, 400)}};
  add_rough_path(draft, way_out, COUNT_OF(way_out));
  add_point(draft, width, way_out[3].y);
  if (by_chance(draft, 0.5))
    mirror(draft);
  start_aloft(draft, (doubles_back ? 7 : 4) * (lip - back) + 2000);
}

static void draft_orbit(Draft *draft) {
  draft->radius = round(between(draft, 1500, 4000));
  draft->drag = draft->wind = draft->gust = 0;
  double lap = 2 * M_PI * draft->radius;
  Landscape land = {.width = lap, .wavelength = lap / 18, .spacing = lap / 160, .basin = 0.4};
  land.height = draft->radius * between(draft, 0.12, 0.24);
  land.pads = random_between(&draft->random, 1, PAD_ROOM);
  land.pad_width = between(draft, 140, 240);
  add_landscape(draft, land);
  double height = highest_ground(draft) + draft->radius * between(draft, 0.12, 0.3);
  double speed = draft->radius * sqrt(draft->gravity / (draft->radius + height));
  draft->position = (Vec){between(draft, 0, lap - 1), height};
  draft->velocity = (Vec){by_chance(draft, 0.5) ? speed : -speed, 0};
  draft->ceiling = height + draft->radius;
  draft->speed_budget = 2 * speed + 2 * sqrt(2 * draft->gravity * height);
}

static void draft_flats(Draft *draft) {
  double spare = draft->push - draft->gravity, speed = between(draft, 50, 130);
  double height = between(draft, 150, 700), stopping = speed * speed / spare;
  double width = round(greater(3000, 1200 + 1.2 * stopping));
  add_point(draft, 0, 0);
  add_point(draft, width, 0);
  draft->velocity = (Vec){speed, -between(draft, 0, 0.6) * sqrt(spare * height)};
  draft->position = (Vec){300, height};
  draft->ceiling = height + 800;
  draft->speed_budget =
      1.5 * draft->push * (speed + sqrt(2 * draft->gravity * height) + 20) / spare;
}

static void add_rocket(Draft *draft, Text *map) {
  /* The exhaust speed is chosen to make fuel this share of the starting mass. */
  double fuel_share = between(draft, 0.2, 0.4), mass = round(between(draft, 800, 4000));
  double exhaust_speed = draft->speed_budget / -trig_log(1 - fuel_share),
         thrust = draft->push * mass;
  double fuel = round(mass * fuel_share), turn_lag = between(draft, 0, 0.25);
  text_format(map,
              "  \"rocket\": {\n    \"dry_mass\": %.0f, \"fuel\": %.0f, \"fuel_mass\": 1, "
              "\"thrust\": %.0f, \"fuel_flow\": %.3f,\n    \"power_rate\": %.1f, "
              "\"turn_rate\": %.0f, \"turn_lag\": %.2f, \"drag\": %.3f\n  },\n",
              mass - fuel, fuel, thrust, thrust / exhaust_speed, between(draft, 1.5, 5),
              draft->turn_rate, turn_lag, draft->drag * mass);
}

static void add_draft(Draft *draft, Text *map) {
  text_format(map, "{\n  \"game\": \"lander\",\n  \"goal\": \"%s\",\n  \"gravity\": %.2f,\n",
              lander_goal_names[draft->goal], draft->gravity);
  if (draft->radius > 0)
    text_format(map, "  \"radius\": %.0f,\n", draft->radius);
  if (draft->drag > 0)
    text_format(map, "  \"wind\": {\"speed\": %.1f, \"gust\": %.1f},\n", draft->wind, draft->gust);
  text_format(map, "  \"spread\": %g,\n  \"bounds\": {\"ceiling\": %.0f},\n", SPREAD,
              draft->ceiling);
  add_rocket(draft, map);
  text_format(map, "  \"start\": {\"x\": %.0f, \"y\": %.0f, \"vx\": %.1f, \"vy\": %.1f},\n",
              draft->position.x, draft->position.y, draft->velocity.x, draft->velocity.y);
  lander_map_add_site(map, draft->points, draft->count, draft->pads, draft->pad_count);
}

bool lander_generate(const GenerateRequest *request, Text *map, Error *error) {
  (void)error;
  static void (*const drafters[])(Draft *) = {[PLAINS] = draft_plains,
                                              [MOUNTAINS] = draft_mountains,
                                              [CAVES] = draft_caves,
                                              [ORBIT] = draft_orbit,
                                              [FLATS] = draft_flats};
  Draft draft = {.random = random_seeded(request->seed, request->style)};
  draft.relief_seed = random_next(&draft.random);
  draft.goal = json_choice_or(request->settings, "goal", lander_goal_names,
                              request->style == FLATS ? LANDER_SOONEST : LANDER_LEAST_FUEL);
  draft.gravity = round(between(&draft, 160, 500)) / 100;
  draft.push = draft.gravity * between(&draft, 1.6, 2.8);
  draft.turn_rate = between(&draft, 25, 70);
  choose_air(&draft);
  drafters[request->style](&draft);
  add_draft(&draft, map);
  return true;
}
