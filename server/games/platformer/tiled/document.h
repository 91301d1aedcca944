/* A file of Tiled's, whether XML or JSON, as a document laid out like its JSON. */
#pragma once

#include "server/support/json.h"

/* `kind` is "map", "tileset" or "template". Keys that are never asked for are no error. */
JsonDocument *tiled_open(Span text, const char *kind, Error *error);

/* Positions and sizes, in pixels or in tiles. */
enum { TILED_COORDINATE_LIMIT = 1000000 };

static inline double tiled_number_or(Json object, const char *key, double fallback) {
  return json_number_or(object, key, -TILED_COORDINATE_LIMIT, TILED_COORDINATE_LIMIT, fallback);
}
