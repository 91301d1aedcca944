#include "server/games/platformer/target.h"

#include "common/base/alloc.h"
#include "common/base/random.h"
#include "common/games/platformer/motion.h"

enum { DASH_TRIES = 6, DASH_FRAME_LIMIT = 160, REST_ODDS = 7, REST_FRAMES = 20 };

typedef struct Dash {
  Spot spots[DASH_FRAME_LIMIT];
  int count;
} Dash;

/* Runs one way for a while, hopping over what is in the way. False unless it ends on its feet. */
static bool try_dash(const Level *level, Body *body, Keys way, Random *random, Dash *dash) {
  int frames = random_between(random, 12, 45);
  int jump_frame = random_between(random, 0, frames);
  Keys climb = random_between(random, 0, 2) ? KEY_UP : 0;
  for (dash->count = 0; dash->count < DASH_FRAME_LIMIT;) {
    bool blocked = dash->count && !body->vx;
    Keys keys =
        way | (dash->count == jump_frame || (blocked && dash->count < frames) ? KEY_JUMP : 0);
    if (climb && contacts_at(level, body->x, body->y) & CONTACT_LADDER)
      keys = climb;
    if (platformer_step(level, body, keys, 0) != FATE_ALIVE)
      return false;
    dash->spots[dash->count++] = (Spot){body->x, body->y};
    if (dash->count >= frames && body->stance != STANCE_AIR)
      return true;
  }
  return false;
}

static void next_dash(const Level *level, Body *body, Keys *way, Random *random, Dash *dash) {
  bool rests = !random_between(random, 0, REST_ODDS);
  for (int tries = 0; !rests && tries < DASH_TRIES; tries++) {
    if (tries || !body->vx || !random_between(random, 0, 3))
      *way ^= KEY_LEFT | KEY_RIGHT;
    Body moved = *body;
    if (try_dash(level, &moved, *way, random, dash)) {
      *body = moved;
      return;
    }
  }
  for (dash->count = 0; dash->count < REST_FRAMES; dash->count++)
    dash->spots[dash->count] = (Spot){body->x, body->y};
}

void platformer_lay_track(Level *level, Spot start, int speed, uint64_t seed) {
  const Movement players = level->movement;
  level->movement = (Movement){.speed = speed, .gravity = players.gravity, .jump = players.jump};
  level->track = NEW(Spot, (size_t)level->frame_limit + DASH_FRAME_LIMIT + 1);
  level->track[level->track_length++] = start;
  Random random = random_seeded(seed, 0);
  Body body = platformer_body_at(level, start);
  Keys way = KEY_LEFT;
  while (level->track_length <= (size_t)level->frame_limit) {
    Dash dash;
    next_dash(level, &body, &way, &random, &dash);
    for (int i = 0; i < dash.count; i++)
      level->track[level->track_length++] = dash.spots[i];
  }
  level->movement = players;
}
