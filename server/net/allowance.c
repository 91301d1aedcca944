#include "server/net/allowance.h"

#include "common/base/geometry.h"

enum { LOOKS = 20 };
/* The kernel counts CPU time in hundredths of a second. */
static const double shortest_period_s = 0.01, longest_period_s = 0.5;

/* Ends a bot that is always busy and yet gets nowhere. */
static double longest_wait_s(const Allowance *allowance) {
  return 100 * allowance->cpu_limit_s + 60;
}

Allowance allowance_begin(double cpu_limit_s, double sleep_limit_s) {
  return (Allowance){.cpu_limit_s = cpu_limit_s,
                     .sleep_limit_s = sleep_limit_s,
                     .period_s = clamp(cpu_limit_s / LOOKS, shortest_period_s, longest_period_s),
                     .first_cpu_s = -1};
}

AllowanceState allowance_charge(Allowance *allowance, Activity activity) {
  if (allowance->first_cpu_s < 0)
    allowance->first_cpu_s = activity.cpu_s;
  allowance->waited_s += allowance->period_s;
  allowance->slept_s += activity.busy ? 0 : allowance->period_s;
  if (activity.cpu_s - allowance->first_cpu_s > allowance->cpu_limit_s)
    return ALLOWANCE_COMPUTED;
  bool over = allowance->slept_s > allowance->sleep_limit_s ||
              allowance->waited_s > longest_wait_s(allowance);
  return over ? ALLOWANCE_SLEPT : ALLOWANCE_LEFT;
}
