/* Makes rally maps. */
#pragma once

#include "server/games/game.h"

extern const MapStyle rally_styles[];

bool rally_generate(const GenerateRequest *request, Text *json, Error *error);
