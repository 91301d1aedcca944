#include "client/bots/platformer/graph.h"

#include <math.h>

enum { PLACE_OPEN = 1, PLACE_FLOOR = 2, PLACE_LADDER = 4, PLACE_DOCK = 8 };
enum { PLACE_FIXED = PLACE_FLOOR | PLACE_LADDER, PLACE_FOOTING = PLACE_FIXED | PLACE_DOCK };

/* In tiles. */
enum { ACROSS_LIMIT = 12, RISE_LIMIT = 12, DROP_LIMIT = 20, NO_WAY = 1 << 28 };

/* A body can take off from, and land on, the very edge of a tile. */
#define OVERHANG 1.7

/* -1 outside the level. */
static int place_index(const Level *level, Spot place) {
  int column =
      level->wraps ? (place.x % level->columns + level->columns) % level->columns : place.x;
  bool inside = column >= 0 && column < level->columns && place.y >= 0 && place.y < level->rows;
  return inside ? place.y * level->columns + column : -1;
}

static bool place_is(const PlanGraph *graph, int column, int row, unsigned any) {
  int index = place_index(graph->level, (Spot){column, row});
  return index >= 0 && graph->places[index] & any;
}

/* A platform's path has a dock at each tile: the place of a body that stands in its middle. */
static int last_dock(const MovingPart *part) {
  return part->deadly
             ? -1
             : most_of(abs(part->to.x - part->from.x), abs(part->to.y - part->from.y)) / TILE;
}

static Spot dock(const MovingPart *part, int number) {
  Spot spot = part_at(part, part->leg * number / most_of(last_dock(part), 1));
  return (Spot){(spot.x + part->width / 2 - 1) / TILE, (spot.y + TILE / 2) / TILE};
}

void platformer_graph_init(PlanGraph *graph, const Level *level) {
  size_t count = (size_t)level->columns * level->rows;
  *graph = (PlanGraph){.level = level, .places = NEW(uint8_t, count), .edges = NEW(Edge, count)};
  for (size_t i = 0; i < count; i++) {
    int x = (int)i % level->columns * TILE, y = (int)i / level->columns * TILE;
    unsigned contacts = contacts_at(level, x, y);
    if (!(contacts & (CONTACT_BLOCK | CONTACT_HAZARD)))
      graph->places[i] = PLACE_OPEN | (platformer_on_floor(level, x, y) ? PLACE_FLOOR : 0) |
                         (contacts & CONTACT_LADDER ? PLACE_LADDER : 0);
  }
  for (const MovingPart *part = level->parts; part < level->parts + level->part_count; part++) {
    for (int number = 0; number <= last_dock(part); number++) {
      Spot place = dock(part, number);
      if (place_is(graph, place.x, place.y, PLACE_OPEN))
        graph->places[place_index(level, place)] |= PLACE_DOCK;
    }
  }
}

void platformer_graph_free(PlanGraph *graph) {
  free(graph->places);
  free(graph->edges);
  free(graph->failed.entries);
  free(graph->open.entries);
  *graph = (PlanGraph){0};
}

static uint64_t edge_key(const PlanGraph *graph, Edge edge) {
  return (uint64_t)place_index(graph->level, edge.from) << 32 |
         (uint64_t)place_index(graph->level, edge.to) << 8 | edge.kind;
}

void platformer_graph_forbid(PlanGraph *graph, Edge edge) {
  *hash_map_at(&graph->failed, edge_key(graph, edge)) = 1;
}

static Edge edge_so_far(const PlanGraph *graph, Spot place) {
  int index = place_index(graph->level, place);
  return index < 0 ? (Edge){.cost = NO_WAY} : graph->edges[index];
}

static bool improves(const PlanGraph *graph, Edge edge) {
  return edge.cost < edge_so_far(graph, edge.from).cost &&
         !hash_map_has(&graph->failed, edge_key(graph, edge));
}

static void add_edge(PlanGraph *graph, Edge edge) {
  if (!place_is(graph, edge.from.x, edge.from.y, PLACE_FOOTING) || !improves(graph, edge))
    return;
  int index = place_index(graph->level, edge.from);
  int turns = index % graph->level->columns - edge.from.x;
  edge.from.x += turns;
  edge.to.x += turns;
  edge.apex_column += turns;
  edge.ends_in_flight = !place_is(graph, edge.to.x, edge.to.y, PLACE_FOOTING);
  graph->edges[index] = edge;
  heap_push(&graph->open, edge.cost, (uint32_t)index);
}

/* The box has `foot` at one bottom corner. The body leaves the rest of the bottom row at once, so
 * with `skims` that may hold something, such as a hazard to be jumped over. */
static bool box_is_clear(const PlanGraph *graph, Spot foot, int column, int top, bool skims) {
  for (int x = least_of(foot.x, column); x <= most_of(foot.x, column); x++)
    for (int y = foot.y + (skims && x != foot.x && top > foot.y); y <= top; y++)
      if (!place_is(graph, x, y, PLACE_OPEN))
        return false;
  return true;
}

/* How many tiles the body goes sideways while it rises or falls `height` units, from or to rest. */
static double drift(const Movement *movement, int height) {
  return sqrt(2.0 * most_of(height, 0) / movement->gravity) * movement->speed / TILE;
}

/* A goal in the air need only be touched, so a jump may fall short of its place by this much. */
static int shortfall(const PlanGraph *graph, Spot to) {
  return place_is(graph, to.x, to.y, PLACE_FOOTING) ? 0 : (graph->level->body_height - 1) % TILE;
}

/* Two boxes stand in for the arc: one from the start up to the apex, one from there down. */
static void add_jump(PlanGraph *graph, Edge edge) {
  const Movement *movement = &graph->level->movement;
  int height = rise_from(movement, movement->jump);
  int across = abs(edge.to.x - edge.from.x), direction = edge.to.x > edge.from.x ? 1 : -1;
  int highest =
      most_of(edge.from.y + height / TILE,
              least_of(edge.to.y, edge.from.y + (height + shortfall(graph, edge.to)) / TILE));
  for (int top = most_of(edge.from.y + 1, edge.to.y); top <= highest; top++) {
    /* Under a ceiling the jump is cut short; otherwise it has its full height. */
    bool full = (top + 1 - edge.from.y) * TILE > height;
    int apex = full ? edge.from.y * TILE + height : top * TILE;
    double rising = drift(movement, height) - drift(movement, edge.from.y * TILE + height - apex);
    double falling = drift(movement, apex - edge.to.y * TILE);
    for (int out = 0; out <= across && out <= rising + 1; out++) {
      edge.apex_column = edge.from.x + direction * out;
      if (!box_is_clear(graph, edge.from, edge.apex_column, top, true))
        break;
      if (across <= fmin(out, rising) + falling + OVERHANG &&
          box_is_clear(graph, edge.to, edge.apex_column, top, true)) {
        add_edge(graph, edge);
        return;
      }
    }
  }
}

/* A step off the edge, or straight down through a ledge, then one falling box. */
static void add_fall(PlanGraph *graph, Edge edge) {
  int across = abs(edge.to.x - edge.from.x);
  edge.apex_column = edge.from.x + within(edge.to.x - edge.from.x, -1, 1);
  if (across <= 1 + drift(&graph->level->movement, (edge.from.y - edge.to.y) * TILE) &&
      box_is_clear(graph, edge.to, edge.apex_column, edge.from.y, false))
    add_edge(graph, edge);
}

static void add_flights(PlanGraph *graph, Spot to, int cost) {
  const Movement *movement = &graph->level->movement;
  int rise =
      least_of((rise_from(movement, movement->jump) + shortfall(graph, to)) / TILE, RISE_LIMIT);
  int across =
      graph->level->wraps ? least_of(graph->level->columns / 2 - 1, ACROSS_LIMIT) : ACROSS_LIMIT;
  for (int row = most_of(to.y - rise, 0); row <= to.y + DROP_LIMIT && row < graph->level->rows;
       row++) {
    for (int column = to.x - across; column <= to.x + across; column++) {
      if (!place_is(graph, column, row, PLACE_FOOTING))
        continue;
      int length = abs(column - to.x) + abs(row - to.y);
      Edge fall = {EDGE_FALL, {column, row}, to, 0, cost + length + 1, false};
      Edge jump = {EDGE_JUMP, {column, row}, to, 0, cost + length + 2, false};
      if (row > to.y && improves(graph, fall))
        add_fall(graph, fall);
      if (place_is(graph, column, row, PLACE_FLOOR | PLACE_DOCK) && improves(graph, jump))
        add_jump(graph, jump);
    }
  }
}

/* The graph knows only where a platform is boarded and left; the timing is the controller's. */
static void add_rides(PlanGraph *graph, Spot to, int cost) {
  const Level *level = graph->level;
  for (const MovingPart *part = level->parts; part < level->parts + level->part_count; part++) {
    for (int number = 0; number < last_dock(part); number++) {
      Spot ends[] = {dock(part, number), dock(part, number + 1)};
      for (int end = 0; end < 2; end++)
        if (same_spot(ends[end], to))
          add_edge(graph, (Edge){EDGE_RIDE, ends[!end], to, to.x, cost + 1, false});
    }
  }
}

static void add_edges_to(PlanGraph *graph, Spot to, int cost) {
  for (int side = -1; side <= 1; side += 2) {
    if (place_is(graph, to.x, to.y, PLACE_FIXED) || place_is(graph, to.x + side, to.y, PLACE_FIXED))
      add_edge(graph, (Edge){EDGE_WALK, {to.x + side, to.y}, to, to.x, cost + 1, false});
    if (place_is(graph, to.x, least_of(to.y, to.y + side), PLACE_LADDER))
      add_edge(graph, (Edge){EDGE_CLIMB, {to.x, to.y + side}, to, to.x, cost + 1, false});
  }
  add_flights(graph, to, cost);
  if (place_is(graph, to.x, to.y, PLACE_DOCK))
    add_rides(graph, to, cost);
}

void platformer_graph_aim(PlanGraph *graph, const Spot *spot) {
  const Level *level = graph->level;
  graph->open.count = 0;
  for (int index = 0; index < level->columns * level->rows; index++) {
    Spot place = {index % level->columns, index / level->columns};
    Body body = {.x = place.x * TILE, .y = place.y * TILE};
    bool is_goal = graph->places[index] & PLACE_OPEN &&
                   (spot ? platformer_touches(level, &body, *spot, TILE, TILE)
                         : contacts_at(level, body.x, body.y) & CONTACT_EXIT);
    graph->edges[index] = (Edge){EDGE_NONE, place, place, place.x, is_goal ? 0 : NO_WAY, false};
    if (is_goal)
      heap_push(&graph->open, 0, (uint32_t)index);
  }
}

Edge platformer_graph_edge(PlanGraph *graph, Spot place) {
  while (place_is(graph, place.x, place.y, PLACE_FOOTING) && graph->open.count &&
         graph->open.entries[0].key < edge_so_far(graph, place).cost) {
    HeapEntry entry = heap_pop(&graph->open);
    const Edge *edge = &graph->edges[entry.index];
    if (edge->cost == (int)entry.key)
      add_edges_to(graph, edge->from, edge->cost);
  }
  return edge_so_far(graph, place);
}
