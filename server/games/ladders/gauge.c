#include "server/games/ladders/gauge.h"

#include "common/base/alloc.h"

void ladder_gauge_start(LadderGauge *gauge, const WordGraph *graph, int origin, int goal,
                        int step_limit) {
  gauge->graph = graph;
  word_flood(&gauge->flood, graph, origin, goal, step_limit);
  RESERVE(gauge->sums, gauge->capacity, graph->count);
  for (int i = 0; i < gauge->flood.reached; i++)
    gauge->sums[gauge->flood.order[i]] = 0;
  gauge->work += gauge->flood.reached;
}

/* Works back from `word`, so it reads only the words on shortest ladders to it. Gives the sum of
 * choices on the way there. */
static int sum_before(LadderGauge *gauge, int word) {
  const int *steps = gauge->flood.steps;
  int least = steps[word] ? INT32_MAX : 0;
  int choices = 0;
  for (WordWalk walk = word_walk(word); word_walk_on(gauge->graph, &walk); choices++) {
    if (!steps[word] || steps[walk.neighbour] != steps[word] - 1)
      continue;
    if (!gauge->sums[walk.neighbour])
      sum_before(gauge, walk.neighbour);
    least = gauge->sums[walk.neighbour] < least ? gauge->sums[walk.neighbour] : least;
  }
  gauge->sums[word] = least + choices;
  gauge->work += choices;
  return least;
}

double ladder_gauge_choices(LadderGauge *gauge, int end) {
  return (double)sum_before(gauge, end) / gauge->flood.steps[end];
}

void ladder_gauge_free(LadderGauge *gauge) {
  word_flood_free(&gauge->flood);
  free(gauge->sums);
}
