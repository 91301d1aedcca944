/* The short maps on which a bot is checked. */
#pragma once

#include "server/games/map.h"

/* The map that `writer` gives, or without one the game's usual course. NULL on failure. */
Map *course_open(const Game *game, CourseWriter *writer, Error *error);
