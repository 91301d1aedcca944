#include "common/games/mastermind/code.h"

bool code_rules_make(int64_t pegs, int64_t colours, int64_t guesses, CodeRules *rules,
                     Error *error) {
  if (pegs < 1 || pegs > CODE_PEG_LIMIT || colours < 2 || colours > CODE_COLOUR_LIMIT ||
      guesses < 1 || guesses > CODE_GUESS_LIMIT)
    return FAIL(error, "a game has 1 to %d pegs, 2 to %d colours and 1 to %d guesses",
                CODE_PEG_LIMIT, CODE_COLOUR_LIMIT, CODE_GUESS_LIMIT);
  int count = 1;
  for (int peg = 0; peg < pegs; peg++)
    count *= (int)colours;
  if (count > CODE_COUNT_LIMIT)
    return FAIL(error, "%d pegs in %d colours make %d codes; the limit is %d", (int)pegs,
                (int)colours, count, CODE_COUNT_LIMIT);
  *rules = (CodeRules){(int)pegs, (int)colours, (int)guesses, count};
  return true;
}

CodeName code_name(const CodeRules *rules, int number) {
  CodeName name = {{0}};
  for (int peg = rules->pegs; peg--; number /= rules->colours)
    name.letters[peg] = (char)('A' + number % rules->colours);
  return name;
}

bool code_parse(const CodeRules *rules, Span letters, int *number, Error *error) {
  bool valid = letters.length == (size_t)rules->pegs;
  *number = 0;
  for (size_t peg = 0; valid && peg < letters.length; peg++) {
    int colour = letters.data[peg] - 'A';
    valid = colour >= 0 && colour < rules->colours;
    *number = *number * rules->colours + colour;
  }
  return valid ||
         FAIL(error, "a code is %d letters from A to %c", rules->pegs, 'A' + rules->colours - 1);
}

Code code_numbered(const CodeRules *rules, int number) {
  Code code = {0, 0};
  int seen[CODE_COLOUR_LIMIT] = {0};
  for (int peg = rules->pegs; peg--; number /= rules->colours) {
    int colour = number % rules->colours;
    code.places |= UINT64_C(1) << (colour * rules->pegs + peg);
    code.tally |= UINT64_C(1) << (colour * rules->pegs + seen[colour]++);
  }
  return code;
}
