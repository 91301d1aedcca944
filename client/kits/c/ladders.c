/* Climbs by a shortest ladder, found by a breadth-first search from both ends. */
#include "connection.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { WORD_SIZE = 64 };
enum { START, GOAL };

typedef struct Word {
  char letters[WORD_SIZE];
  const struct Word *first[2]; /* on the way here from each end; NULL until it is reached */
} Word;

typedef struct Dictionary {
  Word *words; /* sorted */
  int count;
} Dictionary;

static int by_letters(const void *a, const void *b) {
  return strcmp(((const Word *)a)->letters, ((const Word *)b)->letters);
}

static Word word_of(const char *letters) {
  Word word = {0};
  snprintf(word.letters, sizeof word.letters, "%s", letters);
  return word;
}

/* Reads `I step_limit word...`. */
static void read_words(const Connection *server, Dictionary *known) {
  free(known->words);
  *known = (Dictionary){checked(calloc(connection_count(server), sizeof(Word))), 0};
  for (int i = 2; i < connection_count(server); i++)
    known->words[known->count++] = word_of(connection_word(server, i));
  qsort(known->words, known->count, sizeof(Word), by_letters);
}

static Word *find(const Dictionary *known, Word word) {
  return known->count ? bsearch(&word, known->words, known->count, sizeof word, by_letters) : NULL;
}

/* The words that have been reached from one end, nearest first. */
typedef struct Queue {
  Word **words;
  int taken, count;
} Queue;

/* Reaches the words that are one step farther from an end, until it meets one that the other end
 * has reached. Then it gives the first word on the way from the start; otherwise NULL. */
static const Word *widen(const Dictionary *known, Queue *queue, int end) {
  for (int last = queue->count; queue->taken < last; queue->taken++) {
    const Word *word = queue->words[queue->taken];
    for (int place = 0; word->letters[place]; place++) {
      Word changed = *word;
      for (changed.letters[place] = 'a'; changed.letters[place] <= 'z'; changed.letters[place]++) {
        Word *neighbour = find(known, changed);
        if (!neighbour || neighbour->first[end])
          continue;
        neighbour->first[end] = queue->taken ? word->first[end] : neighbour;
        queue->words[queue->count++] = neighbour;
        if (neighbour->first[!end])
          return neighbour->first[START];
      }
    }
  }
  return NULL;
}

/* NULL if no ladder joins them. */
static const Word *next_word(const Dictionary *known, Word *start, Word *goal) {
  Queue queues[2];
  for (int end = START; end <= GOAL; end++) {
    Word *word = end == START ? start : goal;
    queues[end] = (Queue){checked(malloc(known->count * sizeof(Word *))), 0, 1};
    word->first[end] = queues[end].words[0] = word;
  }
  const Word *next = NULL;
  for (int end = START; !next && queues[end].taken < queues[end].count;) {
    next = widen(known, &queues[end], end);
    end = queues[START].count < queues[GOAL].count ? START : GOAL;
  }
  for (int end = START; end <= GOAL; end++) {
    for (int i = 0; i < queues[end].count; i++)
      queues[end].words[i]->first[end] = NULL;
    free((void *)queues[end].words);
  }
  return next;
}

/* Answers `T time word goal`. */
static void climb(Connection *server, const Dictionary *known) {
  Word *word = find(known, word_of(connection_word(server, 2)));
  Word *goal = find(known, word_of(connection_word(server, 3)));
  const Word *next = word && goal ? next_word(known, word, goal) : NULL;
  if (!next)
    fail("no ladder leads on from %s", connection_word(server, 2));
  connection_draw_label(server, "7fd4ff", (Point){3.5, 0.4}, next->letters);
  connection_send(server, "go %s", next->letters);
}

int main(int argc, char **argv) {
  Connection *server = connection_open("ladders", argc, argv);
  Dictionary known = {0};
  for (char kind; (kind = connection_next(server));) {
    if (kind == 'I')
      read_words(server, &known);
    else if (kind == 'T')
      climb(server, &known);
  }
  free(known.words);
  return 0;
}
