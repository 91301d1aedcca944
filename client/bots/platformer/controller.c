#include "client/bots/platformer/controller.h"

/* In frames. */
enum { EDGE_FRAME_LIMIT = 120, WAIT_LIMIT = 400, WAIT_STEP = 3, SAFE_FRAMES = 4 };

enum { NEARBY = 4 * TILE };

typedef enum Stage { STAGE_SET, STAGE_RUN_UP, STAGE_ASCEND, STAGE_LAND } Stage;

/* Distances from the start of the jump's tile. */
typedef struct RunUp {
  bool flying; /* the body does not stop first */
  int behind;  /* where it stops */
  int past;    /* where it takes off */
} RunUp;

typedef struct Controller {
  const Level *level;
  Edge edge;
  Stage stage;
  RunUp run_up;
  bool touched; /* the coin that the edge leads to */
} Controller;

/* How much narrower the body is than the tiles that it covers. */
static int spare_width(const Level *level) {
  return -level->body_width & (TILE - 1);
}

static int offset_to(const Level *level, const Body *body, int x) {
  return x_offset(level, body->x, wrapped_x(level, x));
}

static int braking_distance(const Movement *movement, int speed) {
  int change = movement->acceleration;
  return change ? speed * most_of(abs(speed) - change, 0) / (2 * change) : 0;
}

/* The key that would leave the body, once it has braked, nearest the middle of the tile at `x`. */
static Keys steer(const Level *level, const Body *body, int x) {
  static const Keys choices[] = {0, KEY_RIGHT, KEY_LEFT};
  int offset = offset_to(level, body, x + spare_width(level) / 2);
  Keys best = 0;
  int best_miss = INT32_MAX;
  for (size_t i = 0; i < COUNT_OF(choices); i++) {
    int speed = speed_after(&level->movement, body->vx, choices[i]);
    int miss = abs(offset - speed - braking_distance(&level->movement, speed));
    if (miss < best_miss) {
      best_miss = miss;
      best = choices[i];
    }
  }
  return best;
}

static bool is_over(const Level *level, const Body *body, int column) {
  return abs(offset_to(level, body, column * TILE + spare_width(level) / 2)) <=
         most_of(TILE / 4, level->movement.speed / 2);
}

static bool is_fixed_place(const Level *level, Spot place) {
  int x = wrapped_x(level, place.x * TILE), y = place.y * TILE;
  return platformer_on_floor(level, x, y) || contacts_at(level, x, y) & CONTACT_LADDER;
}

static Keys hold_height(const Body *body, int row) {
  return body->y < row * TILE ? KEY_UP : body->y > row * TILE ? KEY_DOWN : 0;
}

/* Steers for the landing place, through any ledges above it, and takes hold if it is a ladder. */
static Keys land(const Controller *controller, const Body *body) {
  const Level *level = controller->level;
  Spot to = controller->edge.to;
  Keys keys = steer(level, body, to.x * TILE);
  if (body->stance != STANCE_AIR)
    return keys | hold_height(body, to.y);
  if (is_over(level, body, to.x) && body->y + body->vy < (to.y + 1) * TILE &&
      contacts_at(level, body->x, body->y) & CONTACT_LADDER)
    return keys | KEY_UP;
  int next_y = body->y + body->vy;
  bool ledge_in_way = body->vy < 0 && next_y >= to.y * TILE &&
                      contacts_at(level, body->x, next_y) & CONTACT_LEDGE &&
                      !(contacts_at(level, body->x, body->y) & CONTACT_LADDER);
  return ledge_in_way ? keys | KEY_DOWN : keys;
}

/* True once it is time to take off. */
static bool get_set(Controller *controller, const Body *body, Keys *keys) {
  const Level *level = controller->level;
  const Edge *edge = &controller->edge;
  int direction = within(edge->to.x - edge->from.x, -1, 1);
  int start = edge->from.x * TILE;
  if (controller->stage == STAGE_SET && is_fixed_place(level, edge->from) &&
      !controller->run_up.flying) {
    *keys = steer(level, body, start - direction * controller->run_up.behind);
    if (*keys || body->vx)
      return false;
  }
  controller->stage = STAGE_RUN_UP;
  *keys = key_towards(direction);
  int past = controller->run_up.past;
  return !past || offset_to(level, body, start + direction * past) * direction <= 0;
}

static Keys jump(Controller *controller, const Body *body) {
  const Level *level = controller->level;
  const Edge *edge = &controller->edge;
  if (controller->stage < STAGE_ASCEND) {
    Keys keys = 0;
    if (!get_set(controller, body, &keys))
      return keys;
    controller->stage = STAGE_ASCEND;
  } else if (body->vy <= 0) {
    controller->stage = STAGE_LAND;
  }
  if (controller->stage == STAGE_LAND)
    return land(controller, body);
  bool clear = body->y >= edge->to.y * TILE && edge->to.y > edge->from.y;
  return KEY_JUMP | steer(level, body, (clear ? edge->to.x : edge->apex_column) * TILE);
}

static Keys control(Controller *controller, const Body *body) {
  const Edge *edge = &controller->edge;
  switch (edge->kind) {
  case EDGE_JUMP:
    return jump(controller, body);
  case EDGE_RIDE:
    return 0;
  case EDGE_FALL:
    return land(controller, body);
  case EDGE_CLIMB:
    return steer(controller->level, body, edge->to.x * TILE) | hold_height(body, edge->to.y);
  default: { /* walking, which on a ladder or rope means holding on */
    bool hangs = !platformer_on_floor(
        controller->level, wrapped_x(controller->level, edge->to.x * TILE), edge->to.y * TILE);
    return steer(controller->level, body, edge->to.x * TILE) |
           (hangs && body->stance != STANCE_LADDER ? KEY_UP : hold_height(body, edge->to.y));
  }
  }
}

static bool has_arrived(const Level *level, Edge edge, const Body *body) {
  if (edge.kind == EDGE_RIDE || !is_fixed_place(level, edge.to))
    return body->stance == STANCE_GROUND && nearest_place(body).y == edge.to.y &&
           !x_offset(level, nearest_place(body).x * TILE, wrapped_x(level, edge.to.x * TILE));
  return body->y == edge.to.y * TILE && is_over(level, body, edge.to.x) &&
         body->stance != STANCE_AIR;
}

bool platformer_can_wait(const Level *level, Attempt at, int frames) {
  return platformer_follow(level, &at, &(Route){0}, at.frame + frames) || at.fate == FATE_ALIVE;
}

static bool attempt_edge(Controller controller, Attempt *at, Route *route) {
  const Level *level = controller.level;
  const Edge *edge = &controller.edge;
  int limit = edge->kind == EDGE_RIDE ? WAIT_LIMIT : EDGE_FRAME_LIMIT;
  for (int frame = 0; frame < limit; frame++) {
    Keys keys = control(&controller, &at->body);
    platformer_route_add(route, keys, 1);
    int coins = at->purse.count;
    if (!platformer_play_frame(level, at, keys))
      return at->won;
    controller.touched |= edge->ends_in_flight && at->purse.count > coins;
    if (controller.touched ? at->body.stance != STANCE_AIR : has_arrived(level, *edge, &at->body))
      return platformer_can_wait(level, *at, SAFE_FRAMES);
    if (controller.stage == STAGE_LAND && at->body.stance == STANCE_GROUND &&
        at->body.y < edge->to.y * TILE)
      return false; /* it fell short */
    if (at->body.y < least_of(edge->from.y, edge->to.y) * TILE - TILE && !controller.touched)
      return false;
  }
  return false;
}

/* A jump is tried with each run-up, and rising along the graph's box or straight at its end. */
static bool attempt_each_way(const Level *level, Edge edge, Attempt *at, Route *route) {
  int brink = most_of(level->body_width - level->movement.speed, 1);
  const RunUp run_ups[] = {{false, 0, 0},    {true, 0, TILE / 4},  {true, 0, brink},
                           {false, TILE, 1}, {false, TILE, brink}, {false, 3 * TILE, brink}};
  const int apex_columns[] = {edge.apex_column, edge.to.x};
  size_t ways = edge.kind == EDGE_JUMP ? COUNT_OF(run_ups) * COUNT_OF(apex_columns) : 1;
  int count_before = route->count;
  for (size_t way = 0; way < ways; way++) {
    Attempt trying = *at;
    edge.apex_column = apex_columns[way % COUNT_OF(apex_columns)];
    Controller controller = {
        .level = level, .edge = edge, .run_up = run_ups[way / COUNT_OF(apex_columns)]};
    if (attempt_edge(controller, &trying, route)) {
      *at = trying;
      return true;
    }
    route->count = count_before;
  }
  return false;
}

/* How long a wait could change anything: a whole round of the slowest part nearby. */
static int useful_wait(const Level *level, Edge edge) {
  int wait = 0;
  for (const MovingPart *part = level->parts; part < level->parts + level->part_count; part++) {
    int reach = abs(edge.to.x - edge.from.x) * TILE + NEARBY + abs(part->to.x - part->from.x);
    if (abs(x_offset(level, edge.from.x * TILE, part->from.x)) <= reach + part->width &&
        least_of(part->from.y, part->to.y) <= most_of(edge.from.y, edge.to.y) * TILE + NEARBY &&
        most_of(part->from.y, part->to.y) >= least_of(edge.from.y, edge.to.y) * TILE - NEARBY)
      wait = most_of(wait, 2 * part->leg);
  }
  return edge.kind == EDGE_RIDE ? 0 : least_of(wait, WAIT_LIMIT);
}

bool platformer_take_edge(const Level *level, Edge edge, Attempt *at, Route *route) {
  int count_before = route->count;
  int last_frame = at->frame + useful_wait(level, edge);
  for (Attempt waiting = *at; waiting.frame <= last_frame;) {
    if (attempt_each_way(level, edge, &waiting, route)) {
      *at = waiting;
      return true;
    }
    if (!platformer_follow(level, &waiting, &(Route){0}, waiting.frame + WAIT_STEP))
      break;
    platformer_route_add(route, 0, WAIT_STEP);
  }
  route->count = count_before;
  return false;
}
