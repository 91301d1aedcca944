#include "common/games/ladders/lexicon.h"

bool lexicon_add(Lexicon *lexicon, Span word, Error *error) {
  if (!word_is_plain(word))
    return FAIL(error, "a word is 1 to %d letters from a to z, not %s", WORD_LETTER_LIMIT,
                span_quote(word).text);
  lexicon->count += word_graph_add(&lexicon->graphs[word.length], word);
  return lexicon->count <= WORD_COUNT_LIMIT ||
         FAIL(error, "a list has at most %d words", WORD_COUNT_LIMIT);
}

const WordGraph *lexicon_find(Lexicon *lexicon, Span word, int *number, Error *error) {
  WordGraph *graph = &lexicon->graphs[word.length <= WORD_LETTER_LIMIT ? word.length : 0];
  *number = word_graph_find(graph, word);
  if (*number == NO_WORD) {
    error_set(error, "%s is not in the word list", span_quote(word).text);
    return NULL;
  }
  word_graph_link(graph);
  return graph;
}

void lexicon_free(Lexicon *lexicon) {
  for (int letters = 1; letters <= WORD_LETTER_LIMIT; letters++)
    word_graph_free(&lexicon->graphs[letters]);
}
