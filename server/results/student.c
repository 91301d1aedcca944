#include "server/results/student.h"

#include <math.h>

/* Beyond this the value changes by less than a part in 500, and staying here errs on the safe
 * side. */
enum { FREEDOM_LIMIT = 1000, BISECTIONS = 50 };

/* The chance that |t| < sqrt(freedom) tan(angle), by the finite series for whole degrees. */
static double chance_within(int freedom, double angle) {
  double cosine = cos(angle);
  int power = freedom % 2;
  double sum = 0;
  for (double term = power ? cosine : 1; power <= freedom - 2; power += 2) {
    sum += term;
    term *= cosine * cosine * (power + 1) / (power + 2);
  }
  return freedom % 2 ? (angle + sin(angle) * sum) / M_PI_2 : sin(angle) * sum;
}

double student_critical(int64_t freedom, double chance) {
  int degrees = freedom < FREEDOM_LIMIT ? (int)freedom : FREEDOM_LIMIT;
  double low = 0;
  double high = M_PI_2;
  for (int i = 0; i < BISECTIONS; i++) {
    double middle = (low + high) / 2;
    *(chance_within(degrees, middle) < 1 - chance ? &low : &high) = middle;
  }
  return sqrt(degrees) * tan(high);
}
