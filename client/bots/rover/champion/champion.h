/* The strongest rover bot; docs/rover-bots.md explains it. */
#pragma once

#include "client/runtime/strategy.h"

extern const Strategy rover_champion;
