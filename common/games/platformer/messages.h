/* The game's messages and commands, each written and read in one place. Readers take what follows
 * the first token. docs/platformer.md gives the formats. */
#pragma once

#include "common/base/text.h"
#include "common/games/platformer/route.h"

enum { PLATFORMER_RUN_LIMIT = 100 };

/* Letters of "lrudjs" in any order; "." or nothing for none. */
bool platformer_read_keys(Span word, Keys *keys);
void platformer_put_keys(Text *out, Keys keys);

void platformer_write_level(Text *out, const Level *level, int runs);
/* Fills and indexes the tiles of a zeroed level, which the caller frees either way. */
bool platformer_read_level(Span rest, Level *level, int *runs, Error *error);

typedef struct SeenPart {
  bool deadly;
  int width;
  Spot spot;
} SeenPart;

typedef struct Sighting {
  int frame;
  Body body; /* without the flags of jumping, which would give constants away */
  Keys keys; /* held in the frame that led here */
  SeenPart parts[LEVEL_PART_LIMIT];
  int part_count;
  Spot target;
} Sighting;

void platformer_write_sighting(Text *out, const Level *level, const Sighting *sighting);
/* The body that comes out is inside the level and outside its blocks. */
bool platformer_read_sighting(Span rest, const Level *level, Sighting *sighting);

/* Runs count from 1 on the wire, and from 0 here. */
void platformer_write_plan(Text *out, int run, const Route *route);
/* Keys for frames that no run reaches are dropped. */
bool platformer_read_plan(Span rest, int *run, Route *route, Error *error);

/* The server's answer to a plan. */
typedef struct Receipt {
  bool accepted;
  int run, start; /* the plan's */
  int frame;      /* the first that had not been played when the plan was read */
} Receipt;

void platformer_write_receipt(Text *out, Receipt receipt);
bool platformer_read_receipt(Span rest, Receipt *receipt);

void platformer_write_coin(Text *out, Spot coin);
