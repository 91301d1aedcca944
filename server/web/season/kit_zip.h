/* A starter kit as a zip archive, which is a valid submission as it is. */
#pragma once

#include "server/kits/kits.h"

/* Its files lie in one folder, named after the game. */
bool kit_zip_add(Text *out, const KitLanguage *language, const Game *game, Error *error);
