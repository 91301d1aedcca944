#include "client/bots/rover/champion/mesh.h"

#include "common/base/alloc.h"

static const double FINEST_CELL = 1.6, COARSE_CELL = 3.5;
enum { USUAL_SIDE = 224, MOST_SIDE = 400 };
/* Clearances, in metres. */
static const double BLOCKED_BELOW = 0.08, TIGHT_BELOW = 0.3, ROOMY = 0.7;
/* A node's place is the best of a square of samples, then of ever finer squares round that. */
enum { PLACING_ROUNDS = 3 };

static const int COLUMN_STEPS[MESH_DIRECTIONS] = {1, 1, 0, -1, -1, -1, 0, 1};
static const int ROW_STEPS[MESH_DIRECTIONS] = {0, 1, 1, 1, 0, -1, -1, -1};

static bool on_grid(const Grid *grid, int line) {
  return line >= 0 && line < grid->side;
}

void mesh_init(Mesh *mesh, const Ground *ground) {
  double size = 2 * ground->grid.half;
  *mesh = (Mesh){
      .grid = grid_over(size, clamp(size / USUAL_SIDE, FINEST_CELL, COARSE_CELL), MOST_SIDE)};
  const Grid *grid = &mesh->grid;
  mesh->nodes = NEW(MeshNode, grid_count(grid));
  for (int direction = 0; direction < MESH_DIRECTIONS; direction++)
    mesh->offsets[direction] = ROW_STEPS[direction] * grid->side + COLUMN_STEPS[direction];
  for (int row = 0; row < grid->side; row++) {
    for (int column = 0; column < grid->side; column++) {
      MeshNode *node = &mesh->nodes[row * grid->side + column];
      Vec centre = grid_centre(grid, column, row);
      *node = (MeshNode){.x = (float)centre.x, .y = (float)centre.y};
      for (int direction = 0; direction < MESH_DIRECTIONS; direction++)
        if (!on_grid(grid, column + COLUMN_STEPS[direction]) ||
            !on_grid(grid, row + ROW_STEPS[direction]))
          node->missing |= 1 << direction;
    }
  }
}

void mesh_free(Mesh *mesh) {
  free(mesh->nodes);
  free(mesh->changed);
}

static void note_change(Mesh *mesh, int index) {
  RESERVE(mesh->changed, mesh->changed_capacity, mesh->changed_count + 1);
  mesh->changed[mesh->changed_count++] = index;
}

static Vec roomiest_spot(const Grid *grid, const Ground *ground, Vec centre) {
  Vec best = centre;
  double best_room = ground_clearance(ground, best, best);
  double spacing = grid->cell * 0.28;
  for (int round = 0; round < PLACING_ROUNDS && best_room < ROOMY; round++, spacing /= 2) {
    Vec around = best;
    for (int direction = 0; direction < MESH_DIRECTIONS; direction++) {
      Vec spot = vec_along(around, (Vec){COLUMN_STEPS[direction], ROW_STEPS[direction]}, spacing);
      double room = ground_clearance(ground, spot, spot);
      if (room > best_room) {
        best = spot;
        best_room = room;
      }
    }
  }
  return best;
}

static void mark_link(MeshNode *node, int direction, double clearance) {
  node->blocked |= (clearance < BLOCKED_BELOW) << direction;
  node->tight |= (clearance < TIGHT_BELOW) << direction;
}

static void clear_link(MeshNode *node, int direction) {
  node->blocked &= ~(1 << direction);
  node->tight &= ~(1 << direction);
}

static void move_node(Mesh *mesh, const Ground *ground, int index, Vec spot) {
  MeshNode *node = &mesh->nodes[index];
  node->x = (float)spot.x;
  node->y = (float)spot.y;
  note_change(mesh, index);
  for (int direction = 0; direction < MESH_DIRECTIONS; direction++) {
    if (node->missing >> direction & 1)
      continue;
    int other = index + mesh->offsets[direction];
    double clearance = ground_clearance(ground, spot, mesh_position(mesh, other));
    clear_link(node, direction);
    clear_link(&mesh->nodes[other], mesh_opposite(direction));
    mark_link(node, direction, clearance);
    mark_link(&mesh->nodes[other], mesh_opposite(direction), clearance);
  }
}

static void cut_links(Mesh *mesh, int index, Vec centre, double radius) {
  MeshNode *node = &mesh->nodes[index];
  MeshNode before = *node;
  for (int direction = 0; direction < MESH_DIRECTIONS; direction++) {
    if ((node->missing | node->blocked) >> direction & 1)
      continue;
    Vec other = mesh_position(mesh, index + mesh->offsets[direction]);
    Vec nearest = segment_nearest(mesh_position(mesh, index), other, centre);
    mark_link(node, direction, vec_distance(nearest, centre) - radius);
  }
  if (node->blocked != before.blocked || node->tight != before.tight)
    note_change(mesh, index);
}

int mesh_add(Mesh *mesh, const Ground *ground, const RoverObstacle *obstacle) {
  const Grid *grid = &mesh->grid;
  double radius = ground_contact_radius(ground, obstacle);
  double corner = grid->cell * M_SQRT1_2;
  double reach = radius + ROOMY + 4 * corner;
  GridBox box = grid_around(grid, obstacle->centre, reach);
  for (int row = box.bottom; row <= box.top; row++) {
    for (int column = box.left; column <= box.right; column++) {
      int index = row * grid->side + column;
      Vec centre = grid_centre(grid, column, row);
      double gap = vec_distance(centre, obstacle->centre) - radius;
      mesh->nodes[index].crowded |= gap < corner;
      if (gap > -corner &&
          vec_distance(mesh_position(mesh, index), obstacle->centre) < radius + ROOMY)
        move_node(mesh, ground, index, roomiest_spot(grid, ground, centre));
      else if (gap + radius < reach)
        cut_links(mesh, index, obstacle->centre, radius);
    }
  }
  return (box.right - box.left + 1) * (box.top - box.bottom + 1);
}
