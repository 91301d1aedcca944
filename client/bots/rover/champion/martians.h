/* Tracks Martians from `T` to `T`, and scores how well each habit foretells the moves of each. */
#pragma once

#include "client/bots/rover/champion/martian_vehicle.h"
#include "common/games/rover/messages.h"

enum { MARTIAN_LIMIT = 64 };

typedef struct Martian {
  int64_t seen_ms;
  RoverBody body;
  MeanMotion motion;           /* between the last two sightings */
  double push;                 /* its acceleration as of late, drag included */
  int sightings;               /* in a row, without a bounce */
  double misfits[HABIT_COUNT]; /* how badly each habit has foretold its moves of late */
  bool has_chased;
  int idle_steps; /* in which it was near the rover and plainly cruised */
  double leading; /* the log odds that, when it chases, it intercepts rather than seeks */
} Martian;

/* Start with {0}, and set `count` to 0 between runs. */
typedef struct Martians {
  Martian tracks[MARTIAN_LIMIT]; /* the nearest */
  int count;
  MartianVehicle martian_vehicle;
  MartianLimits limits; /* of all Martians, once a `T` has been observed */
  Target rover;         /* at the last `T` */
} Martians;

void martians_observe(Martians *martians, const RoverMessage *telemetry);

ChaserPose martian_pose(const Martian *martian);

/* Moves `chasers`, which stand for this Martian, as the habit would: for one step or less. */
void martian_move(const Martian *martian, Habit habit, Chasers *chasers,
                  const MartianLimits *limits, const Target *target, float seconds);
