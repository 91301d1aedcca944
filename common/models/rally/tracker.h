/* Works out what a rally's telemetry leaves unsaid: the vehicle's constants, the rovers' turn
 * rates and the delay of commands. Start with {0}; there is nothing to free. */
#pragma once

#include "common/games/rally/messages.h"
#include "common/models/rover/estimator.h"

typedef struct RallyTracker {
  RallyCourse course; /* with the best estimates in its vehicle */
  RallyRace race;     /* as of the last `T`, with turn rates */
  bool has_race;
  RoverEstimator estimators[RALLY_TEAM_SIZE];
} RallyTracker;

/* Takes every message of a trial, in order. */
void rally_tracker_receive(RallyTracker *tracker, const RallyMessage *message);

/* The race at the moment when a reply to the last `T` will take effect. */
RallyRace rally_tracker_outlook(const RallyTracker *tracker);

/* Appends the reply to the last `T`, and remembers it. */
void rally_tracker_drive(RallyTracker *tracker, const RallyRace *outlook,
                         const RoverControls *controls, Text *out);
