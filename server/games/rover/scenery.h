/* What Mars looks like, in the rover game and in the rally. */
#pragma once

#include "server/games/rover/terrain.h"
#include "server/games/scene/scene.h"

/* One unit long. */
extern const Figure rover_figure;

/* Sets the stage, and draws the bare ground. */
void rover_draw_ground(const RoverTerrain *terrain, double size, Scene *scene);
void rover_draw_craters(const RoverTerrain *terrain, Scene *scene);
void rover_draw_boulders(const RoverTerrain *terrain, Scene *scene);

/* One coat of paint over all discs of a kind, so that those which overlap merge. `shift` moves it
 * towards the sun, in the north-west; it and `scale` are in radii. */
void rover_paint_discs(const RoverTerrain *terrain, RoverObjectKind kind, const Style *style,
                       double scale, double shift, Scene *scene);
