#include "common/base/trig.h"

#include <math.h>
#include <sleef.h>

static _Thread_local bool uses_system;

void trig_use_system(bool used) {
  uses_system = used;
}

/* SLEEF promises the same bits everywhere for its "cinz" functions. */
SineCosine trig_sincos(double angle) {
  if (uses_system)
    return (SineCosine){sin(angle), cos(angle)};
  Sleef_double_2 both = Sleef_cinz_sincosd1_u35purec(angle);
  return (SineCosine){both.x, both.y};
}

double trig_atan2(double y, double x) {
  return uses_system ? atan2(y, x) : Sleef_cinz_atan2d1_u35purec(y, x);
}

double trig_asin(double sine) {
  return uses_system ? asin(sine) : Sleef_cinz_asind1_u35purec(sine);
}

double trig_acos(double cosine) {
  return uses_system ? acos(cosine) : Sleef_cinz_acosd1_u35purec(cosine);
}

double trig_log(double value) {
  return uses_system ? log(value) : Sleef_cinz_logd1_u35purec(value);
}

double trig_pow(double base, double exponent) {
  return uses_system ? pow(base, exponent) : Sleef_cinz_powd1_u10purec(base, exponent);
}
