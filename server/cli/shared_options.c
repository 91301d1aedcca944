#include "server/cli/shared_options.h"

#include "server/net/relay_translator.h"

#include <inttypes.h>

const Option play_options[] = {
    SEEDS_OPTION(0, "1"),
    {"lockstep", 0, OPTION_FLAG, offsetof(PlayOptions, lockstep), NULL,
     "stop the clock after each T until the bot sends ok;", 0, 0},
    {"speed", 0, OPTION_NUMBER, offsetof(PlayOptions, pace.speed), "N",
     "run the clock N times as fast as real time", 0.001, 1e6},
    {"seed", 0, OPTION_SEED, offsetof(PlayOptions, seed), "N", "the first seed (default: 1)", 0, 0},
    {"rules", 0, OPTION_STRING, offsetof(PlayOptions, rules), "NAME",
     "the rule set; for the rover, task (the default) or 2008", 0, 0},
    {"latency", 0, OPTION_INTEGER, offsetof(PlayOptions, latency_ms), "MS",
     "simulate this delay each way", 0, 10000},
    {"think-time", 0, OPTION_NUMBER, offsetof(PlayOptions, pace.think_s), "SECONDS",
     "the limit for a reply in lockstep (default: the map's, or 10)", 0.001, 1e6},
    {"no-deadlines", 0, OPTION_FLAG, offsetof(PlayOptions, pace.no_deadlines), NULL,
     "wait for a bot for ever, and leave it the terminal: for debuggers", 0, 0},
    {0},
};

const Option bot_options[] = {
    {"bot", 'b', OPTION_LIST, offsetof(BotOptions, specs), "[LABEL=]BOT",
     "a built-in bot, an entry, or a command that gets HOST PORT appended", 0, 0},
    {"jobs", 'j', OPTION_INTEGER, offsetof(BotOptions, job.jobs), "N",
     "play N trials side by side (default: one for each core)", 1, 4096},
    {"stdio", 0, OPTION_STRING, offsetof(BotOptions, job.launch.stdio), "DIALECT",
     "commands talk on stdin and stdout: plain or codingame", 0, 0},
    {"start-time", 0, OPTION_NUMBER, offsetof(BotOptions, job.launch.start_s), "SECONDS",
     "a bot's allowance for starting and connecting (default: 15)", 0.001, 1e6},
    {"cpu-limit", 0, OPTION_NUMBER, offsetof(BotOptions, job.launch.limits.cpu_s), "SECONDS",
     "a bot's CPU time for a trial (default: 3600, rally 20; 0 lifts any of these)", 0, 1e9},
    {"memory-limit", 0, OPTION_INTEGER, offsetof(BotOptions, job.launch.limits.memory_mb), "MB",
     "its memory, files in memory included (default: 2048)", 0, 1e9},
    {"process-limit", 0, OPTION_INTEGER, offsetof(BotOptions, job.launch.limits.processes), "N",
     "its number of processes (default: 256)", 0, 1e9},
    {"output-limit", 0, OPTION_INTEGER, offsetof(BotOptions, job.launch.limits.output_mb), "MB",
     "what it prints, or writes to any one file (default: 256)", 0, 1e9},
    {0},
};

const Option replay_options[] = {
    {"max-delay", 0, OPTION_INTEGER, offsetof(BotOptions, job.max_delay_ms), "MS",
     "play a trial again if the server fell this far behind (default: 100)", 0, 1e9},
    {0},
};

const Option output_options[] = {
    {"view", 'v', OPTION_FLAG, offsetof(OutputOptions, view), NULL,
     "watch the trials in the browser", 0, 0},
    {"view-at", 0, OPTION_STRING, offsetof(OutputOptions, view_at), "[ADDRESS:]PORT",
     "-v, served there (default: loopback, 17677 or any free port)", 0, 0},
    {"record", 0, OPTION_STRING, offsetof(OutputOptions, record), "PATH",
     "record to this file, or for several trials to this folder", 0, 0},
    {0},
};

bool bot_options_settle(BotOptions *options, const PlayOptions *play, Error *error) {
  JobOptions *job = &options->job;
  job->pace = play->pace;
  job->launch.on_terminal = play->pace.no_deadlines;
  if (!job->jobs)
    job->jobs = play->pace.no_deadlines ? 1 : uv_available_parallelism();
  if (play->pace.no_deadlines)
    job->launch.limits.cpu_s = 0;
  return !job->launch.stdio || relay_dialect_named(job->launch.stdio, error);
}

void options_add_changed(Text *out, const Option *group, const void *settings,
                         const void *defaults) {
  for (const Option *option = group; option->name; option++) {
    const void *value = (const char *)settings + option->offset;
    const void *usual = (const char *)defaults + option->offset;
    if (option->kind == OPTION_FLAG && *(const bool *)value != *(const bool *)usual) {
      text_format(out, " --%s", option->name);
    } else if (option->kind == OPTION_INTEGER &&
               *(const int64_t *)value != *(const int64_t *)usual) {
      text_format(out, " --%s %" PRId64, option->name, *(const int64_t *)value);
    } else if (option->kind == OPTION_NUMBER && *(const double *)value != *(const double *)usual) {
      text_format(out, " --%s %.15g", option->name, *(const double *)value);
    } else if (option->kind == OPTION_STRING && *(const char *const *)value) {
      text_format(out, " --%s ", option->name);
      text_add_shell_word(out, *(const char *const *)value);
    }
  }
}
