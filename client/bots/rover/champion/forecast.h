/* Where Martians may be while the rover follows a plan. Each is forecast once for each habit. */
#pragma once

#include "client/bots/rover/champion/martians.h"
#include "client/bots/rover/champion/plan.h"

enum { FORECAST_STEPS = 30 };

/* A disc round a forecast. It grows with time, and fades as the rover gets time to react. */
typedef struct Zone {
  float radius;
  float steepness; /* the chance falls by this share for each square metre beyond the core */
  float chance;    /* of being caught, in its core */
} Zone;

typedef struct Peril {
  Zone expected; /* narrow and lasting: it does as forecast */
  Zone possible; /* wide and brief: it does something else, such as swerve round a boulder */
} Peril;

/* A Martian's move during one step of the plan. */
typedef struct Threat {
  float x, y, move_x, move_y;
  Peril peril;
} Threat;

/* One of the most dangerous chasers. An early dodge only makes it turn, so the search plays it out
 * against every imagined rover instead of trusting one forecast. */
typedef struct Hunter {
  ChaserPose start;
  Habit habit;
  float lag_s; /* it is played out this much behind the plan, so that it decides when the real one
                  does */
  Threat threats[FORECAST_STEPS]; /* if the rover keeps to its plan */
  bool near[FORECAST_STEPS];      /* the rover could be there */
  int steps;                      /* after which it is never near */
  float danger;
} Hunter;

typedef struct Forecast {
  Agility agility;
  Hunter hunters[HUNTER_LIMIT];
  int hunter_count;
  Threat threats[FORECAST_STEPS][MARTIAN_LIMIT * HABIT_COUNT]; /* of all the others */
  int threat_counts[FORECAST_STEPS];
} Forecast;

void forecast_clear(Forecast *forecast);

/* Fills a cleared forecast, and adds its hunters to the plan's first pose, at `start_ms`. */
void forecast_make(Forecast *forecast, const Martians *martians, bool rules_2008, Plan *plan,
                   int64_t start_ms);
