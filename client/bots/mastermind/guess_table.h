/* One decision: the secrets that are still possible, the guesses worth weighing, and the answer
 * that each guess would get from each secret. In a large game both are samples. */
#pragma once

#include "common/games/mastermind/code.h"

enum { GUESS_TABLE_SECRET_LIMIT = 2500, GUESS_TABLE_GUESS_LIMIT = 5000 };

/* An index into a guess table's guesses. Every secret is one of them. */
typedef uint16_t GuessIndex;

typedef struct GuessTable {
  const CodeRules *rules;
  int possible; /* how many codes are, before sampling */
  int win;      /* the number of the all-black answer */
  int guess_count, secret_count;
  int numbers[GUESS_TABLE_GUESS_LIMIT]; /* each guess's code, in ascending order */
  GuessIndex secrets[GUESS_TABLE_SECRET_LIMIT];
  const uint8_t *answers[GUESS_TABLE_GUESS_LIMIT]; /* [secret][guess] */
  uint8_t storage[];
} GuessTable;

/* `codes` holds every code, and `possible` at least one of their numbers, ascending. Release it
 * with free(). */
GuessTable *guess_table_create(const CodeRules *rules, const Code *codes, const int *possible,
                               int count);

/* How many of some secrets would give each answer to a guess. */
typedef struct Split {
  uint16_t sizes[CODE_ANSWER_LIMIT];
} Split;

static inline void guess_table_split(const GuessTable *table, const GuessIndex *secrets, int count,
                                     int guess, Split *split) {
  *split = (Split){{0}};
  for (int i = 0; i < count; i++)
    split->sizes[table->answers[secrets[i]][guess]]++;
}

/* The ways to choose. Each gives a code's number. */

/* Knuth's rule: the least worst case; then a possible code; then the first in order. */
int guess_table_knuth(const GuessTable *table, int guesses_left);
/* Searches for the least total of guesses over all the secrets. */
int guess_table_search(const GuessTable *table, int guesses_left);
