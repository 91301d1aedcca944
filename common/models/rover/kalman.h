/* The covariance of an extended Kalman filter of four numbers. The caller keeps the numbers, and
 * moves them with the real physics. */
#pragma once

enum { KALMAN_SIZE = 4 };

typedef struct Kalman {
  double covariance[KALMAN_SIZE][KALMAN_SIZE];
  /* Of each number now, by each as it was at the last kalman_advance(). The caller adds to them. */
  double slopes[KALMAN_SIZE][KALMAN_SIZE];
} Kalman;

/* A measurement of one of the numbers. */
typedef struct KalmanReading {
  int index;
  double value, variance;
} KalmanReading;

/* Carries the covariance along the slopes, and starts them afresh. */
void kalman_advance(Kalman *filter);

/* The square of the reading's distance from what is expected, in standard deviations. */
double kalman_surprise(const Kalman *filter, const double *state, KalmanReading reading);

/* Corrects `state`. Gives the reading's negative log likelihood, with its variance as the unit. */
double kalman_measure(Kalman *filter, double *state, KalmanReading reading);

/* Makes one number independent of the others. */
void kalman_reset(Kalman *filter, int index, double variance);
