/* Other programs' levels as maps. These have the form of Importer.convert. */
#pragma once

#include "server/games/platformer/map.h"

bool platformer_import_smb(const ImportRequest *request, Text *out, Error *error);
bool platformer_import_kid_icarus(const ImportRequest *request, Text *out, Error *error);
bool platformer_import_lode_runner(const ImportRequest *request, Text *out, Error *error);
bool platformer_import_tiled(const ImportRequest *request, Text *out, Error *error);

/* Other games let the player jump above the screen, but the top of a level here is a ceiling. */
enum { SKY_ROWS = 3 };

/* Adds empty rows above the level, and solid ones below it. */
bool platformer_extend_level(Level *level, int above, int below, Error *error);

/* For a level that goes from left to right: marks a start and an exit where there is none, and
 * says so in `notes` unless that is NULL. */
bool platformer_supply_ends(Level *level, Text *notes, Error *error);

/* Writes the draft with the weakest physics that solve it. What `settings` says always stands. */
bool platformer_write_import(Draft *draft, const ImportRequest *request, const char *source,
                             Text *out, Error *error);
