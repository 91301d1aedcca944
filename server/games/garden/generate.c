/* Deals boards that can be solved. It lays out blank tiles in a snowflake, takes them off in free
 * pairs, and only then says what each pair was. Gold is in the centre, and goes last. */
#include "common/base/alloc.h"
#include "server/games/garden/world.h"

enum { STANDARD, SMALL, SIGHT };

const MapStyle garden_styles[] = {
    [STANDARD] = {"standard", "55 tiles (--set boards, elements, salt, life, metals, sight)"},
    [SMALL] = {"small", "31 tiles"},
    [SIGHT] = {"sight", "55 tiles, shown to bots as pictures"},
    {0}};

enum { ELEMENTS = 4, METALS = 5, TURNS_OF_HEXAGON = 6, ORBITS = GARDEN_CELLS / TURNS_OF_HEXAGON };
/* Beyond this the board has no room for a choice of shapes, and a search has too many. */
enum { DEALT_TILE_LIMIT = 67 };

/* Tiles of each element, of salt, and of each of life and death; metals below gold. */
typedef struct Mix {
  int elements, salt, life, metals;
} Mix;

typedef struct Pair {
  char letters[2];
} Pair;

static int pair_count(Mix mix) {
  return (ELEMENTS * mix.elements + mix.salt) / 2 + mix.life + mix.metals;
}

/* In the order of one solution. */
static void choose_pairs(Random *random, Mix mix, Pair *pairs) {
  int count = 0;
  for (int i = 0; i < ELEMENTS * mix.elements / 2; i++)
    pairs[count++] = (Pair){{GARDEN_LETTERS[i % ELEMENTS], GARDEN_LETTERS[i % ELEMENTS]}};
  random_shuffle(random, pairs, count, sizeof *pairs);
  /* Two salts either go together or split a pair of one element, and so become needed. */
  for (int i = 0, unsplit = count; i < mix.salt / 2; i++) {
    Pair *pair = &pairs[count++];
    *pair = (Pair){{'T', 'T'}};
    if (unsplit && random_between(random, 0, 2)) {
      pair->letters[0] = pairs[--unsplit].letters[1];
      pairs[unsplit].letters[1] = 'T';
    }
  }
  for (int i = 0; i < mix.life + mix.metals; i++)
    pairs[count++] = i < mix.life ? (Pair){{'L', 'D'}} : (Pair){{'Q', 0}};
  random_shuffle(random, pairs, count, sizeof *pairs);
  for (int i = 0, metal = GARDEN_GOLD - mix.metals; i < count; i++)
    if (pairs[i].letters[0] == 'Q')
      pairs[i].letters[1] = GARDEN_LETTERS[metal++];
}

/* Whole orbits of the six turns about the centre, but for the last. */
static CellSet random_snowflake(Random *random, int count) {
  Hex orbits[ORBITS];
  int found = 0;
  for (int east = 1; east <= GARDEN_ROWS / 2; east++)
    for (int south = 0; east + south <= GARDEN_ROWS / 2; south++)
      orbits[found++] = (Hex){east, south};
  random_shuffle(random, orbits, ORBITS, sizeof *orbits);
  CellSet cells = garden_set_of(GARDEN_CENTRE);
  for (int i = 0; i < count; i++) {
    Hex *hex = &orbits[i / TURNS_OF_HEXAGON];
    *hex = (Hex){-hex->south, hex->east + hex->south};
    cells |= garden_set_at(*hex);
  }
  return cells;
}

/* The fewer tiles are free at the start, the more of a puzzle it is. */
static CellSet tight_snowflake(Random *random, int count) {
  enum { CANDIDATES = 24 };
  CellSet best = random_snowflake(random, count);
  for (int i = 1; i < CANDIDATES; i++) {
    CellSet cells = random_snowflake(random, count);
    if (garden_count(garden_free(cells)) < garden_count(garden_free(best)))
      best = cells;
  }
  return best;
}

static CellSet random_cell(Random *random, CellSet cells) {
  for (int skip = random_between(random, 0, garden_count(cells) - 1); skip; skip--)
    cells &= cells - 1;
  return garden_first(cells);
}

/* False in the rare case that too few tiles come free. */
static bool try_deal(Random *random, Mix mix, BoardText *board) {
  Pair pairs[GARDEN_CELLS / 2];
  choose_pairs(random, mix, pairs);
  CellSet tiles = tight_snowflake(random, 2 * pair_count(mix));
  memset(board->cells, GARDEN_EMPTY, GARDEN_CELLS);
  board->cells[GARDEN_CENTRE] = GARDEN_LETTERS[GARDEN_GOLD];
  for (int i = 0; i < pair_count(mix); i++) {
    CellSet free_tiles = garden_free(tiles) & ~garden_set_of(GARDEN_CENTRE);
    if (garden_count(free_tiles) < 2)
      return false;
    for (int side = 0; side < 2; side++) {
      CellSet tile = random_cell(random, free_tiles);
      free_tiles ^= tile;
      tiles ^= tile;
      board->cells[garden_cell(tile)] = pairs[i].letters[side];
    }
  }
  return true;
}

static Mix read_mix(Json settings, Mix mix) {
  mix.elements = (int)json_integer_or(settings, "elements", 0, GARDEN_CELLS, mix.elements);
  mix.salt = (int)json_integer_or(settings, "salt", 0, GARDEN_CELLS, mix.salt);
  mix.life = (int)json_integer_or(settings, "life", 0, GARDEN_CELLS, mix.life);
  mix.metals = (int)json_integer_or(settings, "metals", 0, METALS, mix.metals);
  return mix;
}

bool garden_generate(const GenerateRequest *request, Text *map, Error *error) {
  enum { DEFAULT_BOARDS = 5 };
  Json settings = request->settings;
  Mix mix = read_mix(settings, request->style == SMALL ? (Mix){4, 2, 2, 4} : (Mix){8, 4, 4, 5});
  size_t count = json_integer_or(settings, "boards", 1, GARDEN_BOARD_LIMIT, DEFAULT_BOARDS);
  bool sight = json_bool_or(settings, "sight", request->style == SIGHT);
  if (mix.elements % 2 || mix.salt % 2)
    return FAIL(error, "\"elements\" and \"salt\" must be even");
  if (2 * pair_count(mix) + 1 > DEALT_TILE_LIMIT)
    return FAIL(error, "that makes %d tiles; the limit is %d", 2 * pair_count(mix) + 1,
                DEALT_TILE_LIMIT);
  BoardText *boards = NEW(BoardText, count);
  Random random = random_seeded(request->seed, 0);
  for (size_t dealt = 0; dealt < count;)
    dealt += try_deal(&random, mix, &boards[dealt]);
  garden_write_map(boards, count, sight, map);
  free(boards);
  return true;
}
