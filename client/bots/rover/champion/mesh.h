/* A graph of the free ground: one node in each cell, linked to its eight neighbours. A node moves
 * to the roomiest spot of its cell and links are tested exactly, so the graph finds gaps and
 * respects walls that are far narrower than a cell. */
#pragma once

#include "client/bots/rover/champion/ground.h"

/* Anticlockwise from east. */
enum { MESH_DIRECTIONS = 8 };

typedef struct MeshNode {
  float x, y;
  /* A bit for each direction: */
  uint8_t missing; /* off the map */
  uint8_t blocked;
  uint8_t tight; /* passable only with care, or not at all */
  bool crowded;  /* an obstacle reaches into the cell */
} MeshNode;

typedef struct Mesh {
  Grid grid;
  MeshNode *nodes;
  int offsets[MESH_DIRECTIONS]; /* from a node's index to its neighbour's */
  int *changed;                 /* nodes that have moved or lost a link; the reader empties it */
  size_t changed_count, changed_capacity;
} Mesh;

void mesh_init(Mesh *mesh, const Ground *ground);
void mesh_free(Mesh *mesh);

/* Fits the mesh round an obstacle that `ground` has filed. Gives the number of cells visited. */
int mesh_add(Mesh *mesh, const Ground *ground, const RoverObstacle *obstacle);

static inline Vec mesh_position(const Mesh *mesh, int index) {
  return (Vec){mesh->nodes[index].x, mesh->nodes[index].y};
}

static inline int mesh_opposite(int direction) {
  return (direction + MESH_DIRECTIONS / 2) % MESH_DIRECTIONS;
}
