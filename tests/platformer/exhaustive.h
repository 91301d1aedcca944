/* The yardstick for the champion: a plain breadth-first search that knows the true level and tries
 * every key in every state. It shares the physics with the bots, and nothing else. */
#pragma once

#include "common/base/alloc.h"
#include "server/games/platformer/map.h"

typedef struct Bodies {
  Body *items;
  size_t count, capacity;
} Bodies;

/* Each entry holds, as bits, the states that differ only in where they are along x. */
typedef struct Visited {
  uint64_t (*entries)[2];
  size_t count, capacity;
} Visited;

static inline uint64_t *visited_bits(Visited *visited, uint64_t key) {
  size_t i = (key ^ key >> 29) * 0xbf58476d1ce4e5b9U >> 24;
  while (visited->entries[i &= visited->capacity - 1][1] && visited->entries[i][0] != key)
    i++;
  visited->count += !visited->entries[i][1];
  visited->entries[i][0] = key;
  return &visited->entries[i][1];
}

static inline bool first_visit(Visited *visited, const Body *body) {
  if (2 * visited->count >= visited->capacity) {
    Visited old = *visited;
    *visited = (Visited){.capacity = old.capacity ? 2 * old.capacity : 1024};
    visited->entries = alloc_zeroed(visited->capacity, sizeof *old.entries);
    for (size_t i = 0; i < old.capacity; i++)
      if (old.entries[i][1])
        *visited_bits(visited, old.entries[i][0]) = old.entries[i][1];
    free(old.entries);
  }
  uint64_t *bits = visited_bits(visited, body_code(body) & ~(UINT64_C(63) << 5));
  uint64_t before = *bits;
  *bits |= UINT64_C(1) << (body->x >> 5 & 63);
  return *bits != before;
}

/* All keys but opposite pairs, and but those that do nothing anywhere in this level. */
static inline int keys_to_try(const Level *level, Keys *list) {
  bool platforms = false;
  for (int i = 0; i < level->part_count; i++)
    platforms |= !level->parts[i].deadly;
  int idle = (level->movement.sprint_speed ? 0 : KEY_SPRINT) |
             (strpbrk(level->tiles, "H~") ? 0 : KEY_UP) |
             (platforms || strpbrk(level->tiles, "H~=") ? 0 : KEY_DOWN);
  int count = 0;
  for (int keys = 0; keys < 64; keys++)
    if (!(keys & idle) && ~keys & (KEY_LEFT | KEY_RIGHT) && ~keys & (KEY_UP | KEY_DOWN))
      list[count++] = (Keys)keys;
  return count;
}

static inline int fastest_sideways(const Level *level) {
  int fastest = top_speed(&level->movement);
  for (const MovingPart *part = level->parts; part < level->parts + level->part_count; part++)
    if (!part->deadly && part->to.x != part->from.x)
      fastest = most_of(fastest, top_speed(&level->movement) + 1 +
                                     abs(part->to.x - part->from.x) / part->leg);
  return fastest;
}

enum { EXHAUSTIVE_NONE = 0, EXHAUSTIVE_GAVE_UP = -1 };

/* The fewest frames to the exit, if that is at most `frame_limit`. A state is dropped only if it
 * was reached before (with moving parts, in the same frame), or is too far left to arrive in time.
 */
static inline int exhaustive_frames(const PlatformerMap *map, int frame_limit, int64_t step_limit) {
  const Level *level = &map->level;
  Keys keys[64];
  int key_count = keys_to_try(level, keys);
  int fastest = fastest_sideways(level);
  Bodies now = {NEW(Body, 1), 1, 1}, next = {0};
  Visited visited = {0};
  now.items[0] = first_attempt(map).body;
  int result = EXHAUSTIVE_NONE;
  for (int frame = 0; frame < frame_limit && !result; frame++) {
    if ((step_limit -= (int64_t)now.count * key_count) < 0)
      result = EXHAUSTIVE_GAVE_UP;
    if (level->part_count && visited.count) {
      memset(visited.entries, 0, visited.capacity * sizeof *visited.entries);
      visited.count = 0;
    }
    int too_far = level->exit_low.x - level->body_width - (frame_limit - frame - 1) * fastest;
    for (size_t i = 0; i < now.count && !result; i++) {
      RESERVE(next.items, next.capacity, next.count + 64);
      for (int k = 0; k < key_count; k++) {
        Body body = now.items[i];
        if (platformer_step(level, &body, keys[k], frame) != FATE_ALIVE)
          continue;
        if (!level->movement.acceleration)
          body.vx = 0;
        if (touches_goal(level, &body, frame + 1))
          result = frame + 1;
        else if ((level->wraps || body.x > too_far) && first_visit(&visited, &body))
          next.items[next.count++] = body;
      }
    }
    Bodies spent = now;
    now = next;
    next = (Bodies){spent.items, 0, spent.capacity};
  }
  free(now.items);
  free(next.items);
  free(visited.entries);
  return result;
}

/* Whether each coin can be touched from the start, in a level where nothing moves. */
static inline bool coins_are_reachable(const PlatformerMap *map) {
  const Level *level = &map->level;
  Keys keys[64];
  int key_count = keys_to_try(level, keys);
  Bodies open = {NEW(Body, 1), 1, 1};
  Visited visited = {0};
  open.items[0] = first_attempt(map).body;
  bool touched[LEVEL_COIN_LIMIT] = {false};
  int left = level->coin_count;
  while (open.count && left) {
    Body from = open.items[--open.count];
    for (int coin = 0; coin < level->coin_count; coin++) {
      if (!touched[coin] && touches_coin(level, &from, coin)) {
        touched[coin] = true;
        left--;
      }
    }
    RESERVE(open.items, open.capacity, open.count + 64);
    for (int k = 0; k < key_count; k++) {
      Body body = from;
      if (platformer_step(level, &body, keys[k], 0) == FATE_ALIVE && first_visit(&visited, &body))
        open.items[open.count++] = body;
    }
  }
  free(open.items);
  free(visited.entries);
  return !left;
}
