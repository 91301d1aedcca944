/* A platformer map, as it is written down and as it is played. */
#pragma once

#include "common/games/platformer/route.h"
#include "server/games/game.h"

/* Symbols that the rows of a map may hold besides tiles. */
enum { MARK_START = 'P', MARK_TARGET = 'T', MARK_ENEMY = 'e' };

/* A moving part in tiles, with rows counted up from the bottom. */
typedef struct Patrol {
  bool deadly;
  Spot from, to;
  int width; /* in tiles; of a platform */
  int speed;
} Patrol;

enum { USUAL_PLATFORM_WIDTH = 3, USUAL_PATROL_SPEED = 32 };

/* Everything that a map file says. The level's tiles include marks, and it has no index. */
typedef struct Draft {
  Level level;
  Patrol patrols[LEVEL_PART_LIMIT];
  int patrol_count;
  int runs;
  int enemy_speed; /* of marked enemies; 0 leaves them out */
  int target_speed, target_seed;
} Draft;

/* With the default settings and no tiles. */
Draft *platformer_draft_create(void);
void platformer_draft_free(Draft *draft);

/* Fails past the limit of moving parts. */
bool platformer_draft_add(Draft *draft, Patrol patrol, Error *error);

/* Takes the settings that `object` has, and keeps the rest: for maps, and for --set. */
void platformer_read_settings(Json object, Draft *draft);
bool platformer_is_setting(const char *key);
/* Fails if the constants do not suit each other. */
bool platformer_check_movement(const Movement *movement, Error *error);

/* Reads a whole map. Errors are noted in `root`. */
void platformer_read_draft(Json root, Draft *draft);
void platformer_write_draft(const Draft *draft, const char *comment, Text *out);

typedef struct PlatformerMap {
  Level level;
  Spot start;
  int runs;
} PlatformerMap;

/* NULL, with the cause, if the draft makes no game. */
PlatformerMap *platformer_build_map(const Draft *draft, Error *error);
void platformer_free_map(void *map);

static inline Attempt first_attempt(const PlatformerMap *map) {
  return (Attempt){.body = platformer_body_at(&map->level, map->start)};
}

/* Searches for up to `work` frames of physics, and replays what it finds by the game's rules.
 * Gives that route's frames, or 0 if there is none. */
int platformer_prove(const PlatformerMap *map, int64_t work);
enum { THOROUGH_PROOF_WORK = 2000000 };
