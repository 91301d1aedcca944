/* Where Martians may be while the rover follows a plan. Each is forecast once for each habit
 * (chase.h), and a habit is believed as far as it has foretold that Martian's moves.
 *
 * An early dodge only makes a chaser turn. So the most dangerous chasers are played out against
 * every simulated rover, and the search finds the late swerve that they cannot follow. */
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

typedef struct Zones {
  Zone expected; /* narrow and lasting: it does as forecast */
  Zone possible; /* wide and brief: it does something else, such as swerve round a boulder */
} Zones;

/* A Martian's move during one step of the plan. */
typedef struct Threat {
  float x, y, move_x, move_y;
  Zones zones;
} Threat;

/* One of the most dangerous chasers, which is played out against every simulated rover. */
typedef struct Hunter {
  ChaserPose start;
  Habit habit;
  float lag_s;                    /* behind the plan, so that it decides when the real one does */
  Threat threats[FORECAST_STEPS]; /* if the rover keeps to its plan */
  bool near[FORECAST_STEPS];      /* the rover could be there */
  int steps;                      /* after which it is never near */
  float danger;
} Hunter;

typedef struct Forecast {
  MartianLimits limits;
  Hunter hunters[HUNTER_LIMIT];
  int hunter_count;
  Threat threats[FORECAST_STEPS][MARTIAN_LIMIT * HABIT_COUNT]; /* of all the others */
  int threat_counts[FORECAST_STEPS];
} Forecast;

void forecast_clear(Forecast *forecast);

/* Fills a cleared forecast, and adds its hunters to the plan's first pose, at `start_ms`. */
void forecast_make(Forecast *forecast, const Martians *martians, bool rules_2008, Plan *plan,
                   int64_t start_ms);
