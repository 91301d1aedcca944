#include "client/bots/rover/champion/homing.h"

/* Metres added to a link that needs care. */
static const float TIGHT_TOLL = 4;
/* The field must be right up to this many metres beyond the rover's own distance. */
static const float SETTLED_BEYOND = 50;
static const float AHEAD_METRES = 10;
enum { FROM_HOME = MESH_DIRECTIONS, STALE_OFFERS_PER_NODE = 4 };

static Bearing straight_bearing(Vec position) {
  Vec way = vec_unit(vec_scale(position, -1));
  return (Bearing){(float)(vec_length(position) - ROVER_HOME_RADIUS), (float)way.x, (float)way.y,
                   (float)way.x, (float)way.y};
}

static float link_length(const Homing *homing, int index, int direction) {
  const MeshNode *node = &homing->mesh.nodes[index];
  const MeshNode *other = node + homing->mesh.offsets[direction];
  float x = other->x - node->x;
  float y = other->y - node->y;
  float length = sqrtf(x * x + y * y) * homing->nodes[index].weight;
  if (node->tight >> direction & 1)
    length += node->blocked >> direction & 1 ? HOMING_BLOCKED_TOLL : TIGHT_TOLL;
  return length;
}

static bool consider(Homing *homing, int index, int direction) {
  HomingNode *node = &homing->nodes[index];
  float offer = node[homing->mesh.offsets[direction]].bearing.distance +
                link_length(homing, index, direction);
  if (offer >= node->offer)
    return false;
  node->offer = offer;
  node->offer_direction = (uint8_t)direction;
  node->parents = (uint8_t)(1 << direction);
  return true;
}

static void gather_offers(Homing *homing, int index) {
  const Mesh *mesh = &homing->mesh;
  HomingNode *node = &homing->nodes[index];
  Vec position = mesh_position(mesh, index);
  double home = greater(ROVER_HOME_RADIUS, mesh->grid.cell);
  node->offer = INFINITY;
  if (vec_dot(position, position) < home * home) {
    node->offer = straight_bearing(position).distance;
    node->offer_direction = FROM_HOME;
  } else {
    for (int direction = 0; direction < MESH_DIRECTIONS; direction++)
      if (!(mesh->nodes[index].missing >> direction & 1) && node[mesh->offsets[direction]].settled)
        consider(homing, index, direction);
  }
  if (node->offer < INFINITY)
    heap_push(&homing->offers, node->offer, (uint32_t)index);
}

/* Lets the way leave between two neighbours, where a straight wave that passed both would come. */
static void try_between(Homing *homing, int index, int first, int second) {
  const Mesh *mesh = &homing->mesh;
  HomingNode *node = &homing->nodes[index];
  if ((mesh->nodes[index].missing | mesh->nodes[index].tight) >> second & 1)
    return;
  const HomingNode *one = node + mesh->offsets[first];
  const HomingNode *two = node + mesh->offsets[second];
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

static void fix_bearing(Homing *homing, int index) {
  const Mesh *mesh = &homing->mesh;
  HomingNode *node = &homing->nodes[index];
  Bearing *bearing = &node->bearing;
  int direction = node->offer_direction;
  if (direction == FROM_HOME) {
    *bearing = straight_bearing(mesh_position(mesh, index));
    return;
  }
  int parent = index + mesh->offsets[direction];
  Vec way = vec_unit(vec_sub(mesh_position(mesh, parent), mesh_position(mesh, index)));
  *bearing = homing->nodes[parent].bearing;
  *bearing = (Bearing){node->offer, (float)way.x, (float)way.y, bearing->ahead_x, bearing->ahead_y};
  if (!(mesh->nodes[index].tight >> direction & 1)) {
    try_between(homing, index, direction, (direction + 1) % MESH_DIRECTIONS);
    try_between(homing, index, direction, (direction + MESH_DIRECTIONS - 1) % MESH_DIRECTIONS);
  }
  float share = (float)(mesh->grid.cell / (mesh->grid.cell + AHEAD_METRES));
  bearing->ahead_x += share * (bearing->x - bearing->ahead_x);
  bearing->ahead_y += share * (bearing->y - bearing->ahead_y);
}

static void settle_next(Homing *homing) {
  HeapEntry entry = heap_pop(&homing->offers);
  int index = (int)entry.index;
  HomingNode *node = &homing->nodes[index];
  if (node->settled || entry.key != node->offer)
    return;
  fix_bearing(homing, index);
  node->settled = true;
  for (int direction = 0; direction < MESH_DIRECTIONS; direction++) {
    int other = index + homing->mesh.offsets[direction];
    if (!(homing->mesh.nodes[index].missing >> direction & 1) && !homing->nodes[other].settled &&
        homing->nodes[other].offer_direction != FROM_HOME &&
        consider(homing, other, mesh_opposite(direction)))
      heap_push(&homing->offers, homing->nodes[other].offer, (uint32_t)other);
  }
}

void homing_settle(Homing *homing, int effort) {
  for (; effort > 0 && homing->offers.count; effort--)
    settle_next(homing);
  homing->front = homing->offers.count ? (float)homing->offers.entries->key : INFINITY;
}

static void renew_all_offers(Homing *homing) {
  homing->offers.count = 0;
  for (size_t i = 0; i < grid_count(&homing->mesh.grid); i++)
    if (!homing->nodes[i].settled)
      gather_offers(homing, (int)i);
}

void homing_reweigh(Homing *homing, const Ground *ground) {
  for (size_t i = 0; i < grid_count(&homing->mesh.grid); i++) {
    int cell = grid_index(&ground->grid, mesh_position(&homing->mesh, (int)i));
    homing->nodes[i] =
        (HomingNode){.bearing = homing->nodes[i].bearing, .weight = 1 + ground->doubts[cell]};
  }
  renew_all_offers(homing);
  homing_settle(homing, 0);
}

/* On an empty map the way passes between a diagonal neighbour and one beside it. */
static HomingNode straight_home(Vec position) {
  enum { EAST, NORTH_EAST, NORTH, NORTH_WEST, WEST, SOUTH_WEST, SOUTH, SOUTH_EAST };
  Vec way = vec_unit(vec_scale(position, -1));
  int diagonal =
      way.y > 0 ? (way.x > 0 ? NORTH_EAST : NORTH_WEST) : (way.x > 0 ? SOUTH_EAST : SOUTH_WEST);
  int beside = fabs(way.x) > fabs(way.y) ? (way.x > 0 ? EAST : WEST) : (way.y > 0 ? NORTH : SOUTH);
  return (HomingNode){straight_bearing(position), .weight = 1,
                      .parents = (uint8_t)(1 << diagonal | 1 << beside), .settled = true};
}

void homing_init(Homing *homing, const Ground *ground) {
  *homing = (Homing){0};
  mesh_init(&homing->mesh, ground);
  homing->nodes = NEW(HomingNode, grid_count(&homing->mesh.grid));
  for (size_t i = 0; i < grid_count(&homing->mesh.grid); i++)
    homing->nodes[i] = straight_home(mesh_position(&homing->mesh, (int)i));
  homing->front = INFINITY;
}

void homing_free(Homing *homing) {
  mesh_free(&homing->mesh);
  free(homing->nodes);
  free(homing->offers.entries);
}

/* Unsettles the mesh's changed nodes and all that rest on them, and gives their number. The list
 * grows as it is read. */
static int unsettle_changes(Homing *homing) {
  Mesh *mesh = &homing->mesh;
  for (size_t i = 0; i < mesh->changed_count; i++) {
    int index = mesh->changed[i];
    HomingNode *node = &homing->nodes[index];
    node->parents = 0;
    if (!node->settled)
      continue;
    node->settled = false;
    RESERVE(mesh->changed, mesh->changed_capacity, mesh->changed_count + MESH_DIRECTIONS);
    for (int direction = 0; direction < MESH_DIRECTIONS; direction++) {
      int other = index + mesh->offsets[direction];
      if (!(mesh->nodes[index].missing >> direction & 1) &&
          homing->nodes[other].parents >> mesh_opposite(direction) & 1) {
        homing->nodes[other].parents = 0;
        mesh->changed[mesh->changed_count++] = other;
      }
    }
  }
  if (homing->offers.count > STALE_OFFERS_PER_NODE * grid_count(&mesh->grid))
    renew_all_offers(homing);
  else
    for (size_t i = 0; i < mesh->changed_count; i++)
      gather_offers(homing, mesh->changed[i]);
  int count = (int)mesh->changed_count;
  mesh->changed_count = 0;
  return count;
}

bool homing_repair(Homing *homing, const Ground *ground, const RoverObstacles *obstacles, Vec rover,
                   int *effort) {
  enum { BATCH = 200, UNSETTLED_PER_SETTLED = 3 };
  while (*effort > 0 && homing->fitted < obstacles->count)
    *effort -= mesh_add(&homing->mesh, ground, &obstacles->items[homing->fitted++]);
  *effort -= unsettle_changes(homing) / UNSETTLED_PER_SETTLED;
  homing_settle(homing, 0);
  for (; homing->offers.count; *effort -= BATCH) {
    if (homing->front > homing_bearing(homing, ground, rover).distance + SETTLED_BEYOND)
      break;
    if (*effort <= 0)
      return false;
    homing_settle(homing, BATCH);
  }
  return homing->fitted == obstacles->count;
}

static Bearing node_bearing(const Homing *homing, int index) {
  Bearing bearing = homing->nodes[index].bearing;
  if (!homing->nodes[index].settled && bearing.distance < homing->front)
    bearing.distance = homing->front;
  return bearing;
}

/* The best way through a node nearby that the point can see. */
static Bearing bearing_in_crowd(const Homing *homing, const Ground *ground, Vec point, int index) {
  const Mesh *mesh = &homing->mesh;
  Bearing best = node_bearing(homing, index);
  best.distance += HOMING_BLOCKED_TOLL;
  for (int direction = 0; direction <= MESH_DIRECTIONS; direction++) {
    if (mesh->nodes[index].missing >> direction & 1)
      continue;
    int other = direction < MESH_DIRECTIONS ? index + mesh->offsets[direction] : index;
    Vec position = mesh_position(mesh, other);
    Bearing bearing = node_bearing(homing, other);
    bearing.distance += (float)vec_distance(point, position) * homing->nodes[other].weight;
    if (bearing.distance < best.distance && ground_clearance(ground, point, position) > 0)
      best = bearing;
  }
  return best;
}

Bearing homing_bearing(const Homing *homing, const Ground *ground, Vec point) {
  int index = grid_index(&homing->mesh.grid, point);
  const MeshNode *place = &homing->mesh.nodes[index];
  const HomingNode *node = &homing->nodes[index];
  Vec position = {place->x, place->y};
  if (place->crowded && (!node->settled || place->tight & node->parents ||
                         ground_clearance(ground, point, position) <= 0))
    return bearing_in_crowd(homing, ground, point, index);
  Bearing bearing = node_bearing(homing, index);
  bearing.distance +=
      node->weight * (float)vec_dot(vec_sub(position, point), (Vec){bearing.x, bearing.y});
  return bearing;
}
