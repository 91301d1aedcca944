/* A level: tiles, the body's size, the movement constants and the moving parts. The server fills
 * one from a map, and a bot fills one from what it is told and what it has measured.
 *
 * Lengths are whole units, TILE to a tile, and times are frames. x points right and y up from the
 * level's bottom left corner, and a thing's position is its own bottom left corner. */
#pragma once

#include "common/base/error.h"

#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

enum {
  TILE_SHIFT = 8,
  TILE = 1 << TILE_SHIFT,
  FRAME_MS = 40,
  ENEMY_SIZE = 192,
};

enum {
  LEVEL_SIDE_LIMIT = 2000, /* tiles */
  LEVEL_AREA_LIMIT = 65536,
  LEVEL_COIN_LIMIT = 500,
  LEVEL_HUNT_LIMIT = 1000000, /* coins times tiles, where all must be collected */
  LEVEL_PART_LIMIT = 256,
  LEVEL_FRAME_LIMIT = 15000,
  BODY_SIZE_LEAST = 16,
  BODY_SIZE_LIMIT = 4 * TILE,
  BODY_SPEED_LIMIT = 1000, /* units a frame */
  PART_SPEED_LIMIT = TILE,
};

enum {
  TILE_EMPTY = '.',
  TILE_BLOCK = '#',
  TILE_LEDGE = '=', /* a one-way platform */
  TILE_LADDER = 'H',
  TILE_ROPE = '~',
  TILE_HAZARD = '^',
  TILE_COIN = 'o',
  TILE_EXIT = 'E',
};
#define TILE_SYMBOLS ".#=H~^oE"

/* What a body overlaps. */
enum {
  CONTACT_BLOCK = 1,
  CONTACT_LEDGE = 2, /* the feet are in a tile whose top can be stood on and dropped through */
  CONTACT_LADDER = 4,
  CONTACT_HAZARD = 8,
  CONTACT_EXIT = 16,
  CONTACT_COIN = 32,
};

typedef enum LevelGoal { GOAL_EXIT, GOAL_COLLECT, GOAL_CATCH } LevelGoal;
extern const char *const platformer_goal_names[];

typedef struct Spot {
  int32_t x, y;
} Spot;

typedef struct Movement {
  int speed;
  int sprint_speed; /* no more than `speed` where there is no sprinting */
  int acceleration; /* 0 for no inertia */
  int gravity;
  int jump; /* the impulse, and also the top speed of a fall */
  bool variable_jump, double_jump;
} Movement;

/* Goes from `from` to `to` in `leg` frames, and back, for ever. */
typedef struct MovingPart {
  bool deadly; /* an enemy; otherwise a platform, which is only a top edge */
  int width;
  Spot from, to;
  int leg; /* at least 1 */
} MovingPart;

typedef struct PartSet {
  uint64_t words[LEVEL_PART_LIMIT / 64];
} PartSet;

typedef struct Level {
  int columns, rows;
  char *tiles; /* top row first */
  bool wraps;
  LevelGoal goal;
  int frame_limit;
  int body_width, body_height;
  Movement movement;
  MovingPart parts[LEVEL_PART_LIMIT];
  int part_count;
  /* Where the target is in each frame; it is of the body's size, and stays at the last spot. */
  Spot *track;
  size_t track_length, track_capacity;

  /* Made by platformer_index_tiles(). */
  Spot coins[LEVEL_COIN_LIMIT];
  int coin_count;
  Spot exit_low, exit_high; /* the corners of a box round all exits */
  uint8_t *contacts;
  int contact_stride;
  /* Made by platformer_index_parts(): what a body there could meet within a frame. */
  PartSet *parts_by_column, *parts_by_row;
} Level;

/* Gives the level empty tiles. Fails past the limits of size. */
bool platformer_level_resize(Level *level, int64_t columns, int64_t rows, Error *error);
void platformer_level_free(Level *level);

/* Call after a change of the tiles, the body's size or the wrapping. Fails on too many coins. */
bool platformer_index_tiles(Level *level, Error *error);
/* Call after a change of the parts or the movement. */
void platformer_index_parts(Level *level);

/* `row` counts up from the bottom. Below the level is a pit; above and beside it are blocks. */
char platformer_tile(const Level *level, int column, int row);
/* Does nothing outside the level. */
void platformer_set_tile(Level *level, int column, int row, char symbol);

static inline int tile_index(const Level *level, int column, int row) {
  return (level->rows - 1 - row) * level->columns + column;
}

static inline int least_of(int a, int b) {
  return a < b ? a : b;
}

static inline int most_of(int a, int b) {
  return a > b ? a : b;
}

static inline int within(int value, int low, int high) {
  return least_of(most_of(value, low), high);
}

static inline bool same_spot(Spot a, Spot b) {
  return a.x == b.x && a.y == b.y;
}

static inline int top_speed(const Movement *movement) {
  return most_of(movement->speed, movement->sprint_speed);
}

/* How far a body rises that leaves at `speed`. */
static inline int rise_from(const Movement *movement, int speed) {
  return speed > 0 ? speed * (speed + movement->gravity) / (2 * movement->gravity) : 0;
}

/* Names the tiles that a body covers along one axis: the sum of the first and the last. */
static inline int contact_slot(int position, int size) {
  return ((position + TILE) >> TILE_SHIFT) + ((position + TILE + size - 1) >> TILE_SHIFT);
}

/* The position may be up to a tile outside the level. */
static inline unsigned contacts_at(const Level *level, int x, int y) {
  return level->contacts[contact_slot(y, level->body_height) * level->contact_stride +
                         contact_slot(x, level->body_width)];
}

/* `x` may be up to the level's width outside it. */
static inline int wrapped_x(const Level *level, int x) {
  int width = level->columns * TILE;
  return !level->wraps ? x : x < 0 ? x + width : x >= width ? x - width : x;
}

/* How far right `to` is of `from`, the short way round. */
static inline int x_offset(const Level *level, int from, int to) {
  int half = level->columns * TILE / 2;
  return wrapped_x(level, to - from + half) - half;
}

static inline Spot part_at(const MovingPart *part, int frame) {
  int phase = frame % (2 * part->leg);
  int64_t along = least_of(phase, 2 * part->leg - phase);
  return (Spot){part->from.x + (int32_t)((part->to.x - part->from.x) * along / part->leg),
                part->from.y + (int32_t)((part->to.y - part->from.y) * along / part->leg)};
}

/* The point of the box round all exits that is nearest to `from`. */
static inline Spot nearest_exit(const Level *level, Spot from) {
  return (Spot){within(from.x, level->exit_low.x, level->exit_high.x),
                within(from.y, level->exit_low.y, level->exit_high.y)};
}

static inline Spot target_at(const Level *level, int frame) {
  return level->track[least_of(frame, (int)level->track_length - 1)];
}
