/* Depth-first search, with salt tried last and dead boards remembered.
 *
 * Taking tiles never hems another in, so a legal move stays legal until one of its tiles goes, and
 * a line that plays it later could play it now. Hence a move that has failed is banned in the rest
 * of that subtree, and each set of moves is tried in one order only. */
#include "common/games/garden/solver.h"

#include "common/base/alloc.h"
#include "common/base/random.h"

enum { BITS = 128, FIRST_MEMORY = 1 << 8, MEMORY_LIMIT = 1 << 21, FIRST_ATTEMPT = 200 };

typedef struct Choice {
  CellSet move;
  int promise;
} Choice;

typedef struct Solver {
  Board board;
  bool must_clear; /* so boards whose counts cannot work out are not worth a look */
  int64_t work_left;
  Random random;
  int noise;            /* the most that chance adds to a move's promise */
  CellSet banned[BITS]; /* for a move's first tile, the other tiles that it must not go with */
  CellSet *dead;        /* a hash table in which a newcomer evicts */
  size_t dead_size, dead_count;
  Choice *choices; /* a stack, with a stretch for each depth */
  size_t choice_count, choice_capacity;
  CellSet moves[GARDEN_MOVE_LIMIT];
  CellSet line[GARDEN_CELLS];
  GardenPlan best;
} Solver;

static CellSet *dead_slot(const Solver *solver, CellSet tiles) {
  Random high = {(uint64_t)(tiles >> 64)};
  Random both = {random_next(&high) ^ (uint64_t)tiles};
  return &solver->dead[random_next(&both) & (solver->dead_size - 1)];
}

static void remember_dead(Solver *solver, CellSet tiles) {
  if (++solver->dead_count > solver->dead_size / 2 && solver->dead_size < MEMORY_LIMIT) {
    CellSet *old = solver->dead;
    size_t old_size = solver->dead_size;
    solver->dead_size *= 2;
    solver->dead = NEW(CellSet, solver->dead_size);
    for (size_t i = 0; i < old_size; i++)
      if (old[i])
        *dead_slot(solver, old[i]) = old[i];
    free(old);
  }
  *dead_slot(solver, tiles) = tiles;
}

static int count_of(const Board *board, GardenKind kind) {
  return garden_count(board->kinds[kind] & board->tiles);
}

/* Each element with an odd count needs a salt, and the other salts must pair off. */
static bool salt_suffices(const Board *board) {
  int spare = count_of(board, GARDEN_SALT);
  for (GardenKind element = GARDEN_FIRE; element < GARDEN_SALT; element++)
    spare -= count_of(board, element) % 2;
  return spare >= 0 && spare % 2 == 0;
}

static bool counts_work_out(const Board *board) {
  int metals = garden_count(garden_partners(board, GARDEN_QUICKSILVER) & board->tiles);
  return salt_suffices(board) && count_of(board, GARDEN_LIFE) == count_of(board, GARDEN_DEATH) &&
         count_of(board, GARDEN_QUICKSILVER) == metals;
}

/* The metals and quicksilvers that could go, were `freed` all the tiles that ever came free. */
static CellSet metals_that_could_go(const Board *board, CellSet freed) {
  CellSet quicksilver = freed & board->kinds[GARDEN_QUICKSILVER];
  CellSet unspent = quicksilver;
  CellSet going = 0;
  for (GardenKind metal = GARDEN_LEAD; metal < GARDEN_GOLD; metal++) {
    CellSet tiles = board->kinds[metal] & board->tiles;
    if (!tiles)
      continue;
    if (!unspent || !(tiles & freed))
      return going;
    going |= (tiles & freed) | quicksilver;
    unspent &= unspent - 1;
    if (tiles & ~freed)
      return going;
  }
  return going | (freed & board->kinds[GARDEN_GOLD]);
}

/* Plays an easier game, in which a tile may go once any partner has come free, even one that is
 * gone. Tiles that stay even then hem each other in for good. */
static bool is_knotted(const Board *board) {
  const CellSet *kinds = board->kinds;
  CellSet freed = 0;
  for (CellSet left = board->tiles; left;) {
    freed |= garden_free(left);
    CellSet going = metals_that_could_go(board, freed);
    for (GardenKind element = GARDEN_FIRE; element < GARDEN_SALT; element++) {
      CellSet pool = freed & (kinds[element] | kinds[GARDEN_SALT]);
      going |= pool & (pool - 1) ? pool : 0;
    }
    if (freed & kinds[GARDEN_LIFE] && freed & kinds[GARDEN_DEATH])
      going |= freed & (kinds[GARDEN_LIFE] | kinds[GARDEN_DEATH]);
    if (!(going & left))
      return true;
    left &= ~going;
  }
  return false;
}

static CellSet *bans_for(Solver *solver, CellSet move) {
  uint64_t low = (uint64_t)move;
  return &solver->banned[low ? __builtin_ctzll(low) : 64 + __builtin_ctzll(move >> 64)];
}

static CellSet last_of(CellSet move) {
  return move & (move - 1) ? move & (move - 1) : move;
}

/* Pushes the moves that are not banned. The more tiles one frees, the more it promises. */
static void push_choices(Solver *solver) {
  enum { PER_FREE_TILE = 16, PER_SALT = 128 };
  const Board *board = &solver->board;
  int count = garden_moves(board, solver->moves);
  RESERVE(solver->choices, solver->choice_capacity, solver->choice_count + count + 1);
  for (const CellSet *move = solver->moves; move < solver->moves + count; move++) {
    if (*bans_for(solver, *move) & last_of(*move))
      continue;
    int promise = PER_FREE_TILE * garden_count(garden_free(board->tiles ^ *move)) +
                  random_between(&solver->random, 0, solver->noise) -
                  (*move & board->kinds[GARDEN_SALT] ? PER_SALT : 0);
    solver->choices[solver->choice_count++] = (Choice){*move, promise};
  }
}

/* Swaps the most promising of the choices from `at` on into that place. */
static CellSet next_move(Solver *solver, size_t at) {
  Choice *choices = solver->choices;
  size_t best = at;
  for (size_t i = at + 1; i < solver->choice_count; i++)
    best = choices[i].promise > choices[best].promise ? i : best;
  Choice chosen = choices[best];
  choices[best] = choices[at];
  choices[at] = chosen;
  return chosen.move;
}

static bool must_stop(const Solver *solver) {
  return !solver->best.tiles_left || solver->work_left <= 0;
}

static void search(Solver *solver, int depth) {
  Board *board = &solver->board;
  solver->work_left--;
  solver->best.visited++;
  if (garden_count(board->tiles) < solver->best.tiles_left) {
    solver->best.tiles_left = garden_count(board->tiles);
    solver->best.count = depth;
    memcpy(solver->best.moves, solver->line, depth * sizeof(CellSet));
  }
  if (*dead_slot(solver, board->tiles) == board->tiles ||
      (solver->must_clear && (!salt_suffices(board) || is_knotted(board))))
    return;
  size_t first = solver->choice_count;
  size_t at = first;
  for (push_choices(solver); at < solver->choice_count && !must_stop(solver); at++) {
    CellSet move = solver->line[depth] = next_move(solver, at);
    board->tiles ^= move;
    search(solver, depth + 1);
    board->tiles ^= move;
    *bans_for(solver, move) |= last_of(move);
  }
  while (at-- > first)
    *bans_for(solver, solver->choices[at].move) &= ~last_of(solver->choices[at].move);
  solver->choice_count = first;
  if (!must_stop(solver))
    remember_dead(solver, board->tiles);
}

/* One early mistake can cost millions of boards, so it starts again and again, for longer each
 * time and in an order shaken by a little or a lot. Dead boards stay dead. False if the work ran
 * out. */
static bool search_with_restarts(Solver *solver, int64_t work) {
  enum { LEAST_NOISE_BITS = 4, MOST_NOISE_BITS = 11, GROWTH_DIVISOR = 64 };
  solver->dead_size = FIRST_MEMORY;
  solver->dead_count = 0;
  solver->dead = NEW(CellSet, solver->dead_size);
  bool finished = false;
  for (int64_t attempt = FIRST_ATTEMPT; work > 0 && !finished;
       attempt += attempt / GROWTH_DIVISOR) {
    solver->work_left = attempt;
    work -= attempt;
    solver->noise = attempt == FIRST_ATTEMPT
                        ? 0
                        : 1 << random_between(&solver->random, LEAST_NOISE_BITS, MOST_NOISE_BITS);
    search(solver, 0);
    finished = solver->work_left > 0 || !solver->best.tiles_left;
  }
  free(solver->dead);
  return finished;
}

GardenPlan garden_solve(const Board *board, int64_t work) {
  Solver *solver = NEW(Solver, 1);
  solver->board = *board;
  solver->best.tiles_left = garden_count(board->tiles);
  solver->must_clear = true;
  bool settled = !counts_work_out(board) || search_with_restarts(solver, work);
  if (settled && solver->best.tiles_left) {
    solver->must_clear = false;
    search_with_restarts(solver, work / 8);
  }
  GardenPlan plan = solver->best;
  plan.certain = settled;
  free(solver->choices);
  free(solver);
  return plan;
}
