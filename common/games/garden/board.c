#include "common/games/garden/board.h"

/* A row has one more bit than the longest needs, so that no shift wraps onto a cell. */
enum { RADIUS = GARDEN_ROWS / 2, STRIDE = GARDEN_ROWS + 1 };

GardenKind garden_kind(char letter) {
  GardenKind kind = 0;
  while (kind < GARDEN_KINDS && GARDEN_LETTERS[kind] != letter)
    kind++;
  return kind;
}

Hex garden_hex(int cell) {
  int row = 0;
  while (cell >= garden_row_length(row))
    cell -= garden_row_length(row++);
  return (Hex){cell - (row < RADIUS ? row : RADIUS), row - RADIUS};
}

CellSet garden_set_at(Hex hex) {
  return (CellSet)1 << ((hex.south + RADIUS) * STRIDE + hex.east + RADIUS);
}

int garden_cell(CellSet set) {
  int bit = garden_count(garden_first(set) - 1);
  int row = bit / STRIDE;
  int cell = bit % STRIDE - (row < RADIUS ? RADIUS - row : 0);
  while (row--)
    cell += garden_row_length(row);
  return cell;
}

CellSet garden_free(CellSet tiles) {
  /* The cells that have a tile on that side. */
  CellSet east = tiles >> 1;
  CellSet south_east = tiles >> STRIDE;
  CellSet south_west = tiles >> (STRIDE - 1);
  CellSet west = tiles << 1;
  CellSet north_west = tiles << STRIDE;
  CellSet north_east = tiles << (STRIDE - 1);
  CellSet hemmed_in = (east | south_east | south_west) & (south_east | south_west | west) &
                      (south_west | west | north_west) & (west | north_west | north_east) &
                      (north_west | north_east | east) & (north_east | east | south_east);
  return tiles & ~hemmed_in;
}

bool garden_parse(Span cells, Board *board, Error *error) {
  *board = (Board){0};
  if (cells.length != GARDEN_CELLS)
    return FAIL(error, "a board has %d cells, not %zu", GARDEN_CELLS, cells.length);
  for (int cell = 0; cell < GARDEN_CELLS; cell++) {
    if (cells.data[cell] == GARDEN_EMPTY)
      continue;
    GardenKind kind = garden_kind(cells.data[cell]);
    if (kind == GARDEN_KINDS)
      return FAIL(error, "cell %d is none of _" GARDEN_LETTERS, cell);
    board->kinds[kind] |= garden_set_of(cell);
    board->tiles |= board->kinds[kind];
  }
  return true;
}

BoardText garden_text(const Board *board) {
  BoardText text = {{0}};
  memset(text.cells, GARDEN_EMPTY, GARDEN_CELLS);
  for (GardenKind kind = 0; kind < GARDEN_KINDS; kind++)
    for (CellSet rest = board->kinds[kind] & board->tiles; rest; rest &= rest - 1)
      text.cells[garden_cell(rest)] = GARDEN_LETTERS[kind];
  return text;
}

CellSet garden_playable(const Board *board) {
  CellSet playable = garden_free(board->tiles);
  GardenKind metal = GARDEN_LEAD;
  while (metal < GARDEN_GOLD && !(board->kinds[metal] & board->tiles))
    metal++;
  while (++metal < GARDEN_KINDS)
    playable &= ~board->kinds[metal];
  return playable;
}

CellSet garden_partners(const Board *board, GardenKind kind) {
  const CellSet *kinds = board->kinds;
  switch (kind) {
  case GARDEN_SALT:
    return kinds[GARDEN_FIRE] | kinds[GARDEN_WATER] | kinds[GARDEN_AIR] | kinds[GARDEN_EARTH] |
           kinds[GARDEN_SALT];
  case GARDEN_LIFE:
    return kinds[GARDEN_DEATH];
  case GARDEN_DEATH:
    return kinds[GARDEN_LIFE];
  case GARDEN_QUICKSILVER: {
    CellSet metals = 0;
    for (GardenKind metal = GARDEN_LEAD; metal < GARDEN_GOLD; metal++)
      metals |= kinds[metal];
    return metals;
  }
  case GARDEN_GOLD:
    return 0;
  default:
    return kind < GARDEN_SALT ? kinds[kind] | kinds[GARDEN_SALT] : kinds[GARDEN_QUICKSILVER];
  }
}

int garden_moves(const Board *board, CellSet *moves) {
  CellSet unlisted = garden_playable(board);
  int count = 0;
  for (CellSet gold = unlisted & board->kinds[GARDEN_GOLD]; gold; gold &= gold - 1)
    moves[count++] = garden_first(gold);
  /* Metals come up as the partners of quicksilver. */
  for (GardenKind kind = 0; kind <= GARDEN_QUICKSILVER; kind++) {
    while (unlisted & board->kinds[kind]) {
      CellSet tile = garden_first(unlisted & board->kinds[kind]);
      unlisted ^= tile;
      for (CellSet others = unlisted & garden_partners(board, kind); others; others &= others - 1)
        moves[count++] = tile | garden_first(others);
    }
  }
  return count;
}
