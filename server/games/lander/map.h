/* A lander map. */
#pragma once

#include "common/games/lander/mission.h"
#include "server/games/game.h"

typedef struct LanderMap {
  LanderMission mission;
  double gust;        /* the most by which the wind departs from its mean */
  double gust_period; /* seconds between two strengths of it */
  double spread;      /* the share by which a trial's seed varies the rocket's constants */
} LanderMap;

/* Every run that does not land scores this, and every landing less. */
double lander_failure_score(const LanderMission *mission);

/* The most, as a share of the airspeed each second, that drag will take from a rocket that is
 * now at `speed`. */
double lander_drag_loss(const LanderPhysics *physics, double speed);

void *lander_map_load(Json root, MapFiles *files, MapFacts *facts);
void lander_map_free(void *map);
void lander_map_describe(const void *map, cJSON *report);

/* Appends the members "ground" and, unless `pad_count` is 0, "pads", and closes the map. */
void lander_map_add_site(Text *map, const Vec *points, size_t count, const LanderPad *pads,
                         size_t pad_count);

extern const MapStyle lander_styles[];
bool lander_generate(const GenerateRequest *request, Text *map, Error *error);
