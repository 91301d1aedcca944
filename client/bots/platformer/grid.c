/* `grid`: a planner in two layers, after Yusuke Shinyama's planpathplat. The graph (graph.h) says
 * which edge comes next on the way to the exit, the nearest coin, or the place where the target
 * will land. The controller (controller.h) takes it. An edge that the controller cannot take is
 * struck from the graph.
 *
 * Unlike Shinyama's, it finds the cheapest way, its boxes may skim over a hazard, and a jump may
 * have a run-up or take a coin with the head alone. Like his, it never sprints, jumps twice, cuts a
 * jump short or turns in the air. */
#include "client/bots/platformer/bots.h"
#include "client/bots/platformer/controller.h"
#include "client/bots/platformer/executor.h"
#include "client/runtime/draw.h"

enum {
  SEARCH_LIMIT = 4,     /* of the graph, for one reply */
  PLAN_FRAMES = 60,     /* how far beyond the lead the controller runs ahead */
  CHASE_FRAMES = 6,     /* the same in a chase, where the goal will have moved by then */
  LANDING_FRAMES = 100, /* the longest flight that is waited for or foreseen */
  FIRST_PAUSE = 3,
  SAFE_STOP = 80,
  OVERRUN_LIMIT = 600,
  DRAWN_EDGE_LIMIT = 200,
};

typedef struct Grid {
  Executor executor;
  PlanGraph graph;
  unsigned graph_version;
  bool searched; /* the graph leads to `goal` */
  Spot goal;     /* its x is -1 for the exit */
  Route route;
  int pause, resume_frame;
} Grid;

/* A target in the air is replaced by the place where it will land. */
static Spot landing_place(const Level *level, int frame) {
  Spot spot = target_at(level, frame);
  for (int ahead = 0; ahead < LANDING_FRAMES && !platformer_on_floor(level, spot.x, spot.y) &&
                      !(contacts_at(level, spot.x, spot.y) & CONTACT_LADDER);
       ahead++)
    spot = target_at(level, frame + ahead);
  return (Spot){(spot.x + TILE / 2) & -TILE, spot.y & -TILE};
}

/* Coins are taken nearest first; one that has been chosen stays the goal until it is taken. */
static Spot choose_goal(const Grid *grid, const Attempt *at) {
  const Level *level = &grid->executor.belief.level;
  if (level->goal == GOAL_CATCH)
    return landing_place(level, at->frame);
  Spot goal = {-1, 0};
  int nearest = INT32_MAX;
  for (int coin = 0; level->goal == GOAL_COLLECT && coin < level->coin_count; coin++) {
    Spot spot = level->coins[coin];
    int distance = abs(x_offset(level, at->body.x, spot.x)) + 2 * abs(spot.y - at->body.y);
    if (at->purse.taken[coin])
      continue;
    if (grid->searched && same_spot(spot, grid->goal))
      return spot;
    if (distance < nearest) {
      nearest = distance;
      goal = spot;
    }
  }
  return goal;
}

/* The body may stand between two places, or beside a platform's middle: the nearest place that has
 * a way on counts. */
static Edge next_edge(Grid *grid, const Body *body) {
  Spot nearest = nearest_place(body);
  int side = body->x > nearest.x * TILE ? 1 : -1;
  const int columns[] = {nearest.x, nearest.x + side, nearest.x - side};
  Edge edge = {0};
  for (size_t i = 0; i < COUNT_OF(columns) && edge.kind == EDGE_NONE; i++) {
    edge = platformer_graph_edge(&grid->graph, (Spot){columns[i], nearest.y});
    if (!edge.cost)
      edge.kind = EDGE_WALK; /* to the middle of the goal */
  }
  return edge;
}

static void draw_edges(Grid *grid, const Body *from, Link *link) {
  static const char *const colours[] = {[EDGE_WALK] = "ffffff",
                                        [EDGE_CLIMB] = "f0c96b",
                                        [EDGE_FALL] = "ff9d5c",
                                        [EDGE_JUMP] = "ff6ad5",
                                        [EDGE_RIDE] = "8be9fd"};
  Edge edge = next_edge(grid, from);
  for (int count = 0; edge.kind != EDGE_NONE && count < DRAWN_EDGE_LIMIT; count++) {
    int top = most_of(edge.from.y, edge.to.y) + (edge.kind == EDGE_JUMP);
    Vec points[] = {{edge.from.x, edge.from.y}, {edge.apex_column, top}, {edge.to.x, edge.to.y}};
    if (edge.kind != EDGE_JUMP && edge.kind != EDGE_FALL)
      points[1] = points[0];
    for (size_t i = 0; i < COUNT_OF(points); i++)
      points[i] = vec_scale(vec_add(points[i], (Vec){.5, .5}), TILE);
    draw_line(link, colours[edge.kind], points, COUNT_OF(points));
    edge = platformer_graph_edge(&grid->graph, edge.to);
  }
}

/* The graph is kept while the goal stays. False if this reply has had its share of searches. */
static bool aim_graph(Grid *grid, const Attempt *at, int *searches) {
  Spot goal = choose_goal(grid, at);
  if (grid->searched && same_spot(goal, grid->goal))
    return true;
  if ((*searches)++ == SEARCH_LIMIT)
    return false;
  platformer_graph_aim(&grid->graph, goal.x < 0 ? NULL : &goal);
  grid->goal = goal;
  return grid->searched = true;
}

/* Adds edges to the route until frame `until`, and on to a place where it is safe to stop. */
static void extend_route(Grid *grid, Attempt at, int until) {
  const Level *level = &grid->executor.belief.level;
  int safe_count = platformer_can_wait(level, at, SAFE_STOP) ? 0 : -1;
  int searches = 0;
  while (!at.won && (at.frame < until || safe_count < grid->route.count) &&
         at.frame < until + OVERRUN_LIMIT && aim_graph(grid, &at, &searches)) {
    Edge edge = next_edge(grid, &at.body);
    if (edge.kind == EDGE_NONE)
      break;
    /* At the goal's own place there is nothing to strike out: the target has moved on. */
    if (!platformer_take_edge(level, edge, &at, &grid->route)) {
      if (!edge.cost)
        break;
      platformer_graph_forbid(&grid->graph, edge);
      grid->searched = false;
    } else if (at.won || platformer_can_wait(level, at, SAFE_STOP)) {
      safe_count = grid->route.count;
    }
  }
  if (safe_count >= 0)
    grid->route.count = safe_count;
}

/* An edge that has been started is finished, so a new plan starts where the old one ends, unless
 * that no longer goes as planned. */
static Attempt starting_point(const Executor *executor) {
  const Level *level = &executor->belief.level;
  Attempt at = platformer_executor_outlook(executor, 0);
  Attempt end = at;
  if (platformer_follow(level, &end, &executor->schedule, route_end(&executor->schedule)))
    at = end;
  end = at;
  for (int frame = 0; frame < LANDING_FRAMES && end.body.stance == STANCE_AIR; frame++)
    if (!platformer_play_frame(level, &end, route_keys(&executor->schedule, end.frame)))
      return at;
  return end;
}

/* With no way left, edges that failed at another time or speed get another chance later. The
 * pauses grow, so that a level that is beyond this bot costs little. */
static void pause_planning(Grid *grid, const Body *body) {
  const Level *level = &grid->executor.belief.level;
  bool no_way = grid->searched;
  bool rides = body->stance == STANCE_GROUND && !platformer_on_floor(level, body->x, body->y);
  if (rides || level->goal == GOAL_CATCH)
    grid->pause = FIRST_PAUSE;
  else
    grid->pause = no_way ? 2 * grid->pause + FIRST_PAUSE : grid->pause + 1;
  grid->resume_frame = grid->executor.belief.now.frame + grid->pause;
  if (no_way && grid->graph.failed.count) {
    hash_map_clear(&grid->graph.failed);
    grid->searched = false;
  }
}

static void plan(Grid *grid, Link *link) {
  Executor *executor = &grid->executor;
  const Belief *belief = &executor->belief;
  const Level *level = &belief->level;
  int soon = belief->now.frame + 2 * executor->lead + 2;
  Attempt at = starting_point(executor);
  if (at.frame > soon)
    return;
  if (grid->graph_version != belief->physics_version) {
    platformer_graph_free(&grid->graph);
    platformer_graph_init(&grid->graph, level);
    grid->graph_version = belief->physics_version;
    grid->searched = false;
  }
  Body from = at.body;
  route_restart(&grid->route, at.frame);
  extend_route(grid, at,
               soon + executor->lead + (level->goal == GOAL_CATCH ? CHASE_FRAMES : PLAN_FRAMES));
  if (!grid->route.count) {
    pause_planning(grid, &from);
    return;
  }
  platformer_executor_send(executor, executor->run, &grid->route, link);
  if (link->drawing)
    draw_edges(grid, &from, link);
}

static void *create(void) {
  return NEW(Grid, 1);
}

static bool receive(void *bot, Span message, Link *link, Error *error) {
  Grid *grid = bot;
  ExecutorState state;
  if (!platformer_executor_receive(&grid->executor, message, link, &state, error))
    return false;
  if (!grid->executor.belief.running)
    grid->pause = grid->resume_frame = 0;
  if (state == EXECUTOR_NEEDS_ROUTE && grid->executor.belief.now.frame >= grid->resume_frame)
    plan(grid, link);
  return true;
}

static void destroy(void *bot) {
  Grid *grid = bot;
  platformer_graph_free(&grid->graph);
  platformer_executor_free(&grid->executor);
  free(grid->route.keys);
  free(grid);
}

const Strategy platformer_grid = {"grid", "a plan graph over tiles, and a controller for each edge",
                                  create, receive, destroy};
