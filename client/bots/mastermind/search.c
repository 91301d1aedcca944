/* Branch and bound over whole strategies. The cost of a set of secrets is the total of guesses
 * that finding each of them takes. At each node only the `width` most promising guesses are
 * tried, and the width doubles until the work allowed is spent. Work is counted, not timed, so a
 * busy machine gets the same guesses. */
#include "client/bots/mastermind/guess_table.h"
#include "common/base/alloc.h"

#include <math.h>

enum {
  WIDTH_LIMIT = 128,
  /* Table look-ups for the first guess. Later ones get their secrets' share of it. */
  WORK_ALLOWED = 400000000,
  /* From this many secrets on, guesses whose parts have the same sizes are taken for mirror
   * images. That stands in for working out the symmetries that earlier guesses have left. */
  MIRROR_SECRETS = 40,
  ESTIMATE_SCALE = 64,
};

typedef struct Search {
  const GuessTable *table;
  int width;
  int64_t work_left;
  /* By the size of a set: a cost that no strategy beats, and a likely one times ESTIMATE_SCALE. */
  int floors[GUESS_TABLE_SECRET_LIMIT + 1];
  int estimates[GUESS_TABLE_SECRET_LIMIT + 1];
} Search;

typedef struct Node {
  const GuessIndex *secrets;
  int count;
  int guesses_left;
} Node;

typedef struct Plan {
  int cost;
  GuessIndex guess;
} Plan;

typedef struct Candidate {
  GuessIndex guess;
  int floor, estimate;
  uint64_t signature;
} Candidate;

/* The most promising first. */
typedef struct Shortlist {
  Candidate candidates[WIDTH_LIMIT];
  int count;
} Shortlist;

static void fill_costs(Search *search) {
  /* No guess gets all black but for one white, which leaves `win - 1` answers to go on from. */
  int branches = search->table->win > 2 ? search->table->win - 1 : 1;
  double usual_branches = 1 + 0.6 * branches;
  int depth = 1;
  int level_size = 1;
  for (int size = 1, room = 1; size <= search->table->secret_count; size++, room--) {
    if (!room) {
      depth++;
      room = level_size *= branches;
    }
    search->floors[size] = search->floors[size - 1] + depth;
    double likely = size * (1 + log(size) / log(usual_branches));
    search->estimates[size] = (int)(ESTIMATE_SCALE * fmax(likely, search->floors[size]));
  }
}

/* Equal for guesses that are not both worth trying. */
static uint64_t signature_of(const Search *search, Node node, int guess, const Split *split) {
  const uint64_t multiplier = 0x9e3779b97f4a7c15U;
  uint64_t signature = 0;
  if (node.count >= MIRROR_SECRETS) {
    for (int answer = 0; answer <= search->table->win; answer++)
      signature = (signature + split->sizes[answer]) * multiplier;
    return signature;
  }
  /* Parts are named in order of appearance, so the answers that they got do not matter. */
  uint8_t names[CODE_ANSWER_LIMIT] = {0};
  uint8_t parts = 1;
  names[search->table->win] = parts;
  for (int i = 0; i < node.count; i++) {
    uint8_t *name = &names[search->table->answers[node.secrets[i]][guess]];
    if (!*name)
      *name = ++parts;
    signature = (signature + *name) * multiplier;
  }
  return signature;
}

static void consider(const Search *search, Node node, int guess, int bound, Shortlist *list) {
  Split split;
  guess_table_split(search->table, node.secrets, node.count, guess, &split);
  Candidate candidate = {.guess = guess, .floor = node.count};
  for (int answer = 0; answer < search->table->win; answer++) {
    candidate.floor += search->floors[split.sizes[answer]];
    candidate.estimate += search->estimates[split.sizes[answer]];
  }
  bool tells_nothing = candidate.estimate == search->estimates[node.count];
  if (candidate.floor >= bound || tells_nothing)
    return;
  int place = list->count;
  while (place && candidate.estimate < list->candidates[place - 1].estimate)
    place--;
  if (place == search->width)
    return;
  candidate.signature = signature_of(search, node, guess, &split);
  for (int i = place; i-- && list->candidates[i].estimate == candidate.estimate;)
    if (list->candidates[i].signature == candidate.signature)
      return;
  list->count += list->count < search->width;
  memmove(&list->candidates[place + 1], &list->candidates[place],
          (list->count - 1 - place) * sizeof candidate);
  list->candidates[place] = candidate;
}

static Plan solve(Search *search, Node node, int bound);

/* The cost of starting with the candidate, or at least `bound`. */
static int cost_of(Search *search, Node node, const Candidate *candidate, int bound) {
  const GuessTable *table = search->table;
  Split split;
  guess_table_split(table, node.secrets, node.count, candidate->guess, &split);
  int starts[CODE_ANSWER_LIMIT + 1] = {0};
  for (int answer = 0; answer <= table->win; answer++)
    starts[answer] = split.sizes[answer] + (answer ? starts[answer - 1] : 0);
  GuessIndex parts[GUESS_TABLE_SECRET_LIMIT];
  for (int i = node.count; i--;)
    parts[--starts[table->answers[node.secrets[i]][candidate->guess]]] = node.secrets[i];
  search->work_left -= 3 * node.count + table->win;

  int cost = candidate->floor;
  for (int answer = 0; answer < table->win && cost < bound; answer++) {
    Node part = {parts + starts[answer], split.sizes[answer], node.guesses_left - 1};
    if (part.count) {
      cost -= search->floors[part.count];
      cost += solve(search, part, bound - cost).cost;
    }
  }
  return cost;
}

/* Looks among `guesses`, or among all if that is NULL, for a better plan than `best`. */
static void improve(Search *search, Node node, const GuessIndex *guesses, int count, Plan *best) {
  Shortlist list;
  list.count = 0;
  for (int i = 0; i < count; i++)
    consider(search, node, guesses ? guesses[i] : i, best->cost, &list);
  search->work_left -= (int64_t)count * (node.count + search->table->win);
  if (list.count && best->cost == INT32_MAX)
    best->guess = list.candidates[0].guess;
  for (int i = 0; i < list.count && search->work_left > 0; i++) {
    if (list.candidates[i].floor >= best->cost)
      continue;
    int cost = cost_of(search, node, &list.candidates[i], best->cost);
    if (cost < best->cost && search->work_left > 0)
      *best = (Plan){cost, list.candidates[i].guess};
  }
}

/* The best plan found; its cost is at least `bound` if none costs less. */
static Plan solve(Search *search, Node node, int bound) {
  const GuessTable *table = search->table;
  Plan best = {bound, node.secrets[0]};
  if (node.count == 1 || node.guesses_left == 1) {
    int miss_penalty = code_miss_score(table->rules) - table->rules->guesses;
    best.cost = node.count + (node.count - 1) * miss_penalty;
    return best;
  }
  if (node.count == 2)
    return (Plan){search->floors[2], best.guess};
  /* A guess that cannot win costs at least two for each secret, which a small set often beats. */
  if (node.count <= table->win + 1)
    improve(search, node, node.secrets, node.count, &best);
  if (best.cost > 2 * node.count)
    improve(search, node, NULL, table->guess_count, &best);
  return best;
}

int guess_table_search(const GuessTable *table, int guesses_left) {
  Search *search = NEW(Search, 1);
  search->table = table;
  fill_costs(search);
  /* A deep search would only fit itself to a sample, so that gets the most promising guess. */
  if (table->secret_count == table->possible)
    search->work_left = (int64_t)WORK_ALLOWED * table->possible / table->rules->count;
  Node root = {table->secrets, table->secret_count, guesses_left};
  search->width = 1;
  Plan best = solve(search, root, INT32_MAX);
  while (search->work_left > 0 && search->width < WIDTH_LIMIT) {
    search->width *= 2;
    Plan plan = solve(search, root, best.cost);
    best = plan.cost < best.cost ? plan : best;
  }
  free(search);
  return table->numbers[best.guess];
}
