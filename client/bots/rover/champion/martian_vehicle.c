#include "client/bots/rover/champion/martian_vehicle.h"

#include "common/games/rover/kinematics.h"

/* Until they show more, Martians are taken to be like this. */
static const double LEAST_HARD_TURN = 50, LEAST_ROT_ACCEL = 120, USUAL_TURN = 22;
static const double USUAL_ACCEL = 3, USUAL_TOP_SPEED = 22, LEAST_BRAKE = 3;
static const double GUESS_WEIGHT = 0.02; /* of those, against a reading */
/* Bounds within which the arithmetic of a forecast stays sound. */
static const double MOST_HARD_TURN = 400, MOST_SPEED = 200, LEAST_ACCEL = 0.1, MOST_ACCEL = 100;
/* Rounding in telemetry moves a reading by up to this much. */
static const double RATE_NOISE = 1.05, ACCEL_NOISE = 0.1;
static const double STEADY_SHARE = 0.2, RECORD_GROWTH = 1.1;
/* A gentle turn is sought between this rate and this share of a hard one. */
static const double LEAST_TURN = 8, MOST_TURN_SHARE = 0.6;
static const double TELEMETRY_S = ROVER_TELEMETRY_MS / 1000.0;

static void add_reading(ThrustFit *fit, double speed, double accel, double weight) {
  double x = speed * speed;
  *fit = (ThrustFit){fit->count + weight, fit->x + weight * x, fit->y + weight * accel,
                     fit->xx + weight * x * x, fit->xy + weight * x * accel};
}

/* A bounce can pass for a sharp turn, so the records need two readings or grow slowly. */
static void learn_turning(MartianVehicle *martian_vehicle, double before, double now) {
  double change = fabs(now - before);
  if (change < STEADY_SHARE * fabs(now))
    martian_vehicle->hard_turn =
        greater(martian_vehicle->hard_turn, lesser(fabs(now), fabs(before)));
  if (change < RATE_NOISE && fabs(now) < MARTIAN_TURN_RATES - 1)
    martian_vehicle->held_rates[lround(fabs(now))]++;
  double most = RECORD_GROWTH * greater(martian_vehicle->rot_accel, LEAST_ROT_ACCEL);
  martian_vehicle->rot_accel =
      greater(martian_vehicle->rot_accel, lesser((change - RATE_NOISE) / TELEMETRY_S, most));
}

void martian_vehicle_learn(MartianVehicle *martian_vehicle, Gait before, Gait now) {
  learn_turning(martian_vehicle, before.turn_rate, now.turn_rate);
  if (fabs(now.accel - before.accel) > ACCEL_NOISE || now.speed > MOST_SPEED)
    return;
  if (now.accel > ACCEL_NOISE)
    add_reading(&martian_vehicle->thrust, now.speed, now.accel, 1);
  else if (-now.accel > martian_vehicle->brake)
    martian_vehicle->brake =
        greater(martian_vehicle->brake,
                -now.accel - martian_vehicle_agility(martian_vehicle).drag * now.speed * now.speed);
}

static double gentle_turn(const MartianVehicle *martian_vehicle, double hard_turn) {
  double turn = USUAL_TURN;
  uint32_t most = 1;
  for (int rate = (int)LEAST_TURN; rate < lesser(MOST_TURN_SHARE * hard_turn, MARTIAN_TURN_RATES);
       rate++) {
    if (martian_vehicle->held_rates[rate] > most) {
      most = martian_vehicle->held_rates[rate];
      turn = rate;
    }
  }
  return turn;
}

Agility martian_vehicle_agility(const MartianVehicle *martian_vehicle) {
  ThrustFit fit = martian_vehicle->thrust;
  add_reading(&fit, 0, USUAL_ACCEL, GUESS_WEIGHT);
  add_reading(&fit, USUAL_TOP_SPEED, 0, GUESS_WEIGHT);
  double slope = (fit.count * fit.xy - fit.x * fit.y) / (fit.count * fit.xx - fit.x * fit.x);
  double accel = clamp((fit.y - slope * fit.x) / fit.count, LEAST_ACCEL, MOST_ACCEL);
  double drag = clamp(-slope, accel / (MOST_SPEED * MOST_SPEED), accel);
  double hard_turn = clamp(martian_vehicle->hard_turn, LEAST_HARD_TURN, MOST_HARD_TURN);
  return (Agility){.max_speed = (float)sqrt(accel / drag),
                   .accel = (float)accel,
                   .brake = (float)clamp(martian_vehicle->brake, LEAST_BRAKE, MOST_ACCEL),
                   .drag = (float)drag,
                   .turn = (float)to_radians(gentle_turn(martian_vehicle, hard_turn)),
                   .hard_turn = (float)to_radians(hard_turn),
                   .rot_accel =
                       (float)to_radians(greater(martian_vehicle->rot_accel, LEAST_ROT_ACCEL))};
}
