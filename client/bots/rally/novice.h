#pragma once

#include "client/runtime/strategy.h"
#include "common/games/rally/course.h"

extern const Strategy rally_novice;

/* Controls that head for `goal`, round the nearest obstacle. */
RoverControls rally_novice_steer(const RallyCourse *course, const RoverBody *body, Vec goal);
