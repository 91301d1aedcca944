/* Words of one length, joined where they differ in one letter. Edges are not stored: the words
 * that agree everywhere but at one place form a ring, so memory grows with the letters alone. */
#pragma once

#include "common/base/text.h"

enum { WORD_LETTER_LIMIT = 32, WORD_COUNT_LIMIT = 1000000, NO_WORD = -1 };
enum { WORD_NEIGHBOUR_LIMIT = 25 * WORD_LETTER_LIMIT };

/* Whether it is 1 to WORD_LETTER_LIMIT of the letters a to z. */
bool word_is_plain(Span word);

/* {0} is empty. Add the words, then link them. They are numbered from 0 as they come. */
typedef struct WordGraph {
  int letters;
  int count;
  Text spellings;  /* end to end */
  uint32_t *slots; /* a hash table of words */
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

static inline int word_graph_next(const WordGraph *graph, int word, int place) {
  return graph->rings[word * graph->letters + place];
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
    walk->neighbour = word_graph_next(graph, walk->neighbour, walk->place);
    if (walk->neighbour != walk->word)
      return true;
  }
  return false;
}

/* For a breadth-first search, which knows long before which word's rings it will read. */
__attribute__((always_inline)) static inline void
word_prefetch_ahead(const WordGraph *graph, const int *next, const int *end) {
  enum { AHEAD = 12 };
  if (end - next > AHEAD)
    __builtin_prefetch(&graph->rings[next[AHEAD] * graph->letters]);
}
