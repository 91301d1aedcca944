/* What moves: coins, platforms, enemies, the target and the player. */
#include "common/base/alloc.h"
#include "server/games/platformer/protocol.h"
#include "server/games/platformer/scene.h"

typedef struct Suit {
  Style cloth, trim, visor;
} Suit;

static const Suit player_suit = {{.fill = "#f7f9fc"}, {.fill = "#35b6ff"}, {.fill = "#14304f"}};
static const Suit target_suit = {{.fill = "#ffd84d"}, {.fill = "#e0761b"}, {.fill = "#4a2408"}};
static const Style gold = {.fill = "#ffd84d"};
static const Style gold_core = {.fill = "#e59a1c"};
static const Style deck = {.fill = "#8be9fd"};
static const Style hull = {.fill = "#33688a"};
static const Style martian = {.fill = "#7ddc4f"};
static const Style eye = {.fill = "#ffffff"};
static const Style pupil = {.fill = "#1b1030"};

/* An enemy's square, from its middle. */
PLATFORMER_FIGURE(martian_shape, {-.5, -.5}, {-.33, -.3}, {-.17, -.5}, {0, -.3}, {.17, -.5},
                  {.33, -.3}, {.5, -.5}, {.5, .05}, {.42, .27}, {.5, .58}, {.26, .42}, {0, .48},
                  {-.26, .42}, {-.5, .58}, {-.42, .27}, {-.5, .05});

enum { CAMERA_REACH = 8 * TILE, STRIDE_LENGTH = 2 * TILE };

/* A body's box, in which places are given as fractions, mirrored to the way that it faces. */
typedef struct Pose {
  Vec low, size;
  int facing;
} Pose;

static void draw_limb(Scene *scene, const Style *style, Pose pose, Vec centre, Vec half) {
  Vec place = {pose.low.x + pose.size.x * (.5 + pose.facing * centre.x),
               pose.low.y + pose.size.y * centre.y};
  scene_ellipse(scene, style, place, (Vec){half.x * pose.size.x, half.y * pose.size.y}, 0);
}

/* `stride` goes from -1 to 1. */
static void draw_astronaut(Scene *scene, const Suit *suit, Pose pose, double stride) {
  draw_limb(scene, &suit->trim, pose, (Vec){-.34, .42}, (Vec){.18, .19});
  draw_limb(scene, &suit->trim, pose, (Vec){-.28 * stride, .12}, (Vec){.17, .12});
  draw_limb(scene, &suit->cloth, pose, (Vec){0, .38}, (Vec){.32, .24});
  draw_limb(scene, &suit->cloth, pose, (Vec){.28 * stride, .12}, (Vec){.17, .12});
  draw_limb(scene, &suit->cloth, pose, (Vec){.03, .73}, (Vec){.4, .27});
  draw_limb(scene, &suit->visor, pose, (Vec){.14, .73}, (Vec){.25, .15});
  draw_limb(scene, &suit->trim, pose, (Vec){.22, .78}, (Vec){.08, .04});
}

static double stride_at(int distance) {
  return trig_sin(2 * M_PI * distance / STRIDE_LENGTH);
}

static Pose pose_at(const Level *level, Spot spot, int facing) {
  return (Pose){{spot.x, spot.y}, {level->body_width, level->body_height}, facing};
}

static void draw_part(Scene *scene, const MovingPart *part, int frame) {
  Spot spot = part_at(part, frame);
  double left = spot.x, right = spot.x + part->width, y = spot.y;
  if (!part->deadly) {
    scene_box(scene, &hull, (Vec){left + TILE * .2, y - TILE * .36}, (Vec){right - TILE * .2, y});
    scene_box(scene, &deck, (Vec){left, y - TILE * .16}, (Vec){right, y});
    return;
  }
  Vec centre = {(left + right) / 2, y + ENEMY_SIZE / 2.0};
  double glance = within(part_at(part, frame + 1).x - spot.x, -1, 1) * ENEMY_SIZE * .1;
  scene_figure(scene, &martian, &martian_shape, centre, 0, ENEMY_SIZE);
  scene_circle(scene, &eye, vec_add(centre, (Vec){glance, ENEMY_SIZE * .1}), ENEMY_SIZE * .23);
  scene_circle(scene, &pupil, vec_add(centre, (Vec){2 * glance, ENEMY_SIZE * .1}),
               ENEMY_SIZE * .11);
}

/* A coin that is taken shrinks to nothing, so that the list of shapes stays the same. */
static void draw_coins(Scene *scene, const Level *level, const Purse *purse) {
  for (int coin = 0; coin < level->coin_count; coin++) {
    Vec centre = {level->coins[coin].x + TILE / 2.0, level->coins[coin].y + TILE / 2.0};
    double radius = purse->taken[coin] ? 0 : TILE * .3;
    scene_circle(scene, &gold, centre, radius);
    scene_circle(scene, &gold_core, centre, radius * .55);
  }
}

static void draw_target(Scene *scene, const Level *level, int frame) {
  Spot spot = target_at(level, frame);
  int facing = x_offset(level, spot.x, target_at(level, frame + 1).x) < 0 ? -1 : 1;
  draw_astronaut(scene, &target_suit, pose_at(level, spot, facing), stride_at(spot.x));
}

/* The coins that are left where all are needed; otherwise the straight way to the goal. */
static void draw_way_to_go(Scene *scene, const Level *level, const Attempt *attempt) {
  if (level->goal == GOAL_COLLECT) {
    scene_gauge(scene, SCENE_TO_GO, "coins", level->coin_count - attempt->purse.count, 0,
                level->coin_count);
    return;
  }
  const Body *body = &attempt->body;
  Spot goal = level->goal == GOAL_CATCH ? target_at(level, attempt->frame)
                                        : nearest_exit(level, (Spot){body->x, body->y});
  Vec way = {x_offset(level, body->x, goal.x), goal.y - body->y};
  scene_gauge(scene, SCENE_TO_GO, "tiles", vec_length(way) / TILE, 0,
              most_of(level->columns, level->rows));
}

void platformer_draw_frame(const void *context, Scene *scene) {
  const PlatformerPlay *play = context;
  const Level *level = &play->map->level;
  const Attempt *attempt = &play->world.attempt;
  const Body *body = &attempt->body;
  draw_coins(scene, level, &attempt->purse);
  for (int i = 0; i < level->part_count; i++)
    draw_part(scene, &level->parts[i], attempt->frame);
  if (level->goal == GOAL_CATCH)
    draw_target(scene, level, attempt->frame);

  scene_layer(scene, SCENE_PLAYER);
  double stride = body->stance == STANCE_LADDER ? stride_at(body->y)
                  : body->stance == STANCE_AIR  ? 1
                  : body->vx                    ? stride_at(body->x)
                                                : .6;
  Pose pose = pose_at(level, (Spot){body->x, body->y}, play->world.facing);
  draw_astronaut(scene, &player_suit, pose, stride);
  scene_focus(scene, vec_along(pose.low, pose.size, .5), CAMERA_REACH, 90);
  scene_gauge(scene, "speed", "units/frame", abs(body->vx), 0, top_speed(&level->movement));
  scene_gauge(scene, "height", "tiles", (double)body->y / TILE, 0, level->rows);
  draw_way_to_go(scene, level, attempt);
  if (level->coin_count && level->goal != GOAL_COLLECT)
    scene_gauge(scene, "coins", "", attempt->purse.count, 0, level->coin_count);
}
