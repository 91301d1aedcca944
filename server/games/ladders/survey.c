/* What `map check` reports of a word list and its puzzles. */
#include "common/base/alloc.h"
#include "server/games/ladders/gauge.h"
#include "server/games/ladders/world.h"

typedef struct Group {
  int words, bridges;
} Group;

typedef struct Visit {
  int number; /* in the order of arrival, from 1 */
  int lowest; /* the least number that its subtree has an edge to */
} Visit;

typedef struct Step {
  int word, place; /* the next place whose ring is to be followed */
} Step;

/* Depth first, on a stack of its own: a group can be one chain of a million words. An edge of the
 * tree is a bridge unless some other edge leaves the subtree below it. Following each ring only to
 * its next word finds the same groups and bridges as all its edges would, in linear time. */
static Group explore(const WordGraph *graph, int root, Visit *visits, Step *stack) {
  Group group = {.words = 1};
  visits[root] = (Visit){1, 1};
  stack[0] = (Step){root, 0};
  for (int top = 0; top >= 0;) {
    Visit *here = &visits[stack[top].word];
    int parent = top ? stack[top - 1].word : NO_WORD;
    if (stack[top].place < graph->letters) {
      int next = graph->rings[stack[top].word * graph->letters + stack[top].place++];
      if (!visits[next].number) {
        group.words++;
        visits[next] = (Visit){group.words, group.words};
        stack[++top] = (Step){next, 0};
      } else if (next != parent && visits[next].number < here->lowest) {
        here->lowest = visits[next].number;
      }
    } else if (top--) {
      group.bridges += here->lowest == here->number;
      if (here->lowest < visits[parent].lowest)
        visits[parent].lowest = here->lowest;
    }
  }
  return group;
}

/* A word has an edge to each word that is before it in one of its rings. */
static int64_t count_edges(const WordGraph *graph) {
  uint8_t *before = NEW(uint8_t, graph->count);
  int64_t edges = 0;
  for (int place = 0; place < graph->letters; place++) {
    for (int word = 0; word < graph->count; word++) {
      int next = graph->rings[word * graph->letters + place];
      before[word] = next < word ? before[next] + 1 : 0;
      edges += before[word];
    }
  }
  free(before);
  return edges;
}

static void survey(const WordGraph *graph, cJSON *row) {
  Visit *visits = NEW(Visit, graph->count);
  Step *stack = NEW(Step, graph->count);
  Group all = {0};
  Group biggest = {0};
  int loners = 0;
  int groups = 0;
  for (int word = 0; word < graph->count; word++) {
    if (visits[word].number)
      continue;
    Group group = explore(graph, word, visits, stack);

    all.bridges += group.bridges;
    loners += group.words == 1;
    groups += group.words > 1;
    if (group.words > biggest.words)
      biggest = group;
  }
  free(visits);
  free(stack);
  cJSON_AddNumberToObject(row, "length", graph->letters);
  cJSON_AddNumberToObject(row, "words", graph->count);
  cJSON_AddNumberToObject(row, "edges", (double)count_edges(graph));
  cJSON_AddNumberToObject(row, "loners", loners);
  cJSON_AddNumberToObject(row, "groups", groups);
  cJSON_AddNumberToObject(row, "biggest", biggest.words);
  cJSON_AddNumberToObject(row, "bridges", all.bridges);
  cJSON_AddNumberToObject(row, "bridges_in_biggest", biggest.bridges);
}

static cJSON *add_row(cJSON *table) {
  cJSON *row = cJSON_CreateObject();
  cJSON_AddItemToArray(table, row);
  return row;
}

static void add_word(cJSON *row, const char *key, const WordGraph *graph, int word) {
  char *spelling = alloc_format("%.*s", graph->letters, word_graph_spelling(graph, word).data);
  cJSON_AddStringToObject(row, key, spelling);
  free(spelling);
}

static void describe_puzzles(const LaddersMap *map, cJSON *table) {
  LadderGauge gauge = {0};
  for (const LadderPuzzle *it = map->puzzles; it < map->puzzles + map->puzzle_count; it++) {
    ladder_gauge_start(&gauge, it->graph, it->from, it->to, it->shortest);
    cJSON *row = add_row(table);
    add_word(row, "from", it->graph, it->from);
    add_word(row, "to", it->graph, it->to);
    cJSON_AddNumberToObject(row, "steps", it->shortest);
    cJSON_AddNumberToObject(row, "choices", round(10 * ladder_gauge_choices(&gauge, it->to)) / 10);
  }
  ladder_gauge_free(&gauge);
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
      survey(&graph, add_row(lengths));
    if (!shared->rings)
      free(graph.rings);
  }
}
