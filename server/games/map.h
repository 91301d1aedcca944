/* A loaded map of any game. */
#pragma once

#include "server/games/game.h"

/* A file that the map names. */
typedef struct Attachment {
  char *path; /* as the map spells it */
  Text contents;
} Attachment;

struct MapFiles {
  char *folder;      /* NULL if the disk must not be read: only the attachments exist */
  bool regular_only; /* so that someone else's level cannot name a pipe or a device */
  Attachment *attachments;
  size_t count, capacity;
};

typedef struct Map {
  const Game *game;
  char *name;
  Text source; /* with `files`, the whole map */
  MapFiles files;
  MapFacts facts;
  int only_run; /* counted from 1, after map_keep_run(); otherwise 0 */
  void *data;   /* the game's */
  /* Set where the map came out of a recording, and used unless options say otherwise. */
  const Rules *recorded_rules;
  Seed recorded_seed;
} Map;

/* Loads a map from its JSON. Takes over `files`, also on failure. Errors do not name the map. */
Map *map_parse(const char *name, Span source, MapFiles files, Error *error);

/* A fresh map's JSON. `style` may be NULL for the default, `settings` ("KEY=VALUE") for none. */
bool map_generate(const Game *game, const char *style, uint64_t seed, const StringList *settings,
                  Text *source, Error *error);

typedef struct ImportSource {
  Span text;
  MapFiles files; /* map_import() takes these over */
  Text *notes;    /* optional */
} ImportSource;
bool map_import(const Importer *importer, ImportSource from, const StringList *settings,
                Text *source, Error *error);

/* Makes trials on a whole map play one of its runs alone, counted from 1. */
bool map_keep_run(Map *map, int64_t run, Error *error);

void map_free(Map *map);
