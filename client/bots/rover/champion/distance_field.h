/* The distance home from every node of the mesh, by fast marching. It solves mazes, and values
 * whatever lies beyond a plan's end. A new obstacle unsettles only the nodes whose way it touches,
 * and those settle again nearest to home first, so the work can stop as soon as it has passed the
 * rover. */
#pragma once

#include "client/bots/rover/champion/mesh.h"
#include "common/base/heap.h"

/* Metres added to a blocked link, so that every place has some way home. */
#define BLOCKED_LINK_METRES 5000.0F

typedef struct Bearing {
  float distance; /* in metres, weighted by the ground's difficulty */
  float x, y;     /* the way's direction here */
  /* Its mean direction over the next few metres; shorter than 1 where it winds. */
  float ahead_x, ahead_y;
} Bearing;

typedef struct DistanceNode {
  Bearing bearing; /* out of date, and too short, while the node is not settled */
  float offer;     /* the best distance through a single settled neighbour */
  float weight;    /* of a metre here */
  uint8_t offer_direction;
  uint8_t parents; /* a bit for each neighbour that the distance rests on */
  bool settled;
} DistanceNode;

typedef struct DistanceField {
  Mesh mesh;
  DistanceNode *nodes;
  Heap offers;
  float front;   /* no node that is not settled is nearer than this */
  size_t fitted; /* obstacles */
} DistanceField;

/* For an empty map. */
void distance_field_init(DistanceField *distances, const Ground *ground);
void distance_field_free(DistanceField *distances);

/* Unsettles everything, and from now on lengthens each metre by the ground's present detours. */
void distance_field_reweigh(DistanceField *distances, const Ground *ground);

/* Takes in new obstacles and settles nodes, counting `effort` down to about 0. True once the field
 * is right round the rover. */
bool distance_field_repair(DistanceField *distances, const Ground *ground,
                           const RoverObstacles *obstacles, Vec rover, int *effort);

/* Settles up to `effort` nodes, wherever the rover is. */
void distance_field_settle(DistanceField *distances, int effort);

Bearing distance_field_bearing(const DistanceField *distances, const Ground *ground, Vec point);
