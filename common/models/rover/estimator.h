/* Works out what telemetry leaves unsaid, from ordinary driving: the vehicle's acceleration,
 * braking, drag and rotational acceleration, its turn rate, the delay of commands and the period
 * of the server's polls. Start with {0}; there is nothing to free. */
#pragma once

#include "common/models/rover/theory.h"

enum { ROVER_THEORY_LIMIT = 96, ROVER_TRIAL_THEORY_LIMIT = 768 };

typedef struct RoverEstimator {
  /* The best estimates, as of the last `T`. All of `vehicle` is usable from `I` on: what has not
   * been tried yet is a guess, and for the brake a low one. */
  RoverVehicle vehicle;
  RoverBody body;
  RoverDelivery delivery;
  bool knows_poll, knows_brake;

  /* The rest is private. */
  RoverOutbox outbox;
  RoverTheory theories[ROVER_THEORY_LIMIT]; /* the best first */
  RoverTheory trials[ROVER_TRIAL_THEORY_LIMIT];
  int theory_count, trial_count;
  int64_t time_ms, bounce_ms;
  int decisive_count;
  double untried_brake_per_accel;
  bool polls_fast; /* for certain */
  bool in_run, just_bounced, has_bounced;
} RoverEstimator;

/* The rover at the moment when a reply to the last `T` will take effect. */
typedef struct RoverOutlook {
  int64_t time_ms;
  RoverBody body;
  RoverControls controls; /* once all earlier replies are read: what the reply starts from */
} RoverOutlook;

/* Takes every message of a trial, in order. */
void rover_estimator_receive(RoverEstimator *estimator, const RoverMessage *message);

/* Stands for `I` in a game whose server always polls fast, and whose vehicles are much like
 * `usual`. `told` has the constants that were sent. */
void rover_estimator_start_known(RoverEstimator *estimator, const RoverVehicle *told,
                                 const RoverVehicle *usual);

/* Something has moved the rover since the last `T`, so the next one says nothing of the vehicle.
 * The turn rate in that one's body is taken as true. */
void rover_estimator_jolt(RoverEstimator *estimator);

/* Takes every reply, with the ";" of each command, after the message that it answers. Drawings
 * and `ok;` may be among them. */
void rover_estimator_sent(RoverEstimator *estimator, Span commands);

/* After a `T`, and before its reply is passed to rover_estimator_sent(). */
RoverOutlook rover_estimator_outlook(const RoverEstimator *estimator);
