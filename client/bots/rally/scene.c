#include "client/bots/rally/scene.h"

#include "client/bots/rally/estimates.h"
#include "client/bots/rover/champion/handling.h"

/* Longer races are judged as if they ended after this many more beacons. */
enum { MOST_LEGS_LEFT = 24 };
static const float HEAD_START_S = 0.5F;
static const float CONTENDING_S = 3; /* a second rover within this of its leader is still racing */
static const double CRATER_MARGIN = 0.3;

static Leg leg_to(const RallyCourse *course, const Routes *routes, int beacon) {
  return (Leg){.x = (float)course->beacons[beacon].x,
               .y = (float)course->beacons[beacon].y,
               .out_x = (float)routes->exits[beacon].x,
               .out_y = (float)routes->exits[beacon].y,
               .first_cell = (float)(beacon * ROUTE_CELLS)};
}

static void list_legs(SceneRover *listed, const RaceScene *scene, const RallyCourse *course,
                      const RallyRover *rover, int64_t last) {
  const Routes *routes = scene->routes;
  listed->legs_left = (int)clamp((double)(last - rover->passed), 1, 2 * MOST_LEGS_LEFT);
  listed->last = leg_to(course, routes, rally_beacon_before(course, rover->next));
  float rest_s = 0;
  for (int i = listed->legs_left - 1; i >= 0; i--) {
    int beacon = (rover->next + i) % course->beacon_count;
    Leg leg = leg_to(course, routes, beacon);
    leg.rest_s = rest_s;
    if (i == listed->legs_left - 1)
      leg.out_x = leg.out_y = 0;
    if (i < SCENE_LEGS)
      listed->legs[i] = leg;
    Vec way = vec_unit(rally_leg(course, beacon));
    Corner corner = far_corner(scene, lane_vec_of((float)way.x, (float)way.y),
                               lane_vec_of(leg.out_x, leg.out_y));
    rest_s += ((float)routes->legs[beacon] - corner.cut[0] +
               corner.turns[0] * scene->max_speed / scene->hard_turn) /
              scene->max_speed;
  }
}

static void list_hazards(SceneRover *listed, const RaceScene *scene, const RallyCourse *course,
                         const RallyRover *rover, bool own) {
  listed->hazard_count = 0;
  for (int i = 0; i < course->obstacle_count; i++) {
    const RoverObject *obstacle = &course->obstacles[i];
    bool crater = obstacle->kind == ROVER_CRATER;
    double reach = rally_obstacle_reach(course, obstacle);
    double gap = vec_distance(rover->body.position, obstacle->centre) - reach;
    /* A rover that is already within the margin must not take itself for lost. */
    double margin = crater && own ? clamp(gap / 2, 0, CRATER_MARGIN) : 0;
    Hazard hazard = {(float)obstacle->centre.x, (float)obstacle->centre.y, (float)(reach + margin),
                     (float)((gap - 1) / scene->max_speed), crater};
    int place = listed->hazard_count;
    listed->hazard_count += place < SCENE_HAZARDS;
    for (; place && listed->hazards[place - 1].soonest_s > hazard.soonest_s; place--)
      if (place < SCENE_HAZARDS)
        listed->hazards[place] = listed->hazards[place - 1];
    if (place < SCENE_HAZARDS)
      listed->hazards[place] = hazard;
  }
}

static void assign_roles(RaceScene *scene, const RallyRace *race) {
  RoverLanes runners[RALLY_ROVERS];
  Lanes finishes_s[RALLY_ROVERS];
  for (int i = 0; i < RALLY_ROVERS; i++) {
    runner_place(&runners[i], &scene->rovers[i]);
    finishes_s[i] = free_run(scene, &runners[i], 0).finish_s;
  }
  for (int team = 0; team < RALLY_SEATS; team++) {
    int first = team * RALLY_TEAM_SIZE;
    float gap_s = finishes_s[first + 1][0] - finishes_s[first][0];
    /* The second rover starts as the racer, for a person may be driving the first. */
    bool starting = !team && !race->rovers[0].passed;
    scene->leaders[team] = first + (gap_s < (starting ? HEAD_START_S : 0));
    scene->contends[team] = fabsf(gap_s) < CONTENDING_S;
  }
  for (int team = 0; team < RALLY_SEATS; team++) {
    int racer = scene->leaders[!team];
    int second = scene->leaders[team] ^ 1;
    RoverLanes *runner = &runners[second];
    choose_station(scene, runner, &scene->rovers[racer], &runners[racer], finishes_s[racer], 0);
    scene->rovers[second].station = (Leg){.x = runner->station.x[0],
                                          .y = runner->station.y[0],
                                          .out_x = runner->front.x[0],
                                          .out_y = runner->front.y[0],
                                          .first_cell = runner->station_cell[0]};
    /* An opponent whose second keeps up with its leader is racing with both. */
    scene->rovers[second].blocks = !team || !scene->contends[team];
  }
}

void race_scene_make(RaceScene *scene, const RallyCourse *course, const Routes *routes,
                     const RallyRace *race) {
  Handling handling = handling_of(&course->vehicle);
  *scene = (RaceScene){.max_speed = handling.max_speed,
                       .accel = handling.accel,
                       .brake = handling.brake,
                       .drag = handling.drag,
                       .turn = handling.turn,
                       .hard_turn = handling.hard_turn,
                       .rot_accel = handling.rot_accel,
                       .rover_radius = (float)course->rover_radius,
                       .beacon_radius = (float)course->beacon_radius,
                       .edge = (float)(course->size / 2 - course->rover_radius),
                       .fall_s = RALLY_FREEZE_MS / 1000.0F,
                       .routes = routes};
  int most_passed = 0;
  for (int i = 0; i < RALLY_ROVERS; i++)
    most_passed = race->rovers[i].passed > most_passed ? race->rovers[i].passed : most_passed;
  int64_t last =
      (int64_t)lesser((double)rally_beacons_to_pass(course), (double)most_passed + MOST_LEGS_LEFT);
  for (int i = 0; i < RALLY_ROVERS; i++) {
    const RallyRover *rover = &race->rovers[i];
    const RoverBody *body = &rover->body;
    scene->rovers[i] = (SceneRover){.x = (float)body->position.x,
                                    .y = (float)body->position.y,
                                    .cosine = (float)body->direction.x,
                                    .sine = (float)body->direction.y,
                                    .speed = (float)body->speed,
                                    .turn_rate = (float)to_radians(body->turn_rate),
                                    .frozen_s = (float)rover->frozen_ms / 1000};
    list_legs(&scene->rovers[i], scene, course, rover, last);
    list_hazards(&scene->rovers[i], scene, course, rover, i < RALLY_TEAM_SIZE);
  }
  assign_roles(scene, race);
}

void race_scene_forget_rivals(RaceScene *scene) {
  scene->alone = true;
  for (int i = 0; i < RALLY_ROVERS; i++)
    scene->rovers[i].blocks = false;
}
