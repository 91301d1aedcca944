/* A two-seat result as a win rate and an Elo difference. */
#pragma once

#include "server/results/sequential.h"

typedef struct WinRate {
  double rate;      /* from 0 to 1; a draw is half a win */
  double low, high; /* its 95 % interval */
} WinRate;

/* `shares` has had each pair as sequential_add(shares, 0, the share of its two games won). */
WinRate win_rate_of(const Sequential *shares);

/* The lead in rating at which that rate is expected. Infinite at 0 and 1. */
double win_rate_elo(double rate);
