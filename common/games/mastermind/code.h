/* Mastermind's codes, and the answer to a guess. */
#pragma once

#include "common/base/error.h"
#include "common/base/span.h"

/* Within these limits pegs * colours is at most 64, which a Code relies on. */
enum {
  CODE_PEG_LIMIT = 8,
  CODE_COLOUR_LIMIT = 12,
  CODE_COUNT_LIMIT = 1000000,
  CODE_GUESS_LIMIT = 100,
  CODE_ANSWER_LIMIT = (CODE_PEG_LIMIT + 1) * (CODE_PEG_LIMIT + 2) / 2,
};

typedef struct CodeRules {
  int pegs, colours;
  int guesses; /* allowed in a run */
  int count;   /* of codes, which are numbered from 0 in alphabetical order */
} CodeRules;

bool code_rules_make(int64_t pegs, int64_t colours, int64_t guesses, CodeRules *rules,
                     Error *error);

/* The score of a run that does not find its secret. */
static inline int code_miss_score(const CodeRules *rules) {
  return 2 * rules->guesses;
}

/* A letter for each peg, from A. */
typedef struct CodeName {
  char letters[CODE_PEG_LIMIT + 1];
} CodeName;

CodeName code_name(const CodeRules *rules, int number);
bool code_parse(const CodeRules *rules, Span letters, int *number, Error *error);

/* Each colour has `pegs` bits in each mask. */
typedef struct Code {
  uint64_t places; /* where it stands */
  uint64_t tally;  /* how often, in unary */
} Code;

Code code_numbered(const CodeRules *rules, int number);

typedef struct CodeAnswer {
  int black; /* pegs of the right colour in the right place */
  int white; /* of the right colour in a wrong place */
} CodeAnswer;

static inline CodeAnswer code_answer(Code guess, Code secret) {
  int black = __builtin_popcountll(guess.places & secret.places);
  return (CodeAnswer){black, __builtin_popcountll(guess.tally & secret.tally) - black};
}

/* Numbers the answers without gaps. All black comes last. */
static inline int code_answer_number(CodeAnswer answer) {
  int pegs = answer.black + answer.white;
  return pegs * (pegs + 1) / 2 + answer.black;
}
