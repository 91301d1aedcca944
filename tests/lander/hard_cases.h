/* Generated maps made harder: by an engine far too strong, or by a late start. */
#pragma once

#include "server/games/lander/world.h"
#include "tests/lander/cases.h"

static inline double number_in(const cJSON *object, const char *key) {
  return cJSON_GetNumberValue(cJSON_GetObjectItem(object, key));
}

static inline void set_number(cJSON *object, const char *key, double value) {
  cJSON_DeleteItemFromObject(object, key);
  cJSON_AddNumberToObject(object, key, value);
}

/* Frees `root`. */
static inline const Map *map_of(cJSON *root) {
  const Map *map = play_map_json(keep(cJSON_PrintUnformatted(root)));
  cJSON_Delete(root);
  return map;
}

/* The thrust is `lift` times the weight. Gravity is lowered where a map may not have so much
 * thrust. The bits of `variant` choose a throttle without delay, fuel that costs next to nothing,
 * and physics that are told. */
static inline const Map *with_strong_engine(const Map *map, double lift, long variant) {
  cJSON *root = cJSON_Parse(map->source.data), *rocket = cJSON_GetObjectItem(root, "rocket");
  double dry_mass = number_in(rocket, "dry_mass"), mass = dry_mass + number_in(rocket, "fuel");
  double usual_gravity = number_in(root, "gravity");
  double gravity = lesser(usual_gravity, 990 * dry_mass / mass / lift);
  double factor = lift * gravity * mass / number_in(rocket, "thrust");
  set_number(root, "gravity", gravity);
  set_number(rocket, "thrust", lift * gravity * mass);
  if (cJSON_GetObjectItem(root, "radius")) {
    cJSON *start = cJSON_GetObjectItem(root, "start");
    set_number(start, "vx", number_in(start, "vx") * sqrt(gravity / usual_gravity));
  }
  if (variant & 1)
    cJSON_DeleteItemFromObject(rocket, "power_rate");
  if (!(variant & 2))
    set_number(rocket, "fuel_flow", factor * number_in(rocket, "fuel_flow"));
  cJSON_AddBoolToObject(root, "disclose", (variant & 12) == 12);
  return map_of(root);
}

/* The same flight from where it is after `delay_ms` without a command, with the physics told. NULL
 * if it is over by then. */
static inline const Map *after_falling(const Map *map, uint64_t seed, int64_t delay_ms) {
  LanderWorld world;
  lander_world_reset(&world, map->data, seed);
  while (world.time_ms < delay_ms)
    if (!lander_world_step(&world, map->data, world.asked))
      return NULL;
  cJSON *root = cJSON_Parse(map->source.data), *start = cJSON_GetObjectItem(root, "start");
  set_number(start, "x", world.state.position.x);
  set_number(start, "y", world.state.position.y);
  set_number(start, "vx", world.state.velocity.x);
  set_number(start, "vy", world.state.velocity.y);
  cJSON_AddTrueToObject(root, "disclose");
  return map_of(root);
}
