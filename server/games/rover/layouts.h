/* The ground of generated maps. */
#pragma once

#include "common/base/random.h"
#include "server/games/rover/map.h"

/* A map in the making. Its size is set and its terrain holds home, but is not yet indexed. */
typedef struct RoverDraft {
  RoverMap *map;
  Random *random;
  double inner; /* starts lie at least this far from home */
} RoverDraft;

/* Whether a disc lies inside the map, and `gap` or more from every other disc. */
bool rover_draft_has_room(const RoverDraft *draft, Vec centre, double radius, double gap);

/* A point of the map, on the millimetre grid on which maps are written. */
Vec rover_draft_point(const RoverDraft *draft);

/* Walls, which are laid before the starts are chosen. */
void rover_lay_spiral(RoverDraft *draft);
void rover_lay_maze(RoverDraft *draft);
void rover_lay_dead_ends(RoverDraft *draft);
void rover_lay_rings(RoverDraft *draft);

/* Loose discs, which are strewn afterwards and keep clear of the starts. */
typedef struct RoverScatter {
  double area_per_throw; /* m^2; a throw that finds no room is lost */
  double crater_share;
  double least_radius, most_radius;
  double least_gap, most_gap; /* one gap between these is chosen for the map */
} RoverScatter;

#define ROVER_START_ROOM 4.0

void rover_scatter(RoverDraft *draft, const RoverScatter *scatter);

/* Regular lattices of equal craters. They take one radius and one gap from `scatter`'s ranges. */
void rover_fill_squares(RoverDraft *draft, const RoverScatter *scatter);
void rover_fill_hexagons(RoverDraft *draft, const RoverScatter *scatter);
