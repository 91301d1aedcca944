/* The two bots that search. */
#pragma once

#include "client/runtime/strategy.h"

extern const Strategy rally_champion, rally_racer;
