#include "tests/fuzz/contest_targets.h"

#include "common/base/alloc.h"
#include "server/cli/contest_file.h"
#include "server/results/roster.h"
#include "server/results/team_name.h"
#include "server/support/file.h"
#include "tests/support/paths.h"

extern const Command tournament_command;

static const char *file_with(Span contents) {
  static const char *path;
  path = path ? path : scratch_path("organiser's file");
  Error error;
  if (!file_write(path, contents, &error))
    give_up("%s", error.message);
  return path;
}

static void check_round_trip(const Strings *names) {
  Text clean = {0};
  text_add(&clean, "note,team\n");
  for (size_t i = 0; i < names->count; i++) {
    text_add(&clean, "x,\"");
    for (const char *letter = names->items[i]; *letter; letter++)
      text_add_span(&clean, *letter == '"' ? span_of("\"\"") : (Span){letter, 1});
    text_add(&clean, "\"\n");
  }
  Strings again;
  Error error;
  if (!roster_read(&(RosterOptions){.path = file_with(text_span(&clean))}, &again, &error) ||
      again.count != names->count)
    abort();
  for (size_t i = 0; i < names->count; i++)
    if (strcmp(again.items[i], names->items[i]) != 0 || !team_name_check(names->items[i], &error))
      abort();
  strings_free(&again);
  text_free(&clean);
}

bool run_roster(Span input, Error *error) {
  RosterOptions options = {file_with(input), "group"};
  Strings names;
  bool accepted = roster_read(&options, &names, error);
  if (!accepted) {
    strings_free(&names);
    options.column = NULL;
    accepted = roster_read(&options, &names, error);
  }
  if (accepted)
    check_round_trip(&names);
  strings_free(&names);
  return accepted;
}

void sample_rosters(SampleSink *sink, void *context) {
  static const char *const rosters[] = {
      "Dust Devils\r\nZoe\xcc\x88\n\"Smith, Jones\"\n",
      "Spring class;\n\nName;Team\nAda;\"a \"\"b\"\"\"\nBo;hebe\nTotal;2\n",
      "id\tGroup\tnote\n1\tares\t\"two\nlines\"\n", "```\nteam,email\nares,a@x.org\n```\n"};
  for (size_t i = 0; i < COUNT_OF(rosters); i++)
    sink(context, span_of(rosters[i]));
}

bool run_contest(Span input, Error *error) {
  const Command *command = &tournament_command;
  /* The second half says which options the command line gave. */
  char *settings = alloc_zeroed(2, command->settings_size);
  memset(settings + command->settings_size, input.length % 2 != 0, command->settings_size);
  ContestFile file = {0};
  const char *path = file_with(input);
  bool accepted = contest_file_read(&file, path, command, settings, error);
  if (accepted && !contest_file_is_at(path))
    abort();
  for (const OptionGroup *group = command->groups;
       group < command->groups + OPTION_GROUP_LIMIT && group->options; group++)
    for (const Option *option = group->options; option->name; option++)
      if (option->kind == OPTION_LIST)
        free((void *)((StringList *)(settings + group->offset + option->offset))->items);
  contest_file_free(&file);
  free(settings);
  return accepted;
}

void sample_contests(SampleSink *sink, void *context) {
  sink(context,
       span_of("{\"store\": \"a.db\", \"lockstep\": true, \"seed\": \"18446744073709551615\", "
               "\"seeds\": 2, \"cut\": 0.25, \"entries\": [\"in\"], // a remark\n"
               "\"bots\": {\"House\": \"champion\"}, \"maps\": [\"first-steps\"]}"));
  sink(context, span_of("{\"bots\": [\"a=knuth\", \"simple\"], \"seed\": 7, \"maps\": \"rover\"}"));
}
