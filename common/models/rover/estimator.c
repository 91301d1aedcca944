#include "common/models/rover/estimator.h"

#include "common/base/alloc.h"

/* Costs are negative log likelihoods. */
static const double UNPUNCTUAL_COST = 6, UNPUNCTUAL_COST_PER_MS = 0.03;
static const double WRONG_CONTROLS_COST = 40;
/* The other poll period always has a theory, so that a wrong choice mends itself. The period counts
 * as known once that theory has been far behind for a number of `T`s. */
static const double OTHER_POLL_COST = 14, DECISIVE_COST = 10;
enum { DECISIVE_COUNT = 8 };
static const double HOPELESS_COST = 18;
/* The filter is linear, so theories start from a spread of rotational accelerations. */
static const double FIRST_ROT_ACCELS[] = {110, 80, 150, 58, 205, 42, 280,  30,
                                          380, 20, 550, 12, 850, 6,  1500, 4000};
static const double UNTRIED_BRAKE_PER_ACCEL = 0.75;
enum { LONGEST_INTERVAL_MS = 2 * ROVER_TELEMETRY_MS };
/* Without a limit, a theory that a reply is still on its way could never be disproved. */
enum { MOST_LATE_MS = 400 };

static void publish(RoverEstimator *estimator) {
  const RoverTheory *best = estimator->theories;
  estimator->vehicle = best->vehicle;
  estimator->knows_brake = rover_theory_knows_brake(best);
  if (!estimator->knows_brake)
    estimator->vehicle.brake = estimator->untried_brake_per_accel * best->vehicle.accel;
  estimator->body = best->body;
  estimator->delivery = best->delivery;
  estimator->knows_poll = estimator->decisive_count == DECISIVE_COUNT;
}

static void start_trial(RoverEstimator *estimator, const RoverInit *init) {
  estimator->untried_brake_per_accel = UNTRIED_BRAKE_PER_ACCEL;
  estimator->theory_count = 0;
  for (size_t i = 0; i < 2 * COUNT_OF(FIRST_ROT_ACCELS); i++) {
    double rot_accel = FIRST_ROT_ACCELS[i / 2];
    RoverTheory *theory = &estimator->theories[estimator->theory_count++];
    *theory =
        rover_theory(init->vehicle, rot_accel, i % 2 ? ROVER_FAST_POLL_MS : ROVER_SLOW_POLL_MS);
    theory->cost = fabs(trig_log(rot_accel / FIRST_ROT_ACCELS[0])) / 8;
  }
}

void rover_estimator_start_known(RoverEstimator *estimator, const RoverVehicle *told,
                                 const RoverVehicle *usual) {
  estimator->untried_brake_per_accel = usual->brake / usual->accel;
  estimator->polls_fast = true;
  estimator->in_run = false;
  estimator->theory_count = COUNT_OF(FIRST_ROT_ACCELS);
  for (int i = 0; i < estimator->theory_count; i++) {
    double ratio = FIRST_ROT_ACCELS[i] / FIRST_ROT_ACCELS[0];
    estimator->theories[i] = rover_theory(*told, usual->rot_accel * ratio, ROVER_FAST_POLL_MS);
    estimator->theories[i].cost = fabs(trig_log(ratio));
  }
  publish(estimator);
}

void rover_estimator_jolt(RoverEstimator *estimator) {
  estimator->just_bounced = true;
}

/* Takes the `T` as it is, and all commands so far as read. */
static void restart(RoverEstimator *estimator, const RoverMessage *telemetry) {
  estimator->outbox.count = 0;
  for (int i = 0; i < estimator->theory_count; i++) {
    RoverDelivery *delivery = &estimator->theories[i].delivery;
    delivery->arrived = delivery->read = 0;
    delivery->overdue = false;
    delivery->controls = telemetry->controls;
    rover_theory_restart(&estimator->theories[i], telemetry);
  }
}

/* A copy of the theory at a higher cost, to be followed later; NULL if it is not worth it. */
static RoverTheory *branch(RoverEstimator *estimator, const RoverTheory *theory, double cost) {
  if (theory->cost + cost > HOPELESS_COST || estimator->trial_count == ROVER_TRIAL_THEORY_LIMIT)
    return NULL;
  RoverTheory *other = &estimator->trials[estimator->trial_count++];
  *other = *theory;
  other->cost += cost;
  return other;
}

/* Lets replies arrive when they are due, and leaves a branch for each that might come earlier or
 * later. A late branch has made its poll and its step; an early one has not. */
static void poll_with_branches(RoverEstimator *estimator, RoverTheory *theory) {
  const RoverOutbox *outbox = &estimator->outbox;
  RoverDelivery *delivery = &theory->delivery;
  double unpunctual = UNPUNCTUAL_COST - trig_log(1 + delivery->jitter_ms);
  for (const RoverSentCommand *awaited; (awaited = rover_delivery_awaited(delivery, outbox));) {
    int64_t early_ms = rover_delivery_due_ms(delivery, awaited->time_ms) - theory->time_ms;
    if (early_ms > 0) {
      double cost = unpunctual + UNPUNCTUAL_COST_PER_MS * (double)early_ms;
      /* Branches for later replies would crowd out the search for the first one's delay. */
      bool just_timed = delivery->timed && !estimator->delivery.timed;
      RoverTheory *early = just_timed ? NULL : branch(estimator, theory, cost);
      if (early)
        rover_delivery_arrive(&early->delivery, outbox, theory->time_ms);
      break;
    }
    double cost = (delivery->overdue ? 0 : unpunctual) + UNPUNCTUAL_COST_PER_MS * delivery->poll_ms;
    bool may_wait = -early_ms < (delivery->timed ? MOST_LATE_MS : ROVER_LONGEST_DELAY_MS);
    RoverTheory *late = may_wait ? branch(estimator, theory, cost) : NULL;
    if (late) {
      late->delivery.overdue = true;
      rover_delivery_poll(&late->delivery, outbox);
      rover_theory_step(late);
    }
    rover_delivery_arrive(delivery, outbox, theory->time_ms);
  }
  rover_delivery_poll(delivery, outbox);
}

static bool same_controls(RoverControls a, RoverControls b) {
  return a.pedal == b.pedal && a.steer == b.steer;
}

/* Once the rover has bounced, the 2008 simulator may poll before it sends the `T` of that time. */
static bool explains_controls(const RoverEstimator *estimator, const RoverTheory *theory,
                              RoverControls shown) {
  RoverDelivery delivery = theory->delivery;
  if (same_controls(delivery.controls, shown))
    return true;
  if (!estimator->has_bounced || theory->time_ms % delivery.poll_ms)
    return false;
  rover_delivery_poll_as_due(&delivery, &estimator->outbox, theory->time_ms);
  return same_controls(delivery.controls, shown);
}

/* After a bounce in the step before a regular `T`, it also polls before it makes that `T`'s step.
 */
static bool polls_before_step(const RoverEstimator *estimator, const RoverTheory *theory) {
  return estimator->has_bounced && theory->delivery.poll_ms == ROVER_SLOW_POLL_MS &&
         (estimator->bounce_ms + ROVER_STEP_MS) % ROVER_TELEMETRY_MS == 0;
}

static void follow(RoverEstimator *estimator, RoverTheory *theory, const RoverMessage *telemetry) {
  while (theory->time_ms < telemetry->time_ms) {
    int64_t since_bounce_ms = theory->time_ms - estimator->bounce_ms;
    bool reordered = polls_before_step(estimator, theory);
    if (reordered && since_bounce_ms == 0)
      rover_delivery_poll_as_due(&theory->delivery, &estimator->outbox,
                                 theory->time_ms + ROVER_STEP_MS);
    else if (theory->time_ms % theory->delivery.poll_ms == 0 &&
             !(reordered && since_bounce_ms == ROVER_STEP_MS))
      poll_with_branches(estimator, theory);
    rover_theory_step(theory);
  }
  if (!explains_controls(estimator, theory, telemetry->controls)) {
    theory->cost += WRONG_CONTROLS_COST;
    theory->delivery.controls = telemetry->controls;
  }
  if (estimator->just_bounced)
    rover_theory_restart(theory, telemetry);
  else
    rover_theory_measure(theory, telemetry);
}

static bool alike(const RoverTheory *a, const RoverTheory *b) {
  return a->delivery.poll_ms == b->delivery.poll_ms && a->delivery.read == b->delivery.read &&
         a->delivery.arrived == b->delivery.arrived &&
         a->delivery.delay_ms == b->delivery.delay_ms &&
         same_controls(a->delivery.controls, b->delivery.controls) &&
         fabs(a->body.turn_rate - b->body.turn_rate) < 0.004 * a->vehicle.rot_accel &&
         fabs(a->vehicle.rot_accel / b->vehicle.rot_accel - 1) < 0.05 &&
         fabs(a->vehicle.accel / b->vehicle.accel - 1) < 0.05 &&
         fabs(a->vehicle.brake / b->vehicle.brake - 1) < 0.05;
}

static RoverTheory *cheapest_trial(RoverEstimator *estimator) {
  RoverTheory *cheapest = NULL;
  for (int i = 0; i < estimator->trial_count; i++)
    if (estimator->trials[i].cost < (cheapest ? cheapest->cost : INFINITY))
      cheapest = &estimator->trials[i];
  return cheapest;
}

/* False, with the theories as they were, if none makes sense. */
static bool keep_best_trials(RoverEstimator *estimator) {
  RoverTheory *trial = cheapest_trial(estimator);
  if (!trial)
    return false;
  double least = trial->cost;
  estimator->theory_count = 0;
  for (; trial && estimator->theory_count < ROVER_THEORY_LIMIT; trial = cheapest_trial(estimator)) {
    RoverTheory *kept = &estimator->theories[estimator->theory_count++];
    *kept = *trial;
    kept->cost -= least;
    for (int i = 0; i < estimator->trial_count; i++) {
      RoverTheory *other = &estimator->trials[i];
      if (other == trial || other->cost > least + HOPELESS_COST || alike(kept, other))
        other->cost = INFINITY;
    }
  }
  return true;
}

static void weigh_polls(RoverEstimator *estimator) {
  const RoverTheory *best = estimator->theories;
  RoverTheory *other = estimator->theories;
  RoverTheory *end = other + estimator->theory_count;
  while (other < end && other->delivery.poll_ms == best->delivery.poll_ms)
    other++;
  if (other == end) {
    estimator->theory_count += estimator->theory_count < ROVER_THEORY_LIMIT;
    other = &estimator->theories[estimator->theory_count - 1];
    *other = *best;
    other->cost = OTHER_POLL_COST;
    other->delivery.poll_ms = ROVER_FAST_POLL_MS + ROVER_SLOW_POLL_MS - best->delivery.poll_ms;
  }
  if (other->cost < DECISIVE_COST || best->delivery.poll_ms != estimator->delivery.poll_ms)
    estimator->decisive_count = 0;
  else
    estimator->decisive_count += estimator->decisive_count < DECISIVE_COUNT;
}

static void learn(RoverEstimator *estimator, const RoverMessage *telemetry) {
  estimator->trial_count = estimator->theory_count;
  memcpy(estimator->trials, estimator->theories, estimator->theory_count * sizeof(RoverTheory));
  for (int i = 0; i < estimator->trial_count; i++)
    follow(estimator, &estimator->trials[i], telemetry);
  if (!keep_best_trials(estimator))
    restart(estimator, telemetry);
  else if (!estimator->polls_fast)
    weigh_polls(estimator);
}

static void receive_telemetry(RoverEstimator *estimator, const RoverMessage *telemetry) {
  const RoverTheory *best = estimator->theories;
  int64_t elapsed_ms = telemetry->time_ms - best->time_ms;
  /* Just after a bounce, the 2008 simulator may send a `T` before the step of its time. */
  bool stale = estimator->has_bounced && !estimator->just_bounced && elapsed_ms == ROVER_STEP_MS &&
               !vec_distance_squared(telemetry->body.position, best->body.position);
  bool overflowed = estimator->outbox.count - best->delivery.read > ROVER_OUTBOX_SIZE;
  if (!estimator->in_run || overflowed || elapsed_ms < 0 || elapsed_ms > LONGEST_INTERVAL_MS ||
      elapsed_ms % ROVER_STEP_MS)
    restart(estimator, telemetry);
  else if (estimator->just_bounced || (elapsed_ms && !stale))
    learn(estimator, telemetry);
  estimator->time_ms = telemetry->time_ms;
  if (estimator->just_bounced)
    estimator->bounce_ms = telemetry->time_ms;
  estimator->in_run = true;
  estimator->just_bounced = false;
}

void rover_estimator_receive(RoverEstimator *estimator, const RoverMessage *message) {
  if (message->kind == ROVER_INIT)
    start_trial(estimator, &message->init);
  else if (message->kind == ROVER_TELEMETRY)
    receive_telemetry(estimator, message);
  else if (message->kind == ROVER_BOUNCED)
    estimator->just_bounced = estimator->has_bounced = true;
  else
    estimator->in_run = estimator->just_bounced = estimator->has_bounced = false;
  publish(estimator);
}

void rover_estimator_sent(RoverEstimator *estimator, Span commands) {
  rover_outbox_add(&estimator->outbox, estimator->time_ms, commands);
}

RoverOutlook rover_estimator_outlook(const RoverEstimator *estimator) {
  RoverDelivery delivery = estimator->delivery;
  RoverOutlook outlook = {.time_ms = estimator->theories->time_ms, .body = estimator->body};
  int64_t due_ms = rover_delivery_due_ms(&delivery, estimator->time_ms);
  for (int ahead_ms = 0; ahead_ms < ROVER_LONGEST_DELAY_MS; ahead_ms += ROVER_STEP_MS) {
    if (outlook.time_ms % delivery.poll_ms == 0 &&
        rover_delivery_poll_as_due(&delivery, &estimator->outbox, outlook.time_ms) &&
        outlook.time_ms >= due_ms)
      break;
    rover_advance(&outlook.body, &estimator->vehicle, delivery.controls, ROVER_STEP_S);
    outlook.time_ms += ROVER_STEP_MS;
  }
  outlook.controls = delivery.controls;
  return outlook;
}
