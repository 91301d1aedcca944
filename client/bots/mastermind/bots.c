/* Mastermind's bots differ only in how they choose. A choice depends on nothing but the answers
 * of its own run, so each is worked out once and kept in a tree. */
#include "client/bots/mastermind/guess_table.h"
#include "client/runtime/strategy.h"
#include "common/base/alloc.h"

typedef struct Decision {
  int guess;
  uint32_t next[CODE_ANSWER_LIMIT]; /* by answer; 0 until it is needed */
} Decision;

typedef struct Clue {
  Code guess;
  int answer;
} Clue;

typedef struct Breaker {
  int (*choose)(const GuessTable *table, int guesses_left); /* NULL: the first possible code */
  CodeRules rules;
  Code *codes;   /* all of them; NULL before `I` */
  int *possible; /* room for all of them */
  Decision *decisions;
  size_t decision_count, decision_capacity;
} Breaker;

/* `pegs colours guesses` */
static bool learn_rules(Breaker *breaker, Span tokens, Error *error) {
  int64_t pegs = 0;
  int64_t colours = 0;
  int64_t guesses = 0;
  if (breaker->codes || !span_integer(&tokens, &pegs) || !span_integer(&tokens, &colours) ||
      !span_integer(&tokens, &guesses))
    return FAIL(error, "expected one \"I pegs colours guesses\"");
  if (!code_rules_make(pegs, colours, guesses, &breaker->rules, error))
    return false;
  breaker->codes = NEW(Code, breaker->rules.count);
  breaker->possible = NEW(int, breaker->rules.count);
  for (int number = 0; number < breaker->rules.count; number++)
    breaker->codes[number] = code_numbered(&breaker->rules, number);
  return true;
}

static int list_possible(Breaker *breaker, const Clue *clues, int clue_count) {
  int count = 0;
  for (int number = 0; number < breaker->rules.count; number++) {
    int left = clue_count;
    while (left && code_answer_number(code_answer(clues[left - 1].guess, breaker->codes[number])) ==
                       clues[left - 1].answer)
      left--;
    if (!left)
      breaker->possible[count++] = number;
  }
  return count;
}

/* Appends the decision that follows these clues. */
static bool decide(Breaker *breaker, const Clue *clues, int clue_count, Error *error) {
  int count = list_possible(breaker, clues, clue_count);
  if (!count)
    return FAIL(error, "no code fits the server's answers");
  int guess = breaker->possible[0];
  int guesses_left = breaker->rules.guesses - clue_count;
  if (breaker->choose && count > 2 && guesses_left > 1) {
    GuessTable *table =
        guess_table_create(&breaker->rules, breaker->codes, breaker->possible, count);
    guess = breaker->choose(table, guesses_left);
    free(table);
  }
  RESERVE(breaker->decisions, breaker->decision_capacity, breaker->decision_count + 1);
  breaker->decisions[breaker->decision_count++] = (Decision){.guess = guess};
  return true;
}

/* `guess black white`, where the guess must be the one that was made. */
static bool read_clue(const Breaker *breaker, Span *tokens, int guess, Clue *clue, Error *error) {
  int64_t black = 0;
  int64_t white = 0;
  CodeName name = code_name(&breaker->rules, guess);
  if (!span_is(span_word(tokens), name.letters) || !span_integer(tokens, &black) ||
      !span_integer(tokens, &white) || black < 0 || black >= breaker->rules.pegs || white < 0 ||
      white > breaker->rules.pegs - black)
    return FAIL(error, "expected the answer to the guess %s", name.letters);
  *clue = (Clue){breaker->codes[guess], code_answer_number((CodeAnswer){(int)black, (int)white})};
  return true;
}

static bool answer_prompt(Breaker *breaker, Span history, Link *link, Error *error) {
  Clue clues[CODE_GUESS_LIMIT];
  size_t at = 0;
  if (!breaker->codes)
    return FAIL(error, "asked to guess before \"I\" gave the rules");
  if (!breaker->decision_count && !decide(breaker, NULL, 0, error))
    return false;
  for (int count = 1; span_trim(history).length; count++) {
    Clue *clue = &clues[count - 1];
    if (count == breaker->rules.guesses)
      return FAIL(error, "asked for more guesses than the rules allow");
    if (!read_clue(breaker, &history, breaker->decisions[at].guess, clue, error))
      return false;
    if (!breaker->decisions[at].next[clue->answer]) {
      if (!decide(breaker, clues, count, error))
        return false;
      breaker->decisions[at].next[clue->answer] = breaker->decision_count - 1;
    }
    at = breaker->decisions[at].next[clue->answer];
  }
  text_format(&link->out, "guess %s;",
              code_name(&breaker->rules, breaker->decisions[at].guess).letters);
  return true;
}

static bool receive(void *bot, Span message, Link *link, Error *error) {
  if (span_is(span_word(&message), "I"))
    return learn_rules(bot, message, error);
  span_word(&message); /* the time */
  return !link->prompt || answer_prompt(bot, message, link, error);
}

static void *create_simple(void) {
  return NEW(Breaker, 1);
}

static void *create_knuth(void) {
  Breaker *breaker = create_simple();
  breaker->choose = guess_table_knuth;
  return breaker;
}

static void *create_champion(void) {
  Breaker *breaker = create_simple();
  breaker->choose = guess_table_search;
  return breaker;
}

static void destroy(void *bot) {
  Breaker *breaker = bot;
  free(breaker->codes);
  free(breaker->possible);
  free(breaker->decisions);
  free(breaker);
}

static const Strategy champion = {"champion", "searches for the least total of guesses",
                                  create_champion, receive, destroy};
static const Strategy knuth = {"knuth", "the guess with the least worst case", create_knuth,
                               receive, destroy};
static const Strategy simple = {"simple", "the first code that fits every answer", create_simple,
                                receive, destroy};
static const Strategy *const strategies[] = {&champion, &knuth, &simple, NULL};

const GameBots mastermind_bots = {
    .game = "mastermind", .turn_based = true, .strategies = strategies};
