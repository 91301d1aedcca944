/* The hex garden's board and rules, on bit boards. Messages number the 91 cells row by row; here
 * a cell is a bit of a skewed grid, in which each of the six neighbours is one shift away. */
#pragma once

#include "common/base/error.h"
#include "common/base/span.h"

enum { GARDEN_ROWS = 11, GARDEN_CELLS = 91, GARDEN_CENTRE = 45 };

/* A letter for each kind of tile, in the order of GardenKind. */
#define GARDEN_LETTERS "FWAETLDQ012345"
#define GARDEN_EMPTY '_'

typedef enum GardenKind {
  GARDEN_FIRE,
  GARDEN_WATER,
  GARDEN_AIR,
  GARDEN_EARTH,
  GARDEN_SALT,
  GARDEN_LIFE,
  GARDEN_DEATH,
  GARDEN_QUICKSILVER,
  GARDEN_LEAD, /* then tin, iron, copper and silver */
  GARDEN_GOLD = GARDEN_LEAD + 5,
  GARDEN_KINDS,
} GardenKind;

/* GARDEN_KINDS for anything that is no tile's letter. */
GardenKind garden_kind(char letter);

static inline int garden_row_length(int row) {
  return row <= GARDEN_ROWS / 2 ? GARDEN_ROWS / 2 + 1 + row : GARDEN_ROWS + GARDEN_ROWS / 2 - row;
}

/* Steps from the centre: `east` along a row, and `south` down and to the right. */
typedef struct Hex {
  int east, south;
} Hex;

Hex garden_hex(int cell);

typedef unsigned __int128 CellSet;

CellSet garden_set_at(Hex hex);

static inline CellSet garden_set_of(int cell) {
  return garden_set_at(garden_hex(cell));
}

static inline CellSet garden_first(CellSet set) {
  return set & -set;
}

static inline int garden_count(CellSet set) {
  return __builtin_popcountll((uint64_t)set) + __builtin_popcountll((uint64_t)(set >> 64));
}

/* The number of the set's first cell. */
int garden_cell(CellSet set);

/* The tiles that have three empty neighbours in a row. */
CellSet garden_free(CellSet tiles);

typedef struct Board {
  CellSet tiles;
  CellSet kinds[GARDEN_KINDS]; /* as dealt: taking a tile changes only `tiles` */
} Board;

/* A letter or GARDEN_EMPTY for each cell. */
typedef struct BoardText {
  char cells[GARDEN_CELLS + 1];
} BoardText;

bool garden_parse(Span cells, Board *board, Error *error);
BoardText garden_text(const Board *board);

/* The free tiles, without the metals that must wait for a baser one. */
CellSet garden_playable(const Board *board);

/* The tiles that a kind pairs with. */
CellSet garden_partners(const Board *board, GardenKind kind);

/* Free tiles have empty neighbours, so there are far fewer than this many legal moves. */
enum { GARDEN_MOVE_LIMIT = GARDEN_CELLS * GARDEN_CELLS / 2 };

/* Lists each legal move, as the one or two tiles that it takes. Gives their number. */
int garden_moves(const Board *board, CellSet *moves);
