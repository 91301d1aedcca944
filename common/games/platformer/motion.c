#include "common/games/platformer/motion.h"

static bool overlaps_across(const Level *level, int x, int low, int width) {
  int offset = low - x;
  if (offset < level->body_width && offset + width > 0)
    return true;
  offset += offset < 0 ? level->columns * TILE : -level->columns * TILE;
  return level->wraps && offset < level->body_width && offset + width > 0;
}

bool platformer_touches(const Level *level, const Body *body, Spot low, int width, int height) {
  return low.y < body->y + level->body_height && low.y + height > body->y &&
         overlaps_across(level, body->x, low.x, width);
}

static bool floor_below(const Level *level, int x, int y, unsigned bearing) {
  return y % TILE == 0 && contacts_at(level, x, y - 1) & bearing;
}

bool platformer_on_floor(const Level *level, int x, int y) {
  return floor_below(level, x, y, CONTACT_BLOCK | CONTACT_LEDGE);
}

/* Walks over the parts that the index holds for a position. */
typedef struct NearParts {
  const Level *level;
  int column, row, word;
  uint64_t bits;
} NearParts;

static NearParts parts_near(const Level *level, int x, int y) {
  return (NearParts){level, x >> TILE_SHIFT, y >> TILE_SHIFT, 0, 0};
}

static inline const MovingPart *next_part(NearParts *near, bool deadly) {
  const Level *level = near->level;
  for (;;) {
    while (!near->bits) {
      if (near->word * 64 >= level->part_count)
        return NULL;
      near->bits = level->parts_by_column[near->column].words[near->word] &
                   level->parts_by_row[near->row].words[near->word];
      near->word++;
    }
    const MovingPart *part = &level->parts[(near->word - 1) * 64 + __builtin_ctzll(near->bits)];
    near->bits &= near->bits - 1;
    if (part->deadly == deadly)
      return part;
  }
}

/* Whether the body stands on a platform, and if so how far that moves in this frame. */
static bool carried(const Level *level, const Body *body, int frame, Spot *carry) {
  NearParts near = parts_near(level, body->x, body->y);
  for (const MovingPart *part; (part = next_part(&near, false));) {
    Spot now = part_at(part, frame);
    if (now.y == body->y && overlaps_across(level, body->x, now.x, part->width)) {
      Spot next = part_at(part, frame + 1);
      *carry = (Spot){next.x - now.x, next.y - now.y};
      return true;
    }
  }
  return false;
}

/* Raises `*y`, where the feet are going, to the highest platform that they would pass. */
static bool caught_by_platform(const Level *level, const Body *body, int frame, int *y) {
  bool caught = false;
  NearParts near = parts_near(level, body->x, body->y);
  for (const MovingPart *part; (part = next_part(&near, false));) {
    Spot next = part_at(part, frame + 1);
    if (*y <= next.y && overlaps_across(level, body->x, next.x, part->width) &&
        body->y >= part_at(part, frame).y) {
      *y = next.y;
      caught = true;
    }
  }
  return caught;
}

bool platformer_platform_near(const Level *level, const Body *body) {
  NearParts near = parts_near(level, body->x, body->y);
  return next_part(&near, false);
}

static bool meets_enemy(const Level *level, const Body *body, int frame) {
  NearParts near = parts_near(level, body->x, body->y);
  for (const MovingPart *part; (part = next_part(&near, true));)
    if (platformer_touches(level, body, part_at(part, frame), ENEMY_SIZE, ENEMY_SIZE))
      return true;
  return false;
}

Body platformer_body_at(const Level *level, Spot spot) {
  Body body = {.x = spot.x, .y = spot.y};
  Spot carry;
  if (platformer_on_floor(level, spot.x, spot.y) || carried(level, &body, 0, &carry))
    body.stance = STANCE_GROUND;
  return body;
}

static int tile_start(int position) {
  return position & -TILE;
}

/* The moves go at most a tile at a time, so each enters one new line of tiles and skips none.
 * They give all the contacts on the way. */
static unsigned move_across(const Level *level, Body *body, int distance) {
  unsigned met = 0;
  while (distance) {
    int piece = within(distance, -TILE, TILE);
    int x = body->x + piece;
    distance -= piece;
    if (contacts_at(level, x, body->y) & CONTACT_BLOCK) {
      x = piece > 0 ? tile_start(x + level->body_width - 1) - level->body_width
                    : tile_start(x) + TILE;
      body->vx = 0;
      distance = 0;
    }
    met |= contacts_at(level, x, body->y);
    body->x = wrapped_x(level, x);
  }
  return met;
}

static unsigned move_upright(const Level *level, Body *body, int distance, unsigned bearing) {
  unsigned met = 0;
  while (distance && body->y >= 0) {
    int piece = within(distance, -TILE, TILE);
    int y = body->y + piece;
    distance -= piece;
    bool enters_lower_row = y < tile_start(body->y);
    if (contacts_at(level, body->x, y) & (enters_lower_row ? bearing : CONTACT_BLOCK)) {
      y = piece > 0 ? tile_start(y + level->body_height - 1) - level->body_height
                    : tile_start(body->y);
      body->vy = 0;
      distance = 0;
    }
    met |= contacts_at(level, body->x, y);
    body->y = y;
  }
  return met;
}

static bool takes_off(const Movement *movement, Body *body, Keys keys) {
  if (!(keys & KEY_JUMP)) {
    if (movement->variable_jump && body->vy > 0)
      body->vy = 0;
    return false;
  }
  if (body->stance != STANCE_GROUND) {
    if (body->stance == STANCE_LADDER || !movement->double_jump || body->air_jump_spent ||
        body->jump_held)
      return false;
    body->air_jump_spent = true;
  }
  body->vy = (int16_t)movement->jump;
  return true;
}

static unsigned climb(const Level *level, Body *body, Keys keys) {
  int rungs = !!(keys & KEY_UP) - !!(keys & KEY_DOWN);
  int goal = (body->y & -RUNG) + rungs * RUNG;
  unsigned met = move_upright(level, body, goal - body->y, CONTACT_BLOCK);
  body->vy = 0;
  bool holds = contacts_at(level, body->x, body->y) & CONTACT_LADDER;
  unsigned bearing = CONTACT_BLOCK | (holds && rungs ? 0 : CONTACT_LEDGE);
  body->stance = body->y >= 0 && floor_below(level, body->x, body->y, bearing) ? STANCE_GROUND
                 : holds                                                       ? STANCE_LADDER
                                                                               : STANCE_AIR;
  return met;
}

static unsigned fly(const Level *level, Body *body, Keys keys, int frame, int lift) {
  bool drops = keys & KEY_DOWN && body->vy <= 0;
  unsigned bearing = CONTACT_BLOCK | (drops ? 0 : CONTACT_LEDGE);
  int goal = body->y + body->vy + lift;
  bool caught = level->part_count && !drops && caught_by_platform(level, body, frame, &goal);
  unsigned met = move_upright(level, body, goal - body->y, bearing);
  if ((caught && body->y == goal) ||
      (body->vy <= 0 && body->y >= 0 && floor_below(level, body->x, body->y, bearing))) {
    body->stance = STANCE_GROUND;
    body->vy = 0;
  } else {
    body->stance = STANCE_AIR;
    body->vy = (int16_t)most_of(body->vy - level->movement.gravity, -level->movement.jump);
  }
  return met;
}

static bool holds_ladder(const Level *level, const Body *body, Keys keys) {
  if (body->stance != STANCE_LADDER && !(keys & (KEY_UP | KEY_DOWN)))
    return false;
  bool steps_down = body->stance == STANCE_GROUND && keys & KEY_DOWN;
  return contacts_at(level, body->x, body->y - steps_down) & CONTACT_LADDER;
}

__attribute__((flatten)) Fate platformer_step(const Level *level, Body *body, Keys keys,
                                              int frame) {
  const Movement *movement = &level->movement;
  if (keys & KEY_UP && keys & KEY_DOWN)
    keys ^= KEY_UP | KEY_DOWN;
  Spot carry = {0, 0};
  if (level->part_count && body->stance == STANCE_GROUND)
    carried(level, body, frame, &carry);
  body->vx = (int16_t)speed_after(movement, body->vx, keys);
  bool jumps = takes_off(movement, body, keys);
  unsigned met = move_across(level, body, body->vx + carry.x);
  if (!jumps && holds_ladder(level, body, keys))
    met |= climb(level, body, keys);
  else
    met |= fly(level, body, keys, frame, jumps ? 0 : least_of(carry.y, 0));

  bool airborne = body->stance == STANCE_AIR;
  body->air_jump_spent &= airborne;
  body->jump_held = movement->double_jump && airborne && !body->air_jump_spent && keys & KEY_JUMP;
  if (met & CONTACT_HAZARD)
    return FATE_HAZARD;
  if (body->y < 0)
    return FATE_PIT;
  return level->part_count && meets_enemy(level, body, frame + 1) ? FATE_ENEMY : FATE_ALIVE;
}

void platformer_collect(const Level *level, const Body *body, Purse *purse) {
  if (!(contacts_at(level, body->x, body->y) & CONTACT_COIN))
    return;
  for (int coin = 0; coin < level->coin_count; coin++) {
    if (!purse->taken[coin] && touches_coin(level, body, coin)) {
      purse->taken[coin] = true;
      purse->count++;
    }
  }
}

bool platformer_play_frame(const Level *level, Attempt *attempt, Keys keys) {
  attempt->fate = platformer_step(level, &attempt->body, keys, attempt->frame++);
  if (attempt->fate != FATE_ALIVE)
    return false;
  platformer_collect(level, &attempt->body, &attempt->purse);
  attempt->won = (level->goal != GOAL_COLLECT || attempt->purse.count == level->coin_count) &&
                 touches_goal(level, &attempt->body, attempt->frame);
  return !attempt_is_over(level, attempt);
}
