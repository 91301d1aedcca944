/* Works out what a rally's telemetry leaves unsaid: the vehicle's constants, the rovers' turn
 * rates and the delay of commands. Start with {0}; there is nothing to free. */
#pragma once

#include "client/bots/rover/estimator.h"
#include "common/games/rally/messages.h"

typedef struct Tracker {
  RallyCourse course; /* with the best estimates in its vehicle */
  RallyRace race;     /* as of the last `T`, with turn rates */
  bool has_race;
  RoverEstimator estimators[RALLY_TEAM_SIZE];
} Tracker;

/* Takes every message of a trial, in order. */
void tracker_receive(Tracker *tracker, const RallyMessage *message);

/* The race at the moment when a reply to the last `T` will take effect. */
RallyRace tracker_outlook(const Tracker *tracker);

/* Appends the reply to the last `T`, and remembers it. */
void tracker_drive(Tracker *tracker, const RallyRace *outlook, const RoverControls *controls,
                   Text *out);
