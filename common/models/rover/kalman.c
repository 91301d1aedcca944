#include "common/models/rover/kalman.h"

#include "common/base/geometry.h"

static double dot(const double *a, const double *b) {
  double sum = 0;
  for (int i = 0; i < KALMAN_SIZE; i++)
    sum += a[i] * b[i];
  return sum;
}

void kalman_advance(Kalman *filter) {
  double carried[KALMAN_SIZE][KALMAN_SIZE];
  for (int i = 0; i < KALMAN_SIZE; i++)
    for (int j = 0; j < KALMAN_SIZE; j++)
      carried[i][j] = dot(filter->slopes[i], filter->covariance[j]);
  for (int i = 0; i < KALMAN_SIZE; i++)
    for (int j = 0; j <= i; j++)
      filter->covariance[i][j] = filter->covariance[j][i] = dot(carried[i], filter->slopes[j]);
  for (int i = 0; i < KALMAN_SIZE; i++)
    for (int j = 0; j < KALMAN_SIZE; j++)
      filter->slopes[i][j] = i == j;
}

static double spread_of(const Kalman *filter, KalmanReading reading) {
  return reading.variance + greater(filter->covariance[reading.index][reading.index], 0);
}

double kalman_surprise(const Kalman *filter, const double *state, KalmanReading reading) {
  double residual = reading.value - state[reading.index];
  return residual * residual / spread_of(filter, reading);
}

double kalman_measure(Kalman *filter, double *state, KalmanReading reading) {
  double residual = reading.value - state[reading.index];
  double weight = 1 / spread_of(filter, reading);
  double gain[KALMAN_SIZE];
  for (int i = 0; i < KALMAN_SIZE; i++)
    gain[i] = filter->covariance[i][reading.index];
  for (int i = 0; i < KALMAN_SIZE; i++) {
    state[i] += gain[i] * residual * weight;
    for (int j = 0; j < KALMAN_SIZE; j++)
      filter->covariance[i][j] -= gain[i] * gain[j] * weight;
  }
  return (residual * residual * weight - trig_log(reading.variance * weight)) / 2;
}

void kalman_reset(Kalman *filter, int index, double variance) {
  for (int i = 0; i < KALMAN_SIZE; i++) {
    filter->covariance[i][index] = filter->covariance[index][i] = 0;
    filter->slopes[index][i] = i == index;
  }
  filter->covariance[index][index] = variance;
}
