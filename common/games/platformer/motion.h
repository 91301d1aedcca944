/* One frame of a body's motion: the physics that the server runs and the bots predict with. */
#pragma once

#include "common/games/platformer/level.h"

enum {
  KEY_LEFT = 1,
  KEY_RIGHT = 2,
  KEY_UP = 4,
  KEY_DOWN = 8,
  KEY_JUMP = 16,
  KEY_SPRINT = 32,
};
typedef uint8_t Keys;

/* A climber holds on at multiples of this height, and climbs one of them a frame. */
enum { RUNG = TILE / 4 };

enum { STANCE_AIR, STANCE_GROUND, STANCE_LADDER };

typedef struct Body {
  int32_t x, y;
  int16_t vx, vy;
  uint8_t stance;
  bool air_jump_spent;
  bool jump_held; /* kept only while it matters: an air jump needs a fresh press */
} Body;

typedef enum Fate { FATE_ALIVE, FATE_PIT, FATE_HAZARD, FATE_ENEMY } Fate;

/* A body at rest, as a run starts. */
Body platformer_body_at(const Level *level, Spot spot);

/* Moves a living body from `frame` to the next one. */
Fate platformer_step(const Level *level, Body *body, Keys keys, int frame);

/* Whether tiles bear a body at this position. */
bool platformer_on_floor(const Level *level, int x, int y);

/* False only if no moving platform can touch the body in the next frame. */
bool platformer_platform_near(const Level *level, const Body *body);

bool platformer_touches(const Level *level, const Body *body, Spot low, int width, int height);

static inline bool touches_coin(const Level *level, const Body *body, int coin) {
  return contacts_at(level, body->x, body->y) & CONTACT_COIN &&
         platformer_touches(level, body, level->coins[coin], TILE, TILE);
}

/* Whether the run would end well here, once any coins that must be collected are. */
static inline bool touches_goal(const Level *level, const Body *body, int frame) {
  if (level->goal != GOAL_CATCH)
    return contacts_at(level, body->x, body->y) & CONTACT_EXIT;
  return platformer_touches(level, body, target_at(level, frame), level->body_width,
                            level->body_height);
}

static inline Keys key_towards(int offset) {
  return offset > 0 ? KEY_RIGHT : offset < 0 ? KEY_LEFT : 0;
}

static inline int key_direction(Keys keys) {
  return !!(keys & KEY_RIGHT) - !!(keys & KEY_LEFT);
}

/* The sideways speed after a frame of `keys`, if no wall is in the way. */
static inline int speed_after(const Movement *movement, int speed, Keys keys) {
  int wanted = key_direction(keys) * (keys & KEY_SPRINT ? top_speed(movement) : movement->speed);
  int change = movement->acceleration;
  return change ? within(wanted, speed - change, speed + change) : wanted;
}

/* All of a living body in one number, with x in the lowest 19 bits. */
static inline uint64_t body_code(const Body *body) {
  return (uint64_t)body->x | (uint64_t)body->y << 19 | (uint64_t)(body->vx + 1024) << 38 |
         (uint64_t)(body->vy + 1024) << 49 | (uint64_t)body->stance << 60 |
         (uint64_t)body->air_jump_spent << 62 | (uint64_t)body->jump_held << 63;
}

typedef struct Purse {
  bool taken[LEVEL_COIN_LIMIT];
  int count;
} Purse;

/* Takes the coins that the body touches. */
void platformer_collect(const Level *level, const Body *body, Purse *purse);

/* A run in progress. */
typedef struct Attempt {
  Body body;
  int frame;
  Purse purse;
  Fate fate;
  bool won;
} Attempt;

static inline bool attempt_is_over(const Level *level, const Attempt *attempt) {
  return attempt->won || attempt->fate != FATE_ALIVE || attempt->frame >= level->frame_limit;
}

/* Plays one frame by all the rules. False once the run is over. */
bool platformer_play_frame(const Level *level, Attempt *attempt, Keys keys);
