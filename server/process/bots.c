#include "server/process/bots.h"

#include "common/base/alloc.h"
#include "common/base/spelling.h"
#include "server/support/file.h"
#include "server/support/paths.h"

#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

static void add_program(Text *out) {
  char *program = file_beside_program("syrtis-bot");
  text_add_shell_word(out, program);
  free(program);
}

/* The server is built without the bots, so it asks their program what it knows. */
static bool read_roster(Text *roster, Error *error) {
  Text command = {0};
  add_program(&command);
  text_add(&command, " --list");
  FILE *pipe = popen(command.data, "re");
  char block[4096];
  for (size_t length; pipe && (length = fread(block, 1, sizeof block, pipe));)
    text_add_span(roster, (Span){block, length});
  bool ok = (pipe && !pclose(pipe)) || FAIL(error, "cannot run %s", command.data);
  text_free(&command);
  return ok;
}

static bool is_in_roster(Span roster, const char *name) {
  for (Span line; span_line(&roster, &line);) {
    span_word(&line);
    if (span_is(span_word(&line), name))
      return true;
  }
  return false;
}

/* In "./bot --depth=3" or "env A=1 ./bot" the "=" belongs to the command. */
static bool is_label(Span before_equals) {
  Span word = span_word(&before_equals);
  if (!before_equals.length)
    return true;
  for (; word.length; word = span_word(&before_equals)) {
    bool is_option = word.data[0] == '-' && word.length > 1;
    bool is_path = memchr(word.data, '/', word.length) && !memchr(word.data, '<', word.length);
    bool is_file = word.length > 2 && memchr(word.data + 1, '.', word.length - 2);
    bool is_syntax = strchr("'\"$|", word.data[0]) || span_is(word, "&&");
    if (is_option || is_path || is_file || is_syntax || span_is(word, "env") ||
        span_is(word, "export"))
      return false;
  }
  return true;
}

static bool is_taken(const BotList *list, const char *label) {
  for (size_t i = 0; i < list->count; i++)
    if (!strcmp(list->bots[i].label, label))
      return true;
  return false;
}

/* Trying each from 2 on would take cubic time for a field of clones. */
static int first_suffix(const BotList *list, Span label) {
  int suffix = 2;
  for (const Bot *bot = list->bots; bot < list->bots + list->count; bot++)
    suffix += !strncmp(bot->label, label.data, label.length) && bot->label[label.length] == '-' &&
              strtol(bot->label + label.length + 1, NULL, 10) == suffix;
  return suffix;
}

void bot_list_add(BotList *list, Span label, Span command) {
  Bot bot = {.label = alloc_format("%.*s", (int)label.length, label.data),
             .command = alloc_format("%.*s", (int)command.length, command.data)};
  bot.built_in = is_in_roster(text_span(&list->roster), bot.command);
  for (int suffix = first_suffix(list, label); is_taken(list, bot.label); suffix++) {
    free(bot.label);
    bot.label = alloc_format("%.*s-%d", (int)label.length, label.data, suffix);
  }
  RESERVE(list->bots, list->capacity, list->count + 1);
  list->bots[list->count++] = bot;
}

static bool add_spec(BotList *list, const char *spec, Error *error) {
  Span roster = text_span(&list->roster);
  Span command = span_of(spec);
  Span label;
  /* Whatever stands before a strategy's name is a label, unless it has options. */
  const char *last_equals = strrchr(spec, '=');
  if (!access(spec, F_OK)) {
    label = command;
  } else if (last_equals && is_in_roster(roster, last_equals + 1) &&
             !strstr(spec, " --strategy=")) {
    label = (Span){spec, (size_t)(last_equals - spec)};
    command = span_of(last_equals + 1);
  } else if (!span_cut(&command, '=', &label) || !is_label(label)) {
    label = command = span_of(spec);
  }
  label = span_trim(label);
  command = span_trim(command);
  if (!label.length || !command.length)
    return FAIL(error, "--bot takes [LABEL=]BOT, not %s", span_quote(span_of(spec)).text);

  bot_list_add(list, label, command);
  return true;
}

bool bot_list_check_spelling(const BotList *list, Error *error) {
  bool ok = true;
  for (const Bot *bot = list->bots; ok && bot < list->bots + list->count; bot++) {
    if (bot->built_in || strpbrk(bot->command, " /") || !access(bot->command, F_OK))
      continue;
    char *program = path_find_program(bot->command);
    Span roster = text_span(&list->roster);
    for (Span line; ok && !program && span_line(&roster, &line);) {
      span_word(&line);
      Span word = span_word(&line);
      char *name = alloc_format("%.*s", (int)word.length, word.data);
      ok = !spelling_is_near(bot->command, name) ||
           FAIL(error, "there is no program or built-in bot %s; did you mean \"%s\"?",
                span_quote(span_of(bot->command)).text, name);
      free(name);
    }
    free(program);
  }
  return ok;
}

bool bot_list_parse(BotList *list, const StringList *specs, Error *error) {
  *list = (BotList){0};
  bool ok = read_roster(&list->roster, error);
  for (size_t i = 0; ok && i < specs->count; i++)
    ok = add_spec(list, specs->items[i], error);
  return ok && bot_list_check_spelling(list, error);
}

void bot_list_free(BotList *list) {
  for (size_t i = 0; i < list->count; i++) {
    free(list->bots[i].label);
    free(list->bots[i].command);
    free(list->bots[i].refusal);
  }
  free(list->bots);
  text_free(&list->roster);
  *list = (BotList){0};
}

void bot_refuse(Bot *bot, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  if (!bot->refusal && vasprintf(&bot->refusal, format, arguments) < 0)
    bot->refusal = alloc_string(format);
  va_end(arguments);
}

void bot_add_command(const Bot *bot, Text *out) {
  if (bot->built_in) {
    text_add(out, "exec ");
    add_program(out);
    /* The arena's own deadlines, and the keeper, already see to a stalled trial. */
    text_add(out, " --timeout 0 --strategy ");
  }
  text_add(out, bot->command);
}
