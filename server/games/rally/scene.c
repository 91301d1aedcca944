#include "server/games/rally/scene.h"

#include "common/base/alloc.h"
#include "server/games/rally/protocol.h"
#include "server/games/rover/scenery.h"

#include <stdio.h>

#define BLUE "#45c4ff"
#define YELLOW "#ffe346"
#define CHEVRON_SPACING 9.0
#define LEAST_VIEW 66.0
#define VIEW_MARGIN 12.0 /* round the rovers and their beacons */

enum { BURST_MS = 400, FALL_MS = 700, FLASH_MS = 500 };

static const Style track = {.fill = "#3a120824"};
static const Style chevron = {.fill = "#ffe9d060"};
static const Style beacon_pad = {.fill = "#fff3e4c4", .stroke = "#ffffff", .width = 2};
static const Style beacon_number = {.fill = "#a5532a"};
static const Style burst = {.fill = "#fffdf2d8", .stroke = "#ff5a2a", .width = 2};
static const Style dust = {.stroke = "#fff1dfd0", .width = 3, .dashed = true};
static const Style collision_mark = {.fill = "#e8ecf4"};
static const Style lead_plot = {.fill = BLUE, .stroke = YELLOW};

/* Shapes of one style glide as a group, so each rover has its own. */
typedef struct RoverStyles {
  Style colour, frozen_colour;
  Style bumper, hull, frozen_bumper, falling, countdown;
  Style guide, faint_guide, target, flash;
} RoverStyles;

#define ROVER_STYLES(paint, shade)                                                                 \
  {                                                                                                \
    .colour = {.fill = (paint)}, .frozen_colour = {.fill = (paint)},                               \
    .bumper = {.fill = (shade), .stroke = (paint), .width = 2.5, .casts_shadow = true},            \
    .hull = {.fill = (paint)},                                                                     \
    .frozen_bumper = {.fill = (shade), .stroke = (paint), .width = 1.5, .dashed = true},           \
    .falling = {.fill = (paint)}, .countdown = {.fill = (paint)},                                  \
    .guide = {.stroke = paint "d8", .width = 2, .dashed = true},                                   \
    .faint_guide = {.stroke = paint "a0", .width = 1.3, .dashed = true},                           \
    .target = {.stroke = (paint), .width = 3.5, .jumps = true},                                    \
    .flash = {.stroke = paint "90", .width = 2},                                                   \
  }
static const RoverStyles styles_by_rover[RALLY_ROVERS] = {
    ROVER_STYLES(BLUE, "#0a2c4d"), ROVER_STYLES(BLUE, "#0a2c4d"), ROVER_STYLES(YELLOW, "#3d2d00"),
    ROVER_STYLES(YELLOW, "#3d2d00")};

static const Vec hull_outline[] = {{0.56, 0}, {0.1, 0.2},   {-0.36, 0.4},  {-0.4, 0.3},
                                   {-0.2, 0}, {-0.4, -0.3}, {-0.36, -0.4}, {0.1, -0.2}};
static const Figure hull_figure = {hull_outline, COUNT_OF(hull_outline), 0};
static const Vec chevron_outline[] = {{0.5, 0}, {-0.1, 0.7},  {-0.5, 0.7},
                                      {0.1, 0}, {-0.5, -0.7}, {-0.1, -0.7}};
static const Figure chevron_figure = {chevron_outline, COUNT_OF(chevron_outline), 0};
static const Vec burst_outline[] = {{1, 0},        {0.36, 0.17},   {0.5, 0.62},    {0.09, 0.39},
                                    {-0.22, 0.97}, {-0.25, 0.31},  {-0.72, 0.35},  {-0.4, 0},
                                    {-0.9, -0.43}, {-0.25, -0.31}, {-0.17, -0.75}, {0.09, -0.39},
                                    {0.62, -0.78}, {0.36, -0.17}};
static const Figure burst_figure = {burst_outline, COUNT_OF(burst_outline), 0};

/* A worn band, with arrows that give the way round. */
static void draw_leg(const RallyCourse *course, int beacon, Scene *scene) {
  Vec leg = rally_leg(course, beacon);
  Vec along = vec_unit(leg);
  Vec aside = vec_scale((Vec){-along.y, along.x}, course->beacon_radius);
  Vec end = course->beacons[beacon];
  Vec start = vec_sub(end, leg);
  Vec corners[] = {vec_add(start, aside), vec_add(end, aside), vec_sub(end, aside),
                   vec_sub(start, aside)};
  scene_polygon(scene, &track, corners, COUNT_OF(corners));
  int gaps = (int)(vec_length(leg) / CHEVRON_SPACING);
  for (int i = 1; i < gaps; i++)
    scene_figure(scene, &chevron, &chevron_figure, vec_along(start, leg, (double)i / gaps),
                 vec_degrees(leg), 1.6);
}

void rally_draw_backdrop(const void *map, Scene *scene) {
  const RallyMap *self = map;
  const RallyCourse *course = &self->course;
  rover_draw_ground(&self->terrain, course->size, scene);
  for (int i = 0; i < course->beacon_count; i++)
    draw_leg(course, i, scene);
  rover_draw_craters(&self->terrain, scene);
  rover_draw_boulders(&self->terrain, scene);
  for (int i = 0; i < course->beacon_count; i++) {
    scene_circle(scene, &beacon_pad, course->beacons[i], course->beacon_radius);
    scene_text(scene, &beacon_number, course->beacons[i], 0.9 * course->beacon_radius,
               (char[]){(char)('0' + i), 0});
  }
}

/* The team's racer. Going by beacons alone keeps the name still while two run side by side. */
static bool is_racer(const RallyWorld *world, int rover) {
  int ahead = world->rovers[rover].passed - world->rovers[rover ^ 1].passed;
  return ahead > 0 || (ahead == 0 && rover % RALLY_TEAM_SIZE == 0);
}

/* How much of `lasting_ms` has gone since the incident; 1 or more when it is over. */
static double age_of(const RallyPlay *play, const RallyIncident *incident, int lasting_ms) {
  return incident->time_ms ? (double)(play->world.time_ms - incident->time_ms) / lasting_ms : 1;
}

/* Whether it came after the frame before, which was that of the last `T` before now. */
static bool is_news(const RallyPlay *play, const RallyIncident *incident) {
  return incident->time_ms > (play->world.time_ms - 1) / ROVER_TELEMETRY_MS * ROVER_TELEMETRY_MS;
}

static void draw_next_beacon(const RallyPlay *play, int index, Scene *scene) {
  const RallyCourse *course = play->course;
  const RallyRover *rover = &play->world.rovers[index];
  const RoverStyles *styles = &styles_by_rover[index];
  if (rally_has_finished(rover, course))
    return;
  Vec beacon = course->beacons[rover->next];
  int team = index / RALLY_TEAM_SIZE;
  double ring = course->beacon_radius + 0.9 * (1 + team);
  bool races = is_racer(&play->world, index);
  /* From the beacon, so that the dashes stand still. */
  Vec towards = vec_unit(vec_sub(rover->body.position, beacon));
  Vec ends[] = {vec_along(beacon, towards, course->beacon_radius), rover->body.position};
  if (!rover->frozen_ms)
    scene_line(scene, races ? &styles->guide : &styles->faint_guide, ends, COUNT_OF(ends));
  if (races)
    scene_circle(scene, &styles->target, beacon, ring);
}

static void draw_rover(const RallyPlay *play, int index, Scene *scene) {
  const RallyRover *rover = &play->world.rovers[index];
  const RoverStyles *styles = &styles_by_rover[index];
  double radius = play->course->rover_radius;
  Vec position = rover->body.position;
  bool frozen = rover->frozen_ms;
  scene_circle(scene, frozen ? &styles->frozen_bumper : &styles->bumper, position, radius);
  if (frozen)
    scene_text(scene, &styles->countdown, position, radius,
               (char[]){(char)('0' + (rover->frozen_ms + 999) / 1000), 's', 0});
  else
    scene_figure(scene, &styles->hull, &hull_figure, position, wrap_degrees(rover->body.heading),
                 1.6 * radius);
  scene_body(scene, frozen ? &styles->frozen_colour : &styles->colour, index / RALLY_TEAM_SIZE,
             position, radius, is_racer(&play->world, index));
}

static void draw_incidents(const RallyPlay *play, int index, Scene *scene) {
  const RallyCourse *course = play->course;
  const RoverStyles *styles = &styles_by_rover[index];
  const RallyIncident *pass = &play->incidents.passes[index];
  const RallyIncident *fall = &play->incidents.falls[index];
  const RallyIncident *collision = &play->incidents.collisions[index];
  double age = age_of(play, pass, FLASH_MS);
  if (age < 1)
    scene_circle(scene, &styles->flash,
                 course->beacons[rally_beacon_before(course, play->world.rovers[index].next)],
                 course->beacon_radius * (1 + age));
  age = age_of(play, fall, FALL_MS);
  if (age < 1) {
    scene_circle(scene, &dust, fall->position, course->rover_radius * (1 + 2 * sqrt(age)));
    scene_figure(scene, &styles->falling, &hull_figure, fall->position, 500 * age,
                 2 * course->rover_radius * (1 - age));
  }
  age = age_of(play, collision, BURST_MS);
  if (age < 1)
    scene_figure(scene, &burst, &burst_figure, collision->position, 40 * age,
                 1.5 * course->rover_radius * (1 - age * age));
  if (is_news(play, collision))
    scene_mark(scene, &collision_mark, SCENE_NO_SEAT, "collision");
  if (is_news(play, fall))
    scene_mark(scene, &styles->colour, index / RALLY_TEAM_SIZE, "fall");
}

static void widen(Vec *low, Vec *high, Vec point) {
  *low = (Vec){lesser(low->x, point.x - VIEW_MARGIN), lesser(low->y, point.y - VIEW_MARGIN)};
  *high = (Vec){greater(high->x, point.x + VIEW_MARGIN), greater(high->y, point.y + VIEW_MARGIN)};
}

static void frame_the_action(const RallyPlay *play, Scene *scene) {
  Vec low = {INFINITY, INFINITY};
  Vec high = {-INFINITY, -INFINITY};
  for (int i = 0; i < RALLY_ROVERS; i++) {
    widen(&low, &high, play->world.rovers[i].body.position);
    if (is_racer(&play->world, i))
      widen(&low, &high, play->course->beacons[play->world.rovers[i].next]);
  }
  Vec middle = vec_scale(vec_add(low, high), 0.5);
  for (int side = -1; side <= 1; side += 2)
    widen(&low, &high, vec_along(middle, (Vec){side, side}, LEAST_VIEW / 2 - VIEW_MARGIN));
  scene_view(scene, low, high);
}

static void draw_standing(const RallyPlay *play, int team, Scene *scene) {
  static const char *const speed_names[] = {"blue racer's speed", "yellow racer's speed"};
  const RallyCourse *course = play->course;
  const RallyRover *leader = rally_leader(&play->world, course, team);
  const Style *colour = &styles_by_rover[team * RALLY_TEAM_SIZE].colour;
  char words[48] = "finished";
  if (!rally_has_finished(leader, course))
    snprintf(words, sizeof words, "lap %d of %d", leader->passed / course->beacon_count + 1,
             course->laps);
  scene_standing(scene, colour, team, words,
                 rally_progress(leader, course) / (course->laps * rally_lap_length(course)),
                 rally_lead(&play->world, course, team), "m");
  scene_gauge(scene, speed_names[team], "m/s", leader->body.speed, 0, course->vehicle.max_speed);
  scene_gauge_style(scene, colour);
}

void rally_draw_frame(const void *context, Scene *scene) {
  const RallyPlay *play = context;
  scene_layer(scene, "next beacons");
  for (int i = 0; i < RALLY_ROVERS; i++)
    draw_next_beacon(play, i, scene);
  scene_layer(scene, SCENE_PLAYER);
  for (int i = 0; i < RALLY_ROVERS; i++)
    draw_rover(play, i, scene);
  for (int i = 0; i < RALLY_ROVERS; i++)
    draw_incidents(play, i, scene);
  frame_the_action(play, scene);
  scene_gauge(scene, "blue's lead", "m", rally_lead(&play->world, play->course, 0),
              -RALLY_LEAST_LEG, RALLY_LEAST_LEG);
  scene_gauge_style(scene, &lead_plot);
  for (int team = 0; team < RALLY_SEATS; team++)
    draw_standing(play, team, scene);
}
