/* The lander's strategies. */
#pragma once

#include "client/runtime/strategy.h"

extern const Strategy lander_champion, lander_soonest;
