#include "server/games/rally/scene.h"

#include "server/games/rally/protocol.h"
#include "server/games/rover/scenery.h"

static const Style beacon = {.fill = "#fff3d630", .stroke = "#fff3d6", .width = 1.5};
static const Style hulls[] = {{.fill = "#3fb6ff"}, {.fill = "#ffe14d"}};

void rally_draw_backdrop(const void *map, Scene *scene) {
  const RallyMap *self = map;
  rover_draw_ground(&self->terrain, self->course.size, scene);
  rover_draw_craters(&self->terrain, scene);
  rover_draw_boulders(&self->terrain, scene);
  for (int i = 0; i < self->course.beacon_count; i++)
    scene_circle(scene, &beacon, self->course.beacons[i], self->course.beacon_radius);
}

void rally_draw_frame(const void *context, Scene *scene) {
  const RallyPlay *play = context;
  scene_layer(scene, SCENE_PLAYER);
  for (int i = 0; i < RALLY_ROVERS; i++) {
    const RoverBody *body = &play->world.rovers[i].body;
    scene_figure(scene, &hulls[i / RALLY_TEAM_SIZE], &rover_figure, body->position,
                 wrap_degrees(body->heading), 2 * play->course->rover_radius);
  }
}
