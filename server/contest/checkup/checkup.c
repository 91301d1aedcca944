#include "server/contest/checkup/checkup.h"

#include "common/base/alloc.h"
#include "server/contest/checkup/course.h"
#include "server/contest/checkup/traps.h"
#include "server/contest/job_logs.h"
#include "server/games/games.h"

enum { NAME_WIDTH = 18, DETAIL_COLUMN = 6 + NAME_WIDTH, LINE_WIDTH = 100, LOG_LINES = 6 };

typedef enum Verdict { PASSED, WARNED, FAILED } Verdict;

typedef struct Examination {
  Checkup *checkup;
  Trap *traps;
  int trap_count;
  Map **maps;         /* for each trap */
  Findings *findings; /* the same */
} Examination;

static bool applies(const Trap *trap, const Game *game) {
  return !(game_is_turn_based(game) && trap->clock == CLOCK_IN_REAL_TIME);
}

static bool has_passed(const Examination *exam, int index) {
  return exam->findings[index].connected && !exam->findings[index].problem.message[0];
}

static bool start_probe(Examination *exam, EventLoop *loop, int index, Error *error) {
  const Trap *trap = &exam->traps[index];
  const Checkup *checkup = exam->checkup;
  exam->maps[index] = course_open(checkup->game, trap->course, error);
  if (!exam->maps[index])
    return false;
  ProbePlan plan = {.bot = checkup->entry->bot,
                    .options = checkup->options,
                    .setup = {.map = exam->maps[index],
                              .rules = game_rules(checkup->game, trap->rules, error),
                              .seed = 1,
                              .lockstep = trap->clock == CLOCK_THAT_WORKS
                                              ? has_passed(exam, TRAP_LOCKSTEP)
                                              : trap->clock == CLOCK_IN_LOCKSTEP},
                    .conditions = trap->conditions,
                    .findings = &exam->findings[index]};
  return probe_start(loop, &plan, error);
}

/* Side by side, since each spends its time waiting. */
static bool try_traps(Examination *exam, int first, int end, Error *error) {
  EventLoop *loop = event_loop_create();
  bool ok = true;
  for (int index = first; ok && index < end; index++)
    ok =
        !applies(&exam->traps[index], exam->checkup->game) || start_probe(exam, loop, index, error);
  event_loop_run(loop);
  event_loop_free(loop);
  return ok;
}

/* Goes on from the details' column of a line that is begun. */
static void add_wrapped(Text *out, const char *prose) {
  size_t column = DETAIL_COLUMN;
  Span rest = span_of(prose);
  for (Span word; (word = span_word(&rest)).length; column += word.length + 1) {
    if (column > DETAIL_COLUMN && column + word.length >= LINE_WIDTH) {
      text_format(out, "\n%*s", DETAIL_COLUMN, "");
      column = DETAIL_COLUMN;
    }
    text_add(out, column > DETAIL_COLUMN ? " " : "");
    text_add_printable(out, word);
  }
  text_add_char(out, '\n');
}

static void add_verdict(Checkup *checkup, Verdict verdict, const char *name, const char *detail,
                        const char *advice) {
  static const char *const words[] = {"ok", "warn", "FAIL"};
  checkup->failures += verdict == FAILED;
  checkup->warnings += verdict == WARNED;
  text_format(&checkup->report, "%-6s%-*s", words[verdict], *detail ? NAME_WIDTH : 0, name);
  add_wrapped(&checkup->report, detail);
  if (verdict != PASSED) {
    text_format(&checkup->report, "%*s", DETAIL_COLUMN, "");
    add_wrapped(&checkup->report, advice);
  }
}

static void add_log_tail(Text *out, Span log) {
  log_add_excerpt(out, log_last_bytes(log, (size_t)LOG_LINES * LINE_WIDTH), LOG_LINES,
                  DETAIL_COLUMN);
}

static void add_problem(Checkup *checkup, Verdict verdict, const char *name,
                        const Findings *findings, const char *advice) {
  if (checkup->entry->bot->is_script)
    advice = "A script's connection is made for it, so look at what it does with each message. "
             "The manual's scripts.md has the language and its limits.";
  Text detail = {0};
  text_format(&detail, "%s%s%s", findings->problem.message,
              findings->problem.message[0] && findings->ending.message[0] ? "; " : "",
              findings->ending.message);
  add_verdict(checkup, verdict, name, text_string(&detail), advice);
  add_log_tail(&checkup->report, text_span(&findings->log));
  text_free(&detail);
}

static void report_trap(const Examination *exam, int index) {
  const Trap *trap = &exam->traps[index];
  /* A bot of 2008 knows no lockstep, and can still play at any --speed. */
  bool optional = trap->optional || (index == TRAP_LOCKSTEP && has_passed(exam, TRAP_REAL_TIME));
  if (has_passed(exam, index))
    add_verdict(exam->checkup, PASSED, trap->name, "", NULL);
  else if (applies(trap, exam->checkup->game))
    add_problem(exam->checkup, optional ? WARNED : FAILED, trap->name, &exam->findings[index],
                trap->advice);
}

static bool report_start(Checkup *checkup, const Findings *findings) {
  if (!findings->connected) {
    add_problem(checkup, FAILED, "start", findings,
                "The command runs through sh with HOST and PORT appended, and must connect to "
                "them. Load big files after connecting, or raise --start-time.");
    return false;
  }
  char detail[LINE_WIDTH];
  snprintf(detail, sizeof detail, "connected after %.2f s of the %g s allowed", findings->start_s,
           checkup->options->launch.start_s);
  add_verdict(checkup, findings->start_s > checkup->options->launch.start_s / 2 ? WARNED : PASSED,
              "start", detail, "On a busy machine that may be too late. Build the bot beforehand.");
  return true;
}

static void report_pace(Checkup *checkup, const Findings *findings) {
  char detail[LINE_WIDTH];
  snprintf(detail, sizeof detail, "%.1f ms on average, with a T every %g ms",
           findings->mean_reply_s * 1000, findings->tick_s * 1000);
  add_verdict(checkup, findings->mean_reply_s > findings->tick_s / 3 ? WARNED : PASSED,
              "reply time", detail,
              "In real time a slow bot steers by old news. Set TCP_NODELAY, send each reply in "
              "one write, and skip a T when a newer one is waiting.");
}

static void report_exit(Checkup *checkup, const Findings *findings) {
  if (findings->ending.message[0])
    add_problem(checkup, WARNED, "exit", findings,
                "After the last E a read gives no bytes. Exit then, with status 0.");
  else
    add_verdict(checkup, PASSED, "exit", "", NULL);
}

static bool report_entry(Checkup *checkup) {
  const Entry *entry = checkup->entry;
  const char *refusal = entry->bot->refusal;
  if (entry->kind == ENTRY_PACKAGE)
    add_verdict(checkup, refusal ? FAILED : PASSED, "entry", refusal ? refusal : entry->summary,
                "A contest would give it the worst score in every trial.");
  if (refusal)
    add_log_tail(&checkup->report, text_span(&entry->log));
  return !refusal;
}

static bool examine(Examination *exam, Error *error) {
  Checkup *checkup = exam->checkup;
  if (!report_entry(checkup))
    return true;
  if (!try_traps(exam, 0, PLAIN_TRAPS, error))
    return false;
  if (!report_start(checkup, &exam->findings[TRAP_LOCKSTEP]))
    return true;
  bool plays = has_passed(exam, TRAP_LOCKSTEP) || has_passed(exam, TRAP_REAL_TIME);
  int tried = plays ? exam->trap_count : PLAIN_TRAPS;
  if (!try_traps(exam, PLAIN_TRAPS, tried, error))
    return false;
  for (int index = 0; index < tried; index++)
    report_trap(exam, index);
  if (has_passed(exam, TRAP_LOCKSTEP) && !game_is_turn_based(checkup->game))
    report_pace(checkup, &exam->findings[TRAP_LOCKSTEP]);
  if (has_passed(exam, TRAP_RUNS))
    report_exit(checkup, &exam->findings[TRAP_RUNS]);
  if (!plays)
    text_format(&checkup->report,
                "\nThe other checks need a bot that plays %s; --game names another game.\n",
                checkup->game->name);
  return true;
}

bool checkup_run(Checkup *checkup, Error *error) {
  Examination exam = {.checkup = checkup};
  exam.traps = traps_of(checkup->game, &exam.trap_count);
  exam.maps = NEW(Map *, (size_t)exam.trap_count);
  exam.findings = NEW(Findings, (size_t)exam.trap_count);
  bool ok = examine(&exam, error);
  for (int index = 0; index < exam.trap_count; index++) {
    map_free(exam.maps[index]);
    text_free(&exam.findings[index].log);
  }
  free(exam.findings);
  free((void *)exam.maps);
  free(exam.traps);
  return ok;
}
