#include "server/games/ladders/difficulty.h"

#include "common/base/alloc.h"

/* The farthest words, which are most of a flood, lead nowhere and so need not be read. */
int64_t ladder_difficulty_measure(LadderDifficulty *difficulty, const WordGraph *graph) {
  const int *steps = difficulty->flood.steps, *order = difficulty->flood.order;
  const int *end = order + difficulty->flood.reached;
  int *sums = RESERVE(difficulty->sums, difficulty->capacity, graph->count);
  for (const int *word = order; word < end; word++)
    sums[*word] = word == order ? 0 : INT32_MAX;
  int64_t edges = 0;
  for (const int *word = order; steps[*word] < steps[end[-1]]; word++) {
    word_prefetch_ahead(graph, word, end);
    int neighbours[WORD_NEIGHBOUR_LIMIT], count = 0;
    for (WordWalk walk = word_walk(*word); word_walk_on(graph, &walk);)
      neighbours[count++] = walk.neighbour;
    for (const int *next = neighbours; next < neighbours + count; next++)
      if (steps[*next] > steps[*word] && sums[*word] + count < sums[*next])
        sums[*next] = sums[*word] + count;
    edges += count;
  }
  return edges;
}

void ladder_difficulty_free(LadderDifficulty *difficulty) {
  word_flood_free(&difficulty->flood);
  free(difficulty->sums);
}
