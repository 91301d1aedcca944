/* Finds the maps that a command line names. */
#pragma once

#include "server/games/map.h"
#include "server/support/fingerprint.h"

#define MAP_OPERAND_HELP                                                                           \
  "A MAP is a file, a recording, a folder, a shipped map's name, a game's name (all its maps), "   \
  "or\n"                                                                                           \
  "GAME:STYLE:SEED for a generated one. STYLE may be \"all\", and SEED a range such as 1-20."

/* `operand` is a file, a shipped map's name ("canyon", "rover/canyon"), or GAME:STYLE:SEED for a
 * generated map. Errors start with the operand. */
Map *map_open(const char *operand, Error *error);

/* Of its source and the files that it names. */
Fingerprint map_fingerprint(const Map *map);

enum { MAP_LIST_LIMIT = 100000 };

typedef struct MapList {
  Map **maps;
  char **operands; /* for each map, an operand that gives it alone */
  size_t count, capacity;
} MapList;

/* Also takes a folder, or a game's name, for all its maps; and GAME:STYLE:FIRST-LAST, where STYLE
 * may be "all". Fails if there are no operands. Call map_list_free() either way. */
bool map_list_open(MapList *list, const StringList *operands, Error *error);
/* The same, but it leaves each of `maps` NULL, for the caller to map_open() when needed. */
bool map_list_expand(MapList *list, const StringList *operands, Error *error);
/* The same for a game's shipped maps, as "GAME/NAME". */
bool map_list_shipped(MapList *list, const Game *game, Error *error);
/* Keeps only the first mention of each file or recipe, and of opened maps with the same name and
 * contents. */
void map_list_drop_repeats(MapList *list);
/* Does that to an opened list. A store knows a map by its name, so a second, different "canyon"
 * then becomes "canyon (2)", or the next such name that no map has. */
void map_list_tell_names_apart(MapList *list);

void map_list_free(MapList *list);
