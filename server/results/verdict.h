/* How a game between two entries went for one of them. */
#pragma once

#include <stdint.h>

typedef enum Verdict { VERDICT_WON, VERDICT_DREW, VERDICT_LOST, VERDICT_KINDS } Verdict;

typedef struct Record {
  int64_t games[VERDICT_KINDS];
} Record;

static inline Verdict verdict_of(double own_score, double other_score) {
  return own_score < other_score   ? VERDICT_WON
         : own_score > other_score ? VERDICT_LOST
                                   : VERDICT_DREW;
}

static inline const char *verdict_word(Verdict verdict) {
  return (const char *[]){"won", "drew", "lost"}[verdict];
}

static inline void records_add_game(Record *one, double one_score, Record *other,
                                    double other_score) {
  one->games[verdict_of(one_score, other_score)]++;
  other->games[verdict_of(other_score, one_score)]++;
}
