#include "client/bots/rover/champion/distance_field.h"

/* Metres added to a link that needs care. */
static const float TIGHT_LINK_METRES = 4;
/* The field must be right up to this many metres beyond the rover's own distance. */
static const float SETTLED_BEYOND = 50;
static const float AHEAD_METRES = 10;
enum { FROM_HOME = MESH_DIRECTIONS, STALE_OFFERS_PER_NODE = 4 };

static Bearing straight_bearing(Vec position) {
  Vec way = vec_unit(vec_scale(position, -1));
  return (Bearing){(float)(vec_length(position) - ROVER_HOME_RADIUS), (float)way.x, (float)way.y,
                   (float)way.x, (float)way.y};
}

static float link_length(const DistanceField *distances, int index, int direction) {
  const MeshNode *node = &distances->mesh.nodes[index];
  const MeshNode *other = node + distances->mesh.offsets[direction];
  float x = other->x - node->x;
  float y = other->y - node->y;
  float length = sqrtf(x * x + y * y) * distances->nodes[index].weight;
  if (node->tight >> direction & 1)
    length += node->blocked >> direction & 1 ? BLOCKED_LINK_METRES : TIGHT_LINK_METRES;
  return length;
}

static bool consider(DistanceField *distances, int index, int direction) {
  DistanceNode *node = &distances->nodes[index];
  float offer = node[distances->mesh.offsets[direction]].bearing.distance +
                link_length(distances, index, direction);
  if (offer >= node->offer)
    return false;
  node->offer = offer;
  node->offer_direction = (uint8_t)direction;
  node->parents = (uint8_t)(1 << direction);
  return true;
}

static void gather_offers(DistanceField *distances, int index) {
  const Mesh *mesh = &distances->mesh;
  DistanceNode *node = &distances->nodes[index];
  Vec position = mesh_position(mesh, index);
  double home = greater(ROVER_HOME_RADIUS, mesh->grid.cell);
  node->offer = INFINITY;
  if (vec_dot(position, position) < home * home) {
    node->offer = straight_bearing(position).distance;
    node->offer_direction = FROM_HOME;
  } else {
    for (int direction = 0; direction < MESH_DIRECTIONS; direction++)
      if (!(mesh->nodes[index].missing >> direction & 1) && node[mesh->offsets[direction]].settled)
        consider(distances, index, direction);
  }
  if (node->offer < INFINITY)
    heap_push(&distances->offers, node->offer, (uint32_t)index);
}

/* Lets the way leave between two neighbours, where a straight wave that passed both would come. */
static void try_between(DistanceField *distances, int index, int first, int second) {
  const Mesh *mesh = &distances->mesh;
  DistanceNode *node = &distances->nodes[index];
  if ((mesh->nodes[index].missing | mesh->nodes[index].tight) >> second & 1)
    return;
  const DistanceNode *one = node + mesh->offsets[first];
  const DistanceNode *two = node + mesh->offsets[second];
  if (!two->settled)
    return;
  Vec to_one =
      vec_sub(mesh_position(mesh, index + mesh->offsets[first]), mesh_position(mesh, index));
  Vec to_two =
      vec_sub(mesh_position(mesh, index + mesh->offsets[second]), mesh_position(mesh, index));
  Vec edge = vec_sub(to_two, to_one);
  double per_length = 1 / vec_length(edge);
  double along = (one->bearing.distance - two->bearing.distance) * per_length / node->weight;
  if (!(fabs(along) < 1))
    return;
  double across = copysign(sqrt(1 - along * along), vec_cross(to_two, to_one));
  Vec way = vec_rotate(vec_scale(edge, per_length), (Vec){along, across});
  float share = (float)(vec_cross(to_one, way) / vec_cross(way, edge));
  float distance = one->bearing.distance + node->weight * (float)vec_dot(way, to_one);
  if (!(share > 0 && share < 1 && distance < node->bearing.distance))
    return;
  node->bearing =
      (Bearing){distance, (float)way.x, (float)way.y,
                one->bearing.ahead_x + share * (two->bearing.ahead_x - one->bearing.ahead_x),
                one->bearing.ahead_y + share * (two->bearing.ahead_y - one->bearing.ahead_y)};
  node->parents = (uint8_t)(1 << first | 1 << second);
}

static void fix_bearing(DistanceField *distances, int index) {
  const Mesh *mesh = &distances->mesh;
  DistanceNode *node = &distances->nodes[index];
  Bearing *bearing = &node->bearing;
  int direction = node->offer_direction;
  if (direction == FROM_HOME) {
    *bearing = straight_bearing(mesh_position(mesh, index));
    return;
  }
  int parent = index + mesh->offsets[direction];
  Vec way = vec_unit(vec_sub(mesh_position(mesh, parent), mesh_position(mesh, index)));
  *bearing = distances->nodes[parent].bearing;
  *bearing = (Bearing){node->offer, (float)way.x, (float)way.y, bearing->ahead_x, bearing->ahead_y};
  if (!(mesh->nodes[index].tight >> direction & 1)) {
    try_between(distances, index, direction, (direction + 1) % MESH_DIRECTIONS);
    try_between(distances, index, direction, (direction + MESH_DIRECTIONS - 1) % MESH_DIRECTIONS);
  }
  float share = (float)(mesh->grid.cell / (mesh->grid.cell + AHEAD_METRES));
  bearing->ahead_x += share * (bearing->x - bearing->ahead_x);
  bearing->ahead_y += share * (bearing->y - bearing->ahead_y);
}

static void settle_next(DistanceField *distances) {
  HeapEntry entry = heap_pop(&distances->offers);
  int index = (int)entry.index;
  DistanceNode *node = &distances->nodes[index];
  if (node->settled || entry.key != node->offer)
    return;
  fix_bearing(distances, index);
  node->settled = true;
  for (int direction = 0; direction < MESH_DIRECTIONS; direction++) {
    int other = index + distances->mesh.offsets[direction];
    if (!(distances->mesh.nodes[index].missing >> direction & 1) &&
        !distances->nodes[other].settled && distances->nodes[other].offer_direction != FROM_HOME &&
        consider(distances, other, mesh_opposite(direction)))
      heap_push(&distances->offers, distances->nodes[other].offer, (uint32_t)other);
  }
}

void distance_field_settle(DistanceField *distances, int effort) {
  for (; effort > 0 && distances->offers.count; effort--)
    settle_next(distances);
  distances->front = distances->offers.count ? (float)distances->offers.entries->key : INFINITY;
}

static void renew_all_offers(DistanceField *distances) {
  distances->offers.count = 0;
  for (size_t i = 0; i < grid_count(&distances->mesh.grid); i++)
    if (!distances->nodes[i].settled)
      gather_offers(distances, (int)i);
}

void distance_field_reweigh(DistanceField *distances, const Ground *ground) {
  for (size_t i = 0; i < grid_count(&distances->mesh.grid); i++) {
    int cell = grid_index(&ground->grid, mesh_position(&distances->mesh, (int)i));
    distances->nodes[i] =
        (DistanceNode){.bearing = distances->nodes[i].bearing, .weight = 1 + ground->detours[cell]};
  }
  renew_all_offers(distances);
  distance_field_settle(distances, 0);
}

/* On an empty map the way passes between a diagonal neighbour and one beside it. */
static DistanceNode straight_home(Vec position) {
  enum { EAST, NORTH_EAST, NORTH, NORTH_WEST, WEST, SOUTH_WEST, SOUTH, SOUTH_EAST };
  Vec way = vec_unit(vec_scale(position, -1));
  int diagonal =
      way.y > 0 ? (way.x > 0 ? NORTH_EAST : NORTH_WEST) : (way.x > 0 ? SOUTH_EAST : SOUTH_WEST);
  int beside = fabs(way.x) > fabs(way.y) ? (way.x > 0 ? EAST : WEST) : (way.y > 0 ? NORTH : SOUTH);
  return (DistanceNode){straight_bearing(position), .weight = 1,
                        .parents = (uint8_t)(1 << diagonal | 1 << beside), .settled = true};
}

void distance_field_init(DistanceField *distances, const Ground *ground) {
  *distances = (DistanceField){0};
  mesh_init(&distances->mesh, ground);
  distances->nodes = NEW(DistanceNode, grid_count(&distances->mesh.grid));
  for (size_t i = 0; i < grid_count(&distances->mesh.grid); i++)
    distances->nodes[i] = straight_home(mesh_position(&distances->mesh, (int)i));
  distances->front = INFINITY;
}

void distance_field_free(DistanceField *distances) {
  mesh_free(&distances->mesh);
  free(distances->nodes);
  free(distances->offers.entries);
}

/* Unsettles the mesh's changed nodes and all that rest on them, and gives their number. The list
 * grows as it is read. */
static int unsettle_changes(DistanceField *distances) {
  Mesh *mesh = &distances->mesh;
  for (size_t i = 0; i < mesh->changed_count; i++) {
    int index = mesh->changed[i];
    DistanceNode *node = &distances->nodes[index];
    node->parents = 0;
    if (!node->settled)
      continue;
    node->settled = false;
    RESERVE(mesh->changed, mesh->changed_capacity, mesh->changed_count + MESH_DIRECTIONS);
    for (int direction = 0; direction < MESH_DIRECTIONS; direction++) {
      int other = index + mesh->offsets[direction];
      if (!(mesh->nodes[index].missing >> direction & 1) &&
          distances->nodes[other].parents >> mesh_opposite(direction) & 1) {
        distances->nodes[other].parents = 0;
        mesh->changed[mesh->changed_count++] = other;
      }
    }
  }
  if (distances->offers.count > STALE_OFFERS_PER_NODE * grid_count(&mesh->grid))
    renew_all_offers(distances);
  else
    for (size_t i = 0; i < mesh->changed_count; i++)
      gather_offers(distances, mesh->changed[i]);
  int count = (int)mesh->changed_count;
  mesh->changed_count = 0;
  return count;
}

bool distance_field_repair(DistanceField *distances, const Ground *ground,
                           const RoverObstacles *obstacles, Vec rover, int *effort) {
  enum { BATCH = 200, UNSETTLED_PER_SETTLED = 3 };
  while (*effort > 0 && distances->fitted < obstacles->count)
    *effort -= mesh_add(&distances->mesh, ground, &obstacles->items[distances->fitted++]);
  *effort -= unsettle_changes(distances) / UNSETTLED_PER_SETTLED;
  distance_field_settle(distances, 0);
  for (; distances->offers.count; *effort -= BATCH) {
    if (distances->front >
        distance_field_bearing(distances, ground, rover).distance + SETTLED_BEYOND)
      break;
    if (*effort <= 0)
      return false;
    distance_field_settle(distances, BATCH);
  }
  return distances->fitted == obstacles->count;
}

static Bearing node_bearing(const DistanceField *distances, int index) {
  Bearing bearing = distances->nodes[index].bearing;
  if (!distances->nodes[index].settled && bearing.distance < distances->front)
    bearing.distance = distances->front;
  return bearing;
}

/* The best way through a node nearby that the point can see. */
static Bearing bearing_in_crowd(const DistanceField *distances, const Ground *ground, Vec point,
                                int index) {
  const Mesh *mesh = &distances->mesh;
  Bearing best = node_bearing(distances, index);
  best.distance += BLOCKED_LINK_METRES;
  for (int direction = 0; direction <= MESH_DIRECTIONS; direction++) {
    if (mesh->nodes[index].missing >> direction & 1)
      continue;
    int other = direction < MESH_DIRECTIONS ? index + mesh->offsets[direction] : index;
    Vec position = mesh_position(mesh, other);
    Bearing bearing = node_bearing(distances, other);
    bearing.distance += (float)vec_distance(point, position) * distances->nodes[other].weight;
    if (bearing.distance < best.distance && ground_clearance(ground, point, position) > 0)
      best = bearing;
  }
  return best;
}

Bearing distance_field_bearing(const DistanceField *distances, const Ground *ground, Vec point) {
  int index = grid_index(&distances->mesh.grid, point);
  const MeshNode *place = &distances->mesh.nodes[index];
  const DistanceNode *node = &distances->nodes[index];
  Vec position = {place->x, place->y};
  if (place->crowded && (!node->settled || place->tight & node->parents ||
                         ground_clearance(ground, point, position) <= 0))
    return bearing_in_crowd(distances, ground, point, index);
  Bearing bearing = node_bearing(distances, index);
  bearing.distance +=
      node->weight * (float)vec_dot(vec_sub(position, point), (Vec){bearing.x, bearing.y});
  return bearing;
}
