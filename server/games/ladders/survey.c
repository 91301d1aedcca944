/* What `map check` reports of a word list and its puzzles. */
#include "common/base/alloc.h"
#include "server/games/ladders/difficulty.h"
#include "server/games/ladders/world.h"
#include "server/games/report.h"

/* Following each ring only to its next word gives the same groups and bridges as all its edges
 * would, in linear time. Each group gets a breadth-first tree. An edge outside the tree closes a
 * cycle, whose words are merged, and the edges of the tree that stay unmerged are the bridges.
 * A depth-first search would be shorter, but it waits for memory at every word. */
typedef struct Forest {
  const WordGraph *graph;
  int *order; /* the words, as the searches reached them */
  int count;
  bool *reached;
  int *parents; /* NO_WORD for a root */
  int *depths;
  int *leaders; /* towards the highest word that each is merged with */
} Forest;

static void add_node(Forest *forest, int word, int parent) {
  forest->order[forest->count++] = forest->leaders[word] = word;
  forest->reached[word] = true;
  forest->parents[word] = parent;
  forest->depths[word] = parent == NO_WORD ? 0 : forest->depths[parent] + 1;
}

/* Gives the size of the root's group. */
static int grow_tree(Forest *forest, int root) {
  const WordGraph *graph = forest->graph;
  int start = forest->count;
  add_node(forest, root, NO_WORD);
  for (const int *word = forest->order + start; word < forest->order + forest->count; word++) {
    word_prefetch_ahead(graph, word, forest->order + forest->count);
    for (int place = 0; place < graph->letters; place++)
      if (!forest->reached[word_graph_next(graph, *word, place)])
        add_node(forest, word_graph_next(graph, *word, place), *word);
  }
  return forest->count - start;
}

static int leader_of(int *leaders, int word) {
  for (; leaders[word] != word; word = leaders[word])
    leaders[word] = leaders[leaders[word]];
  return word;
}

static void merge_cycle(Forest *forest, int a, int b) {
  while ((a = leader_of(forest->leaders, a)) != (b = leader_of(forest->leaders, b))) {
    int lower = forest->depths[a] > forest->depths[b] ? a : b;
    forest->leaders[lower] = forest->parents[lower];
  }
}

static void merge_cycles(Forest *forest) {
  const WordGraph *graph = forest->graph;
  for (int word = 0; word < graph->count; word++) {
    for (int place = 0; place < graph->letters; place++) {
      int next = word_graph_next(graph, word, place);
      if (forest->leaders[word] != forest->leaders[next] && next != forest->parents[word] &&
          word != forest->parents[next])
        merge_cycle(forest, word, next);
    }
  }
}

static int count_bridges(const Forest *forest, int start, int count) {
  int bridges = 0;
  for (const int *word = forest->order + start; count--; word++)
    bridges += forest->leaders[*word] == *word && forest->parents[*word] != NO_WORD;
  return bridges;
}

/* A word has an edge to each word that is before it in one of its rings. */
static int64_t count_edges(const WordGraph *graph) {
  uint8_t *before = NEW(uint8_t, graph->count);
  int64_t edges = 0;
  for (int place = 0; place < graph->letters; place++) {
    for (int word = 0; word < graph->count; word++) {
      int next = word_graph_next(graph, word, place);
      before[word] = next < word ? before[next] + 1 : 0;
      edges += before[word];
    }
  }
  free(before);
  return edges;
}

static void survey(const WordGraph *graph, cJSON *row) {
  int words = graph->count, loners = 0, groups = 0, biggest = 0, biggest_start = 0;
  Forest forest = {graph,           NEW(int, words), 0, NEW(bool, words), NEW(int, words),
                   NEW(int, words), NEW(int, words)};
  for (int word = 0; word < words; word++) {
    int size = forest.reached[word] ? 0 : grow_tree(&forest, word);
    loners += size == 1;
    groups += size > 1;
    if (size > biggest) {
      biggest = size;
      biggest_start = forest.count - size;
    }
  }
  merge_cycles(&forest);
  cJSON_AddNumberToObject(row, "length", graph->letters);
  cJSON_AddNumberToObject(row, "words", graph->count);
  cJSON_AddNumberToObject(row, "edges", (double)count_edges(graph));
  cJSON_AddNumberToObject(row, "loners", loners);
  cJSON_AddNumberToObject(row, "groups", groups);
  cJSON_AddNumberToObject(row, "biggest", biggest);
  cJSON_AddNumberToObject(row, "bridges", count_bridges(&forest, 0, words));
  cJSON_AddNumberToObject(row, "bridges_in_biggest",
                          count_bridges(&forest, biggest_start, biggest));
  free(forest.order);
  free(forest.reached);
  free(forest.parents);
  free(forest.depths);
  free(forest.leaders);
}

static void add_word(cJSON *row, const char *key, const WordGraph *graph, int word) {
  char *spelling = alloc_format("%.*s", graph->letters, word_graph_spelling(graph, word).data);
  cJSON_AddStringToObject(row, key, spelling);
  free(spelling);
}

static void describe_puzzles(const LaddersMap *map, cJSON *table) {
  LadderDifficulty difficulty = {0};
  for (const LadderPuzzle *it = map->puzzles; it < map->puzzles + map->puzzle_count; it++) {
    word_flood_between(&difficulty.flood, it->graph, it->from, it->to);
    ladder_difficulty_measure(&difficulty, it->graph);
    cJSON *row = report_add_row(table);
    add_word(row, "from", it->graph, it->from);
    add_word(row, "to", it->graph, it->to);
    cJSON_AddNumberToObject(row, "steps", it->shortest);
    report_add_tenths(row, "choices", ladder_difficulty_choices(&difficulty, it->to));
  }
  ladder_difficulty_free(&difficulty);
}

void ladders_describe(const void *opaque, cJSON *report) {
  const LaddersMap *map = opaque;
  cJSON_AddNumberToObject(report, "words", map->lexicon.count);
  cJSON_AddNumberToObject(report, "skipped_lines", map->skipped_lines);
  cJSON_AddNumberToObject(report, "step_limit", map->step_limit);
  describe_puzzles(map, cJSON_AddArrayToObject(report, "puzzles"));
  cJSON *lengths = cJSON_AddArrayToObject(report, "lengths");
  for (int letters = 1; letters <= WORD_LETTER_LIMIT; letters++) {
    /* The map is shared and stays as it is, so a length without puzzles is linked in a copy. */
    const WordGraph *shared = &map->lexicon.graphs[letters];
    WordGraph graph = *shared;
    word_graph_link(&graph);
    if (graph.count)
      survey(&graph, report_add_row(lengths));
    if (!shared->rings)
      free(graph.rings);
  }
}
