#include "common/models/lander/forces.h"

#include <string.h>

enum { ROUNDS = 4, HALVINGS = 6 };

/* Of an acceleration, in m/s²: the telemetry's rounding, and a little for the midpoint rule. */
static const double NOISE = 3e-4;
static const double WIND_LIMIT = 400;

/* What is assumed until the samples say otherwise. */
static const struct {
  double guess, doubt, least, most;
} PRIORS[FIT_COUNT] = {[FIT_THRUST] = {8, 1000, 1e-3, 1e4},
                       [FIT_FUEL_SHARE] = {0.1, 0.1, 0, 0.99},
                       [FIT_ROOT_DRAG] = {0, 0.015, 0, 0.1}};

ForceSample lander_force_sample(const LanderPhysics *physics, const LanderState *before,
                                const LanderState *after, double seconds) {
  LanderPhysics vacuum = *physics;
  vacuum.drag = 0;
  Vec velocity = vec_scale(vec_add(before->velocity, after->velocity), 0.5);
  Vec fall = lander_drift(&vacuum, (before->position.y + after->position.y) / 2, velocity, 1);
  Vec change = vec_scale(vec_sub(after->velocity, before->velocity), 1 / seconds);
  return (ForceSample){vec_scale(lander_thrust_direction(after->controls.tilt),
                                 after->controls.power / physics->most_power),
                       vec_sub(change, fall), velocity, (before->fuel + after->fuel) / 2};
}

static Vec drag_force(const LanderPhysics *physics, const ForceSample *sample) {
  return vec_along(vec_scale(sample->acceleration, lander_mass(physics, sample->fuel)),
                   sample->push, -physics->thrust);
}

double lander_sample_wind(const LanderPhysics *physics, const ForceSample *sample) {
  static const double FAINT_DRAG = 3e-6; /* for each unit of mass: too little to show a wind */
  Vec force = drag_force(physics, sample);
  double drag = physics->drag / lander_mass(physics, sample->fuel);
  double grip = sqrt(physics->drag * vec_length(force));
  if (!(grip > 0))
    return 0;
  double trust = drag * drag / (drag * drag + FAINT_DRAG * FAINT_DRAG);
  return trust * clamp(sample->velocity.x + force.x / grip, -WIND_LIMIT, WIND_LIMIT);
}

static void apply(const double *values, double start_fuel, LanderPhysics *physics) {
  physics->thrust = values[FIT_THRUST];
  physics->dry_mass = 1 - values[FIT_FUEL_SHARE];
  physics->fuel_mass = values[FIT_FUEL_SHARE] / start_fuel;
  physics->drag = values[FIT_ROOT_DRAG] * values[FIT_ROOT_DRAG];
}

enum { MISFIT_LIMIT = FIT_COUNT + FORCE_SAMPLE_LIMIT };

/* Fills in the priors' and then the samples' misfits, and gives the sum of their squares. */
static double measure_misfits(const ForceFit *fit, const double *values, double start_fuel,
                              double *misfits) {
  LanderPhysics physics;
  apply(values, start_fuel, &physics);
  for (int i = 0; i < FIT_COUNT; i++)
    misfits[i] = (values[i] - PRIORS[i].guess) / PRIORS[i].doubt;
  for (int i = 0; i <= fit->kept; i++) {
    Vec force = drag_force(&physics, &fit->samples[i]);
    double grip = values[FIT_ROOT_DRAG] * sqrt(vec_length(force) + NOISE);
    misfits[FIT_COUNT + i] = (force.y + grip * fit->samples[i].velocity.y) / NOISE;
  }
  double sum = 0;
  for (int i = 0; i <= FIT_COUNT + fit->kept; i++)
    sum += misfits[i] * misfits[i];
  return sum;
}

/* A Gauss-Newton step. A value at the end of its range that is pushed further stays there. */
static void find_step(const ForceFit *fit, double start_fuel, const double *misfits, double *step) {
  double slopes[FIT_COUNT][MISFIT_LIMIT] = {{0}}, system[FIT_COUNT][FIT_COUNT + 1] = {{0}};
  int count = FIT_COUNT + fit->kept + 1;
  for (int i = 0; i < FIT_COUNT; i++) {
    double nudged[FIT_COUNT], nudge = PRIORS[i].doubt * 1e-7;
    memcpy(nudged, fit->values, sizeof nudged);
    nudged[i] += nudge;
    measure_misfits(fit, nudged, start_fuel, slopes[i]);
    for (int k = 0; k < count; k++)
      slopes[i][k] = (slopes[i][k] - misfits[k]) / nudge;
  }
  for (int i = 0; i < FIT_COUNT; i++) {
    for (int j = 0; j <= FIT_COUNT; j++)
      for (int k = 0; k < count; k++)
        system[i][j] += slopes[i][k] * (j < FIT_COUNT ? slopes[j][k] : -misfits[k]);
    if (fit->values[i] <= PRIORS[i].least && system[i][FIT_COUNT] < 0)
      system[i][i] *= 1e12;
  }
  for (int i = 0; i < FIT_COUNT; i++)
    for (int row = 0; row < FIT_COUNT; row++) {
      double factor = row == i ? 0 : system[row][i] / system[i][i];
      for (int j = 0; j <= FIT_COUNT; j++)
        system[row][j] -= factor * system[i][j];
    }
  for (int i = 0; i < FIT_COUNT; i++)
    step[i] = system[i][FIT_COUNT] / system[i][i];
}

static void refine(ForceFit *fit, double start_fuel) {
  double misfits[MISFIT_LIMIT] = {0}, step[FIT_COUNT], tried[FIT_COUNT];
  double sum = measure_misfits(fit, fit->values, start_fuel, misfits);
  find_step(fit, start_fuel, misfits, step);
  for (int halving = 0; halving < HALVINGS; halving++) {
    for (int i = 0; i < FIT_COUNT; i++)
      tried[i] = clamp(fit->values[i] + ldexp(step[i], -halving), PRIORS[i].least, PRIORS[i].most);
    if (measure_misfits(fit, tried, start_fuel, misfits) <= sum) {
      memcpy(fit->values, tried, sizeof tried);
      return;
    }
  }
}

/* Makes the newest sample a lasting one when its turn has come, halving the rest to make room. */
static void keep_newest(ForceFit *fit) {
  if (fit->seen++ % (1L << fit->thinnings) || ++fit->kept < FORCE_SAMPLE_LIMIT)
    return;
  fit->kept /= 2;
  fit->thinnings++;
  for (int i = 0; i < fit->kept; i++)
    fit->samples[i] = fit->samples[2 * i];
}

void lander_fit_forces(ForceFit *fit, ForceSample sample, double start_fuel,
                       LanderPhysics *physics) {
  for (int i = 0; i < FIT_COUNT && !fit->seen; i++)
    fit->values[i] = PRIORS[i].guess;
  fit->samples[fit->kept] = sample;
  for (int round = 0; round < (fit->thinnings ? 1 : ROUNDS); round++)
    refine(fit, start_fuel);
  keep_newest(fit);
  apply(fit->values, start_fuel, physics);
}
