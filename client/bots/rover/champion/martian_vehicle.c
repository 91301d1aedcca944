#include "client/bots/rover/champion/martian_vehicle.h"

#include "common/games/rover/kinematics.h"

/* Until they show more, Martians are taken to be like this. */
static const double LEAST_HARD_TURN = 50, LEAST_ROT_ACCEL = 120;
static const double USUAL_ACCEL = 3, USUAL_TOP_SPEED = 22;
static const double USUAL_BRAKE_SHARE = 1.3, USUAL_TURN_SHARE = 0.37, USUAL_WINDING_S = 0.33;
static const double GUESS_WEIGHT = 0.02; /* of the usual thrust, against a reading */
/* Bounds within which the arithmetic of a forecast stays sound. */
static const double MOST_HARD_TURN = 400, MOST_SPEED = 200, LEAST_ACCEL = 0.1, MOST_ACCEL = 100;
/* Rounding in telemetry moves a reading by up to this much. */
static const double RATE_NOISE = 1.05, ACCEL_NOISE = 0.1;
static const double MOST_DRAG_RATE = 0.3;     /* drag times speed */
static const double PILE_SHARE = 0.03;        /* of the readings: fewer are no pile */
static const double LEAST_BRAKE_SHARE = 0.25; /* of the acceleration: less is only rolling */
/* A gentle turn is sought between this rate and this share of a hard one. */
static const double LEAST_TURN = 8, MOST_TURN_SHARE = 0.6;
static const double TELEMETRY_S = ROVER_TELEMETRY_MS / 1000.0;

static void add_reading(ThrustFit *fit, double speed, double accel, double weight) {
  double x = speed * speed;
  *fit = (ThrustFit){fit->count + weight, fit->x + weight * x, fit->y + weight * accel,
                     fit->xx + weight * x * x, fit->xy + weight * x * accel};
}

static void add_rate(RateTally *tally, double rate) {
  if (rate < MARTIAN_TURN_RATES - 1) {
    tally->counts[lround(rate)]++;
    tally->sums[lround(rate)] += rate;
  }
}

/* The mean of the readings within a bin of `bin`. Gives their number. */
static double readings_near(const RateTally *tally, int bin, double *mean) {
  const double *counts = tally->counts + bin;
  double count = counts[-1] + counts[0] + counts[1];
  *mean = (tally->sums[bin - 1] + tally->sums[bin] + tally->sums[bin + 1]) / greater(count, 1);
  return count;
}

/* The commonest rate from `low` to `high`; 0 if none has been read twice. */
static double commonest_rate(const RateTally *tally, double low, double high) {
  double most = 1;
  double rate = 0;
  for (int bin = (int)greater(low, 1); bin <= lesser(high, MARTIAN_TURN_RATES - 2); bin++) {
    double mean;
    double count = readings_near(tally, bin, &mean);
    rate = count > most ? mean : rate;
    most = greater(most, count);
  }
  return rate;
}

/* Readings pile up at a vehicle's limit. The few beyond it are bounces, or tracks mixed up. */
static double limiting_rate(const RateTally *tally) {
  double brisk = 0;
  for (int bin = (int)LEAST_TURN; bin < MARTIAN_TURN_RATES; bin++)
    brisk += tally->counts[bin];
  int bin = MARTIAN_TURN_RATES - 2;
  for (double mean; bin > 1 && readings_near(tally, bin, &mean) < greater(2, brisk * PILE_SHARE);)
    bin--;
  return commonest_rate(tally, bin - 2, bin);
}

static void learn_thrust(MartianVehicle *martian_vehicle, MeanMotion before, MeanMotion now) {
  /* Drag alone changes the acceleration by up to this much from one step to the next. */
  double drift = 2 * TELEMETRY_S * fabs(now.accel) * MOST_DRAG_RATE;
  if (fabs(now.accel - before.accel) > ACCEL_NOISE + drift || now.speed > MOST_SPEED)
    return;
  if (fabs(now.accel) > ACCEL_NOISE)
    add_reading(now.accel > 0 ? &martian_vehicle->thrust : &martian_vehicle->braking, now.speed,
                now.accel, 1);
}

void martian_vehicle_learn(MartianVehicle *martian_vehicle, MeanMotion before, MeanMotion now) {
  double change = fabs(now.turn_rate - before.turn_rate);
  if (change < RATE_NOISE)
    add_rate(&martian_vehicle->held, fabs(now.turn_rate + before.turn_rate) / 2);
  else
    add_rate(&martian_vehicle->changes, change);
  if (now.turn_rate * before.turn_rate > 0)
    martian_vehicle->fastest_turn =
        greater(martian_vehicle->fastest_turn, lesser(fabs(now.turn_rate), fabs(before.turn_rate)));
  learn_thrust(martian_vehicle, before, now);
}

MartianLimits martian_vehicle_limits(const MartianVehicle *martian_vehicle) {
  ThrustFit fit = martian_vehicle->thrust;
  add_reading(&fit, 0, USUAL_ACCEL, GUESS_WEIGHT);
  add_reading(&fit, USUAL_TOP_SPEED, 0, GUESS_WEIGHT);
  double slope = (fit.count * fit.xy - fit.x * fit.y) / (fit.count * fit.xx - fit.x * fit.x);
  double accel = clamp((fit.y - slope * fit.x) / fit.count, LEAST_ACCEL, MOST_ACCEL);
  double drag = clamp(-slope, accel / (MOST_SPEED * MOST_SPEED), accel);
  const ThrustFit *braking = &martian_vehicle->braking;
  double brake = braking->count ? -(braking->y + drag * braking->x) / braking->count : 0;
  if (brake < accel * LEAST_BRAKE_SHARE)
    brake = accel * USUAL_BRAKE_SHARE;
  double rot_accel =
      greater(limiting_rate(&martian_vehicle->changes) / TELEMETRY_S, LEAST_ROT_ACCEL);
  double hard_turn = limiting_rate(&martian_vehicle->held);
  double turn = commonest_rate(&martian_vehicle->held, LEAST_TURN, MOST_TURN_SHARE * hard_turn);
  /* A single rate that has been held may be the gentle one. */
  if (!turn &&
      hard_turn < greater(LEAST_HARD_TURN, MOST_TURN_SHARE * martian_vehicle->fastest_turn)) {
    turn = hard_turn < LEAST_TURN ? 0 : hard_turn;
    hard_turn = greater(greater(turn / USUAL_TURN_SHARE, rot_accel * USUAL_WINDING_S),
                        martian_vehicle->fastest_turn);
    hard_turn = clamp(hard_turn, LEAST_HARD_TURN, MOST_HARD_TURN);
  }
  return (MartianLimits){.max_speed = (float)sqrt(accel / drag),
                         .accel = (float)accel,
                         .brake = (float)lesser(brake, MOST_ACCEL),
                         .drag = (float)drag,
                         .turn = (float)to_radians(turn ? turn : hard_turn * USUAL_TURN_SHARE),
                         .hard_turn = (float)to_radians(hard_turn),
                         .rot_accel = (float)to_radians(rot_accel)};
}
