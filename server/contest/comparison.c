#include "server/contest/comparison.h"

#include "common/base/alloc.h"
#include "server/referee/result.h"
#include "server/support/columns.h"
#include "server/support/json_writer.h"

#include <inttypes.h>
#include <math.h>

static double loss(const Regression *pair) {
  return pair->scores[CANDIDATE] - pair->scores[BASELINE];
}

static void free_regression(Regression *pair) {
  free(pair->map);
  free(pair->command);
}

void comparison_add(Comparison *comparison, const Side *sides, Regression pair) {
  for (int side = 0; side < SIDES; side++) {
    Side *total = &comparison->totals[side];
    pair.scores[side] = sides[side].score;
    total->score += sides[side].score;
    total->cpu_s += sides[side].cpu_s;
    total->runs += sides[side].runs;
    total->successes += sides[side].successes;
    total->trials += sides[side].trials;
    total->faults += sides[side].faults;
  }
  sequential_add(&comparison->test, pair.scores[BASELINE], pair.scores[CANDIDATE]);
  if (!comparison->worst)
    comparison->worst = NEW(Regression, comparison->worst_limit + 1);
  size_t place = comparison->worst_count++;
  for (; place && loss(&comparison->worst[place - 1]) < loss(&pair); place--)
    comparison->worst[place] = comparison->worst[place - 1];
  comparison->worst[place] = pair;
  if (comparison->worst_count > comparison->worst_limit || loss(&pair) <= 0)
    free_regression(&comparison->worst[--comparison->worst_count]);
}

bool comparison_never_played(const Comparison *comparison, int side) {
  const Side *total = &comparison->totals[side];
  return total->faults == total->trials && !total->successes;
}

void comparison_free(Comparison *comparison) {
  for (size_t i = 0; i < comparison->worst_count; i++)
    free_regression(&comparison->worst[i]);
  free(comparison->worst);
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
    text_add(out, ".\n");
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

static void add_regressions(Text *out, const Comparison *comparison) {
  text_add(out, comparison->worst_count ? "\nWorst regressions:\n" : "");
  for (size_t i = 0; i < comparison->worst_count; i++) {
    const Regression *pair = &comparison->worst[i];
    text_add(out, "  ");
    add_signed(out, loss(pair));
    text_add(out, " on ");
    text_add_printable(out, span_of(pair->map));
    text_format(out, ", seed %" PRIu64 " (", pair->seed);
    text_add_decimal(out, pair->scores[BASELINE], SCORE_DECIMALS);
    text_add(out, " to ");
    text_add_decimal(out, pair->scores[CANDIDATE], SCORE_DECIMALS);
    text_format(out, ")\n    %s\n", pair->command);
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
  if (isfinite(finding.low)) {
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
  add_verdict(out, comparison, finding);
  for (int side = 0; side < SIDES; side++) {
    if (comparison_never_played(comparison, side)) {
      text_add_printable(out, span_of(comparison->labels[side]));
      text_add(out, " ended each trial in a fault: check its command.\n");
    }
  }
  add_regressions(out, comparison);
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
  for (int side = 0; side < SIDES; side++) {
    const Side *total = &comparison->totals[side];
    json_begin_object(out, side == BASELINE ? "baseline" : "candidate");
    json_write_string(out, "bot", comparison->labels[side]);
    json_write_number(out, "mean", total->score / (double)test->pairs);
    json_write_number(out, "runs", (double)total->runs);
    json_write_number(out, "successes", (double)total->successes);
    json_write_number(out, "faults", (double)total->faults);
    json_write_number(out, "bot_cpu_s", total->cpu_s);
    json_end_object(out);
  }
  json_begin_array(out, "regressions");
  for (size_t i = 0; i < comparison->worst_count; i++) {
    const Regression *pair = &comparison->worst[i];
    json_begin_object(out, NULL);
    json_write_string(out, "map", pair->map);
    json_write_seed(out, "seed", pair->seed);
    json_write_number(out, "baseline", pair->scores[BASELINE]);
    json_write_number(out, "candidate", pair->scores[CANDIDATE]);
    json_write_string(out, "command", pair->command);
    json_end_object(out);
  }
  json_end_array(out);
  json_end_line(out);
}
