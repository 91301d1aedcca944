#include "client/bots/lander/rounding.h"

static double spool(const Task *task) {
  return task->physics.power_rate * lander_step_seconds(task->mission);
}

static double power_before(const Task *task, const Powers *powers, int step) {
  return step ? powers->at[step - 1] : task->start.controls.power;
}

/* Now and then a whole unit further down, where the engine is neither off nor at full power. */
static void round_down(const Task *task, const Powers *fractions, double straying, Random *random,
                       Powers *whole) {
  const LanderPhysics *physics = &task->physics;
  whole->steps = fractions->steps;
  for (int i = 0; i < whole->steps; i++) {
    double power = floor(fractions->at[i] + 0.1), before = power_before(task, whole, i);
    power -= power < physics->most_power && random_uniform(random, 0, 8) < straying;
    whole->at[i] = clamp(clamp(power, before - spool(task), before + spool(task)),
                         physics->least_power, physics->most_power);
  }
}

/* The step at which one more unit brings the running sum nearest to what it `lacks`; -1 if the
 * engine allows it nowhere. */
static int neediest_step(const Task *task, const Powers *fractions, const Powers *whole,
                         const double *lacks) {
  int best = -1;
  double most = -INFINITY, gain = 0, full = task->physics.most_power;
  for (int i = whole->steps - 1; i >= 0; i--) {
    gain += 2 * lacks[i] - 1;
    double after = i + 1 < whole->steps ? whole->at[i + 1] : full;
    double room = lesser(full, lesser(power_before(task, whole, i), after) + spool(task));
    /* Where the fractions wanted no more, power is worth little. */
    double merit = gain - (fractions->at[i] < whole->at[i] + 0.05 ? whole->steps : 0);
    if (whole->at[i] < room && merit > most) {
      most = merit;
      best = i;
    }
  }
  return best;
}

bool lander_round_powers(const Task *task, const Powers *fractions, double total, double straying,
                         Random *random, Powers *whole) {
  round_down(task, fractions, straying, random, whole);
  double lacks[LEG_LIMIT] = {0}, sum = 0,
         wanted = 0.2 + random_uniform(random, -straying, straying);
  double drift = random_uniform(random, -straying, straying) * 2 / whole->steps;
  for (int i = 0; i < whole->steps; i++) {
    sum += whole->at[i];
    wanted += fractions->at[i] + drift;
    lacks[i] = wanted - sum;
  }
  int missing = (int)clamp(total - sum, -1, 4 * LEG_LIMIT);
  for (int unit = 0; unit < missing; unit++) {
    int step = neediest_step(task, fractions, whole, lacks);
    if (step < 0)
      return false;
    whole->at[step]++;
    for (int i = step; i < whole->steps; i++)
      lacks[i]--;
  }
  return sum + missing == total && missing >= 0;
}
