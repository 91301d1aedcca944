/* The length of the way home from everywhere, by fast marching over the mesh. Unseen ground counts
 * as free. A new obstacle unsettles only the nodes whose way it touches, and those settle again
 * nearest to home first, so the work can stop as soon as it has passed the rover. */
#pragma once

#include "client/bots/rover/champion/mesh.h"
#include "common/base/heap.h"

/* Metres added to a blocked link, so that every place has some way home. */
#define HOMING_BLOCKED_TOLL 5000.0F

typedef struct Bearing {
  float distance; /* in metres, weighted by the ground's difficulty */
  float x, y;     /* the way's direction here */
  /* Its mean direction over the next few metres; shorter than 1 where it winds. */
  float ahead_x, ahead_y;
} Bearing;

typedef struct HomingNode {
  Bearing bearing; /* out of date, and too short, while the node is not settled */
  float offer;     /* the best distance through a single settled neighbour */
  float weight;    /* of a metre here */
  uint8_t offer_direction;
  uint8_t parents; /* a bit for each neighbour that the distance rests on */
  bool settled;
} HomingNode;

typedef struct Homing {
  Mesh mesh;
  HomingNode *nodes;
  Heap offers;
  float front;   /* no node that is not settled is nearer than this */
  size_t fitted; /* obstacles */
} Homing;

/* For an empty map. */
void homing_init(Homing *homing, const Ground *ground);
void homing_free(Homing *homing);

/* Unsettles everything, and from now on adds the present doubts to each metre of ground. */
void homing_reweigh(Homing *homing, const Ground *ground);

/* Takes in new obstacles and settles nodes, counting `effort` down to about 0. True once the field
 * is right round the rover. */
bool homing_repair(Homing *homing, const Ground *ground, const RoverObstacles *obstacles, Vec rover,
                   int *effort);

/* Settles up to `effort` nodes, wherever the rover is. */
void homing_settle(Homing *homing, int effort);

Bearing homing_bearing(const Homing *homing, const Ground *ground, Vec point);
