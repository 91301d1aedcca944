#include "common/games/ladders/flood.h"

#include "common/base/alloc.h"

/* Wipes only what the last flood touched, so that a short one costs little on a large graph. */
static void start(WordFlood *flood, int word_count, int origin) {
  for (int i = 0; i < flood->reached; i++) {
    flood->steps[flood->order[i]] = -1;
    flood->rings_seen[flood->order[i]] = 0;
  }
  if (flood->capacity < word_count) {
    word_flood_free(flood);
    flood->steps = NEW(int, word_count);
    flood->order = NEW(int, word_count);
    flood->rings_seen = NEW(uint32_t, word_count);
    flood->from_goal = NULL;
    flood->capacity = word_count;
    memset(flood->steps, 0xff, word_count * sizeof *flood->steps);
  }
  flood->steps[origin] = 0;
  flood->order[0] = origin;
  flood->reached = 1;
  flood->expanded = 0;
}

static int frontier_size(const WordFlood *flood) {
  return flood->reached - flood->expanded;
}

/* Goes one step further. With `to_goal`, only to words that are `left` steps from the goal. */
static void spread(WordFlood *flood, const WordGraph *graph, const int *to_goal, int left) {
  for (int end = flood->reached; flood->expanded < end; flood->expanded++) {
    word_prefetch_ahead(graph, flood->order + flood->expanded, flood->order + flood->reached);
    int word = flood->order[flood->expanded];
    for (int place = 0; place < graph->letters; place++) {
      uint32_t ring = UINT32_C(1) << place;
      if (flood->rings_seen[word] & ring)
        continue;
      for (int other = word; (other = word_graph_next(graph, other, place)) != word;) {
        if (to_goal && to_goal[other] != left)
          continue;
        flood->rings_seen[other] |= ring;
        if (flood->steps[other] < 0) {
          flood->steps[other] = flood->steps[word] + 1;
          flood->order[flood->reached++] = other;
        }
      }
    }
  }
}

void word_flood(WordFlood *flood, const WordGraph *graph, int origin, int step_limit) {
  start(flood, graph->count, origin);
  for (int step = 0; step < step_limit && frontier_size(flood); step++)
    spread(flood, graph, NULL, 0);
}

/* The steps that `other` has to a word of the frontier, or -1 if it has reached none. */
static int meeting(const WordFlood *flood, const WordFlood *other) {
  int steps = -1;
  for (int i = flood->expanded; i < flood->reached && steps < 0; i++)
    steps = other->steps[flood->order[i]];
  return steps;
}

/* Two floods that meet half way reach far fewer words than one that goes all the way. */
void word_flood_between(WordFlood *flood, const WordGraph *graph, int origin, int goal) {
  start(flood, graph->count, origin);
  if (!flood->from_goal)
    flood->from_goal = NEW(WordFlood, 1);
  WordFlood *back = flood->from_goal, *sides[] = {flood, back};
  start(back, graph->count, goal);
  for (int side = 0; meeting(sides[side], sides[!side]) < 0;) {
    side = frontier_size(back) < frontier_size(flood);
    if (!frontier_size(sides[side]))
      return;
    spread(sides[side], graph, NULL, 0);
  }
  for (int left = meeting(flood, back) - 1; left >= 0; left--)
    spread(flood, graph, back->steps, left);
}

void word_flood_free(WordFlood *flood) {
  if (flood->from_goal)
    word_flood_free(flood->from_goal);
  free(flood->from_goal);
  free(flood->steps);
  free(flood->order);
  free(flood->rings_seen);
}
