#include "client/bots/mastermind/guess_table.h"

#include "common/base/alloc.h"
#include "common/base/random.h"

/* Selection sampling: asked of each item in turn, it takes exactly `wanted` of them, or all. */
static bool takes(Random *random, int wanted, int items_left) {
  return random_between(random, 0, items_left - 1) < wanted;
}

static void choose_codes(GuessTable *table, const int *possible) {
  Random random = random_seeded(0, 0);
  int secrets_wanted = GUESS_TABLE_SECRET_LIMIT;
  if (secrets_wanted > table->possible)
    secrets_wanted = table->possible;
  int others_wanted = GUESS_TABLE_GUESS_LIMIT - secrets_wanted;
  int others_left = table->rules->count - secrets_wanted;
  for (int number = 0, next = 0; number < table->rules->count; number++) {
    bool is_secret = false;
    if (next < table->possible && possible[next] == number)
      is_secret = takes(&random, secrets_wanted - table->secret_count, table->possible - next++);
    if (is_secret)
      table->secrets[table->secret_count++] = table->guess_count;
    else if (takes(&random, others_wanted, others_left--))
      others_wanted--;
    else
      continue;
    table->numbers[table->guess_count++] = number;
  }
}

GuessTable *guess_table_create(const CodeRules *rules, const Code *codes, const int *possible,
                               int count) {
  size_t rows = count < GUESS_TABLE_SECRET_LIMIT ? count : GUESS_TABLE_SECRET_LIMIT;
  size_t columns = rules->count < GUESS_TABLE_GUESS_LIMIT ? rules->count : GUESS_TABLE_GUESS_LIMIT;
  GuessTable *table = alloc_zeroed(1, sizeof(GuessTable) + rows * columns);
  table->rules = rules;
  table->possible = count;
  table->win = code_answer_number((CodeAnswer){rules->pegs, 0});
  choose_codes(table, possible);
  for (size_t row = 0; row < rows; row++) {
    uint8_t *answers = table->storage + row * columns;
    Code secret = codes[table->numbers[table->secrets[row]]];
    for (size_t guess = 0; guess < columns; guess++)
      answers[guess] = code_answer_number(code_answer(codes[table->numbers[guess]], secret));
    table->answers[table->secrets[row]] = answers;
  }
  return table;
}

int guess_table_knuth(const GuessTable *table, int guesses_left) {
  (void)guesses_left;
  int best = 0;
  int best_rank = INT32_MAX;
  for (int guess = 0; guess < table->guess_count; guess++) {
    Split split;
    guess_table_split(table, table->secrets, table->secret_count, guess, &split);
    int worst_case = 0;
    for (int answer = 0; answer <= table->win; answer++)
      worst_case = split.sizes[answer] > worst_case ? split.sizes[answer] : worst_case;
    int rank = 2 * worst_case + !split.sizes[table->win];
    if (rank < best_rank) {
      best_rank = rank;
      best = guess;
    }
  }
  return table->numbers[best];
}
