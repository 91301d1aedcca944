#include "server/contest/comparison.h"

#include "common/base/alloc.h"
#include "server/referee/result.h"
#include "server/results/win_rate.h"
#include "server/support/columns.h"
#include "server/support/json_writer.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

static double loss(const Regression *pair) {
  return pair->scores[CANDIDATE] - pair->scores[BASELINE];
}

static void free_regression(Regression *pair) {
  free(pair->map);
  free(pair->failures);
  free(pair->command);
}

static void add_to_total(Side *total, const Side *side) {
  total->score += side->score;
  total->worst_score += side->worst_score;
  total->cpu_s += side->cpu_s;
  total->runs += side->runs;
  total->successes += side->successes;
  total->trials += side->trials;
  total->faults += side->faults;
  total->wins += side->wins;
  total->draws += side->draws;
  total->losses += side->losses;
  for (size_t i = 0; i < side->failures.count; i++)
    causes_add(&total->failures, span_of(side->failures.items[i].outcome),
               side->failures.items[i].runs);
  causes_sort(&total->failures);
}

static void keep_if_among_worst(Comparison *comparison, int loser, Regression pair) {
  if (!comparison->worst[loser])
    comparison->worst[loser] = NEW(Regression, comparison->worst_limit + 1);
  Regression *worst = comparison->worst[loser];
  size_t *count = &comparison->worst_count[loser];
  size_t place = (*count)++;
  for (; place && fabs(loss(&worst[place - 1])) < fabs(loss(&pair)); place--)
    worst[place] = worst[place - 1];
  worst[place] = pair;
  if (*count > comparison->worst_limit || !loss(&pair))
    free_regression(&worst[--*count]);
}

void comparison_add(Comparison *comparison, Side *sides, Regression pair) {
  for (int side = 0; side < SIDES; side++) {
    pair.scores[side] = sides[side].score;
    add_to_total(&comparison->totals[side], &sides[side]);
  }
  sequential_add(&comparison->test, pair.scores[BASELINE], pair.scores[CANDIDATE]);
  comparison->test.worst_mean =
      comparison->totals[BASELINE].worst_score / (double)comparison->test.pairs;
  const Side *own = &sides[CANDIDATE];
  if (own->wins + own->draws + own->losses)
    sequential_add(&comparison->shares, 0,
                   ((double)own->wins + (double)own->draws / 2) / (double)own->trials);
  /* Both get their last look at the same pair. */
  comparison->shares.budget =
      comparison->shares.pairs + comparison->test.budget - comparison->test.pairs;
  int loser = loss(&pair) > 0 ? CANDIDATE : BASELINE;
  Text failures = {0};
  causes_sort(&sides[loser].failures);
  causes_add_text(&failures, &sides[loser].failures);
  pair.failures = failures.data;
  keep_if_among_worst(comparison, loser, pair);
  for (int side = 0; side < SIDES; side++)
    causes_free(&sides[side].failures);
}

/* The bot that won more pairs and yet has the worse mean, or SIDES if there is none. */
static int undone_by_failures(const Comparison *comparison) {
  const Sequential *test = &comparison->test;
  if (test->wins > test->losses && test->difference > 0)
    return CANDIDATE;
  return test->losses > test->wins && test->difference < 0 ? BASELINE : SIDES;
}

bool comparison_never_played(const Comparison *comparison, int side) {
  const Side *total = &comparison->totals[side];
  return total->faults == total->trials && !total->successes;
}

void comparison_free(Comparison *comparison) {
  for (int side = 0; side < SIDES; side++) {
    for (size_t i = 0; i < comparison->worst_count[side]; i++)
      free_regression(&comparison->worst[side][i]);
    free(comparison->worst[side]);
    causes_free(&comparison->totals[side].failures);
  }
}

/* Enough decimals for about four digits. */
static int decimals_for(double value) {
  return fabs(value) >= 1000 ? 0 : fabs(value) >= 100 ? 1 : SCORE_DECIMALS;
}

static void add_signed(Text *out, double value) {
  text_add(out, value > 0 ? "+" : "");
  text_add_decimal(out, value, decimals_for(value));
}

static void add_totals(Text *out, const Comparison *comparison) {
  Columns table = {"llrrrr", {0}};
  text_add(&table.cells, "\nbot\nmean score\nruns succeeded\nfaults\ncpu s\n");
  for (int side = 0; side < SIDES; side++) {
    const Side *total = &comparison->totals[side];
    double mean = total->score / (double)comparison->test.pairs;
    columns_add(&table, side == BASELINE ? "baseline" : "candidate");
    columns_add(&table, comparison->labels[side]);
    columns_add_number(&table, mean, decimals_for(mean));
    text_format(&table.cells, "%" PRId64 " of %" PRId64 "\n%" PRId64 "\n%.2f\n", total->successes,
                total->runs, total->faults, total->cpu_s);
  }
  columns_finish(&table, out);
}

static void add_verdict(Text *out, const Comparison *comparison, Finding finding) {
  const Sequential *test = &comparison->test;
  if (finding.verdict == VERDICT_BETTER || finding.verdict == VERDICT_WORSE) {
    text_add_printable(out, span_of(comparison->labels[CANDIDATE]));
    text_add(out, finding.verdict == VERDICT_BETTER ? " is better than " : " is worse than ");
    text_add_printable(out, span_of(comparison->labels[BASELINE]));
    text_add(out, finding.by_count ? ", by the count of wins: a few huge scores blur the mean.\n"
                                   : ".\n");
  } else if (!test->wins && !test->losses) {
    text_format(
        out, "%s: every pair tied, though the bots could still differ in %.2g %% of all pairs.\n",
        finding.verdict == VERDICT_EQUAL ? "No difference was found" : "No clear difference",
        100 * sequential_unseen_share(test));
  } else if (finding.verdict == VERDICT_EQUAL) {
    text_format(out, "No difference of more than %g %% was found.\n", 100 * test->margin);
  } else if (test->wins + test->losses < LEAST_UNEQUAL_PAIRS) {
    text_format(
        out, "No clear difference: it takes %d pairs with unequal scores. Add maps or --seeds.\n",
        LEAST_UNEQUAL_PAIRS);
  } else {
    text_add(out, "No clear difference. More maps or --seeds narrow the interval.\n");
  }
}

static void add_elo(Text *out, const char *before, double rate) {
  double elo = round(win_rate_elo(rate));
  text_add(out, before);
  if (isfinite(elo))
    add_signed(out, elo);
  else
    text_add(out, elo > 0 ? "+infinity" : "-infinity");
}

static void add_win_rate(Text *out, const Comparison *comparison) {
  const Side *own = &comparison->totals[CANDIDATE];
  WinRate win = win_rate_of(&comparison->shares);
  text_format(out,
              "Games: the candidate won %" PRId64 ", drew %" PRId64 " and lost %" PRId64
              ".\nWin rate: %.1f %%, 95 %% interval %.1f to %.1f %%; a draw is half a win.\n",
              own->wins, own->draws, own->losses, 100 * win.rate, 100 * win.low, 100 * win.high);
  add_elo(out, "Elo difference: ", win.rate);
  add_elo(out, ", 95 % interval ", win.low);
  add_elo(out, " to ", win.high);
  text_add(out, ".\n");
}

static void add_disagreement(Text *out, const Comparison *comparison, int undone) {
  text_add(out, "The mean and the count of wins disagree: ");
  text_add_printable(out, span_of(comparison->labels[undone]));
  text_add(out, " won more pairs, but lost by more.\n");
  for (int side = 0; side < SIDES; side++) {
    text_add(out, "  Failed runs of ");
    text_add_printable(out, span_of(comparison->labels[side]));
    text_add(out, comparison->totals[side].failures.count ? ": " : ": none");
    causes_add_text(out, &comparison->totals[side].failures);
    text_add(out, ".\n");
  }
}

static void add_worst(Text *out, const Comparison *comparison, int side) {
  if (comparison->worst_count[side])
    text_add(out, side == CANDIDATE ? "\nWorst regressions:\n" : "\nThe baseline's worst pairs:\n");
  for (size_t i = 0; i < comparison->worst_count[side]; i++) {
    const Regression *pair = &comparison->worst[side][i];
    text_add(out, "  ");
    add_signed(out, loss(pair));
    text_add(out, " on ");
    text_add_printable(out, span_of(pair->map));
    text_format(out, ", seed %" PRIu64 " (", pair->seed);
    text_add_decimal(out, pair->scores[BASELINE], SCORE_DECIMALS);
    text_add(out, " to ");
    text_add_decimal(out, pair->scores[CANDIDATE], SCORE_DECIMALS);
    text_format(out, ")%s%s\n    %s\n", pair->failures ? ": " : "",
                pair->failures ? pair->failures : "", pair->command);
  }
}

void comparison_add_text(Text *out, const Comparison *comparison) {
  const Sequential *test = &comparison->test;
  Finding finding = sequential_finding(test);
  add_totals(out, comparison);
  text_add(out, "\nDifference: ");
  add_signed(out, test->difference);
  if (test->baseline_mean)
    text_format(out, " (%+.2f %%)", 100 * test->difference / fabs(test->baseline_mean));
  if (isfinite(finding.low) && test->wins + test->losses) {
    text_add(out, ", 95 % interval ");
    add_signed(out, finding.low);
    text_add(out, " to ");
    add_signed(out, finding.high);
  }
  text_format(out, "; lower is better.\nPairs: %" PRId64, test->pairs);
  if (test->pairs < test->budget)
    text_format(out, " of at most %" PRId64, test->budget);
  text_format(out, ". The candidate won %" PRId64 ", lost %" PRId64 " and tied %" PRId64 ".\n",
              test->wins, test->losses, test->pairs - test->wins - test->losses);
  if (comparison->delayed)
    text_format(out,
                "The server kept falling behind in %" PRId64 " of them; lower --speed or --jobs.\n",
                comparison->delayed);
  if (comparison->shares.pairs)
    add_win_rate(out, comparison);
  add_verdict(out, comparison, finding);
  int undone = undone_by_failures(comparison);
  if (undone != SIDES)
    add_disagreement(out, comparison, undone);
  for (int side = 0; side < SIDES; side++) {
    if (comparison_never_played(comparison, side)) {
      text_add_printable(out, span_of(comparison->labels[side]));
      text_add(out, " ended each trial in a fault: check its command.\n");
    }
  }
  if (undone == BASELINE)
    add_worst(out, comparison, BASELINE);
  add_worst(out, comparison, CANDIDATE);
}

static void write_win_rate(Text *out, const Comparison *comparison) {
  const Side *own = &comparison->totals[CANDIDATE];
  WinRate win = win_rate_of(&comparison->shares);
  json_begin_object(out, "games");
  json_write_integer(out, "wins", own->wins);
  json_write_integer(out, "draws", own->draws);
  json_write_integer(out, "losses", own->losses);
  json_end_object(out);
  json_write_number(out, "win_rate", win.rate);
  json_write_number(out, "win_rate_low", win.low);
  json_write_number(out, "win_rate_high", win.high);
  json_write_number(out, "elo", win_rate_elo(win.rate));
  json_write_number(out, "elo_low", win_rate_elo(win.low));
  json_write_number(out, "elo_high", win_rate_elo(win.high));
}

static void write_worst(Text *out, const char *key, const Comparison *comparison, int side) {
  json_begin_array(out, key);
  for (size_t i = 0; i < comparison->worst_count[side]; i++) {
    const Regression *pair = &comparison->worst[side][i];
    json_begin_object(out, NULL);
    json_write_string(out, "map", pair->map);
    json_write_seed(out, "seed", pair->seed);
    json_write_number(out, "baseline", pair->scores[BASELINE]);
    json_write_number(out, "candidate", pair->scores[CANDIDATE]);
    json_write_string(out, "failures", pair->failures);
    json_write_string(out, "command", pair->command);
    json_end_object(out);
  }
  json_end_array(out);
}

void comparison_add_json(Text *out, const Comparison *comparison) {
  static const char *const verdicts[] = {"unclear", "better", "worse", "equal"};
  const Sequential *test = &comparison->test;
  Finding finding = sequential_finding(test);
  json_begin_object(out, NULL);
  json_write_string(out, "verdict", verdicts[finding.verdict]);
  if (finding.verdict == VERDICT_BETTER || finding.verdict == VERDICT_WORSE)
    json_write_string(out, "winner",
                      comparison->labels[finding.verdict == VERDICT_BETTER ? CANDIDATE : BASELINE]);
  else
    json_write_raw(out, "winner", "null");
  json_write_number(out, "difference", test->difference);
  json_write_number(out, "low", finding.low);
  json_write_number(out, "high", finding.high);
  json_write_number(out, "pairs", (double)test->pairs);
  json_write_number(out, "budget", (double)test->budget);
  json_write_number(out, "wins", (double)test->wins);
  json_write_number(out, "losses", (double)test->losses);
  json_write_number(out, "delayed", (double)comparison->delayed);
  json_write_bool(out, "by_count", finding.by_count);
  json_write_bool(out, "disagree", undone_by_failures(comparison) != SIDES);
  if (comparison->shares.pairs)
    write_win_rate(out, comparison);
  for (int side = 0; side < SIDES; side++) {
    const Side *total = &comparison->totals[side];
    json_begin_object(out, side == BASELINE ? "baseline" : "candidate");
    json_write_string(out, "bot", comparison->labels[side]);
    json_write_number(out, "mean", total->score / (double)test->pairs);
    json_write_number(out, "runs", (double)total->runs);
    json_write_number(out, "successes", (double)total->successes);
    json_write_number(out, "faults", (double)total->faults);
    json_write_number(out, "bot_cpu_s", total->cpu_s);
    causes_write_json(out, "failures", &total->failures);
    json_end_object(out);
  }
  write_worst(out, "regressions", comparison, CANDIDATE);
  write_worst(out, "gains", comparison, BASELINE);
  json_end_line(out);
}
