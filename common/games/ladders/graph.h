/* Words of one length, joined where they differ in one letter. Edges are not stored: the words
 * that agree everywhere but at one place form a ring, so memory grows with the letters alone. */
#pragma once

#include "common/base/text.h"

enum { WORD_LETTER_LIMIT = 32, WORD_COUNT_LIMIT = 1000000, NO_WORD = -1 };

/* Whether it is 1 to WORD_LETTER_LIMIT of the letters a to z. */
bool word_is_plain(Span word);

/* {0} is empty. Add the words, then link them. They are numbered from 0 as they come. */
typedef struct WordGraph {
  int letters;
  int count;
  Text spellings; /* end to end */
  int *slots;     /* a hash table of words */
  size_t slot_count;
  /* [word * letters + place]: the next word of that ring, which is the one before it in the list,
   * or for its first word its last. NULL until linked. */
  int *rings;
} WordGraph;

/* The word must be plain, and as long as the others. False if it is there already. */
bool word_graph_add(WordGraph *graph, Span word);
void word_graph_link(WordGraph *graph);
void word_graph_free(WordGraph *graph);

/* A word's number, or NO_WORD. */
int word_graph_find(const WordGraph *graph, Span word);

static inline Span word_graph_spelling(const WordGraph *graph, int word) {
  return (Span){graph->spellings.data + (size_t)word * graph->letters, graph->letters};
}

/* Of two words of one length. */
int word_differences(Span a, Span b);

/* `for (WordWalk walk = word_walk(word); word_walk_on(graph, &walk);)` gives each neighbour. */
typedef struct WordWalk {
  int word, place, neighbour;
} WordWalk;

static inline WordWalk word_walk(int word) {
  return (WordWalk){word, 0, word};
}

static inline bool word_walk_on(const WordGraph *graph, WordWalk *walk) {
  for (; walk->place < graph->letters; walk->place++) {
    walk->neighbour = graph->rings[walk->neighbour * graph->letters + walk->place];
    if (walk->neighbour != walk->word)
      return true;
  }
  return false;
}

/* A breadth-first search. {0} is ready, and may be used again on any graph. */
typedef struct WordFlood {
  int *steps; /* for each word, from the origin; -1 where the flood has not come */
  int *order; /* the words reached, nearest first */
  uint32_t *rings_seen;
  int reached, capacity;
} WordFlood;

/* Stops at `goal`, which may be NO_WORD, or after `step_limit` steps. */
void word_flood(WordFlood *flood, const WordGraph *graph, int origin, int goal, int step_limit);
void word_flood_free(WordFlood *flood);
