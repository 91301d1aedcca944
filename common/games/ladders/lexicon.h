/* Words of every length. */
#pragma once

#include "common/base/error.h"
#include "common/games/ladders/graph.h"

/* {0} is empty. */
typedef struct Lexicon {
  WordGraph graphs[WORD_LETTER_LIMIT + 1]; /* by length; each is linked when it is needed */
  int count;
} Lexicon;

/* Fails if the word is not plain, or is one too many. A repeated word counts once. */
bool lexicon_add(Lexicon *lexicon, Span word, Error *error);

/* The linked graph of the words as long as `word`, and its number there. NULL if it is missing. */
const WordGraph *lexicon_find(Lexicon *lexicon, Span word, int *number, Error *error);

void lexicon_free(Lexicon *lexicon);
