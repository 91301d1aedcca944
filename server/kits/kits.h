/* Starter bots, built into the program from client/kits. */
#pragma once

#include "server/games/game.h"

enum { KIT_FILE_LIMIT = 6 };

typedef struct KitFile {
  const char *path; /* within the bot's folder */
  const char *text;
  bool executable;
} KitFile;

typedef struct KitBot {
  const char *game;
  const char *text;
} KitBot;

typedef struct KitLanguage {
  const char *name;
  const char *bot_path;
  const KitBot *bots;            /* ends with a row of zeros */
  KitFile files[KIT_FILE_LIMIT]; /* the same for every game, the connection first */
  const char *readme;            /* with {game}, {map}, {bot} and {connection} to fill in */
} KitLanguage;

/* Ends with a row of zeros. */
extern const KitLanguage kit_languages[];

/* NULL on failure; the error lists the names there are. */
const KitLanguage *kit_language_named(const char *name, Error *error);

/* The text of the bot itself, or NULL if the language has no kit for the game. */
const char *kit_bot_text(const KitLanguage *language, const Game *game);

/* All of a kit's files. */
typedef struct Kit {
  KitFile files[KIT_FILE_LIMIT + 2];
  size_t count;
  Text readme; /* the caller frees it, unless gathering failed */
} Kit;

bool kit_gather(Kit *kit, const KitLanguage *language, const Game *game, Error *error);

/* Creates the folder if need be. Writes nothing at all if any of the kit's files is there. */
bool kit_write(const KitLanguage *language, const Game *game, const char *folder, Error *error);

/* Appends the operand of a map to try the kit on. */
void kit_add_first_map(const Game *game, Text *out);
