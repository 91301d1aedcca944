#include "server/games/platformer/world.h"

void platformer_world_reset(PlatformerWorld *world, const PlatformerMap *map) {
  *world = (PlatformerWorld){.attempt = first_attempt(map), .facing = 1};
}

bool platformer_world_step(PlatformerWorld *world, const PlatformerMap *map, Keys action) {
  Attempt *attempt = &world->attempt;
  if (attempt_is_over(&map->level, attempt))
    return false;
  world->played = action;
  if (key_direction(action))
    world->facing = key_direction(action);
  return platformer_play_frame(&map->level, attempt, action);
}

void platformer_world_observe(const PlatformerWorld *world, const PlatformerMap *map,
                              Sighting *sighting) {
  const Level *level = &map->level;
  sighting->frame = world->attempt.frame;
  sighting->body = world->attempt.body;
  sighting->body.air_jump_spent = sighting->body.jump_held = false;
  sighting->keys = world->played;
  sighting->part_count = level->part_count;
  for (int i = 0; i < level->part_count; i++) {
    const MovingPart *part = &level->parts[i];
    sighting->parts[i] = (SeenPart){part->deadly, part->width, part_at(part, sighting->frame)};
  }
  sighting->target = level->goal == GOAL_CATCH ? target_at(level, sighting->frame) : (Spot){0};
}

double platformer_world_score(const PlatformerWorld *world, const PlatformerMap *map) {
  return world->attempt.won ? world->attempt.frame * FRAME_MS : failure_score(&map->level);
}
