#include "common/base/options.h"

#include "common/base/alloc.h"

#include <ctype.h>
#include <errno.h>
#include <getopt.h>
#include <math.h>
#include <stdio.h>

enum { OPTION_LIMIT = 64, FIRST_CODE = 256, HELP_COLUMN = 28 };

typedef struct Parser {
  const Option *options[OPTION_LIMIT];
  char *fields[OPTION_LIMIT];
  struct option names[OPTION_LIMIT + 2];
  char letters[2 * OPTION_LIMIT + 3];
  int count;
  size_t settings_size;
} Parser;

void string_list_add(StringList *list, const char *item) {
  RESERVE(list->items, list->capacity, list->count + 1);
  list->items[list->count++] = item;
}

static void prepare(Parser *parser, const Command *command, char *settings) {
  char *letter = stpcpy(parser->letters, ":h");
  for (int i = 0; i < OPTION_GROUP_LIMIT && command->groups[i].options; i++) {
    for (const Option *option = command->groups[i].options; option->name; option++) {
      int index = parser->count++;
      bool has_value = option->kind != OPTION_FLAG;
      parser->options[index] = option;
      parser->fields[index] = settings + command->groups[i].offset + option->offset;
      parser->names[index] = (struct option){option->name, has_value, NULL, FIRST_CODE + index};
      if (option->letter)
        *letter++ = option->letter;
      if (option->letter && has_value)
        *letter++ = ':';
    }
  }
  parser->names[parser->count] = (struct option){"help", no_argument, NULL, 'h'};
}

static bool set_number(const Option *option, void *field, const char *value, Error *error) {
  Span rest = span_of(value);
  double number = 0;
  bool whole = option->kind == OPTION_INTEGER;
  if (!span_number(&rest, &number) || span_word(&rest).length || number < option->least ||
      number > option->most || (whole && number != floor(number)))
    return FAIL(error, "--%s takes a %snumber from %.15g to %.15g, not %s", option->name,
                whole ? "whole " : "", option->least, option->most,
                span_quote(span_of(value)).text);
  if (whole)
    *(int64_t *)field = (int64_t)number;
  else
    *(double *)field = number;
  return true;
}

bool seed_parse(const char *text, uint64_t *seed) {
  char *end = NULL;
  errno = 0;
  *seed = strtoull(text, &end, 10);
  return isdigit((unsigned char)*text) && !*end && !errno;
}

static bool set_option(const Option *option, void *field, const char *value, Error *error) {
  switch (option->kind) {
  case OPTION_FLAG:
    *(bool *)field = true;
    return true;
  case OPTION_STRING:
    *(const char **)field = value;
    return true;
  case OPTION_LIST:
    string_list_add(field, value);
    return true;
  case OPTION_SEED:
    ((Seed *)field)->given = true;
    return seed_parse(value, &((Seed *)field)->value) ||
           FAIL(error, "--%s takes a whole number from 0 to 2^64 - 1, not %s", option->name,
                span_quote(span_of(value)).text);
  default:
    return set_number(option, field, value, error);
  }
}

static int index_of(const Parser *parser, int code) {
  for (int i = 0; i < parser->count; i++)
    if (code == FIRST_CODE + i || code == parser->options[i]->letter)
      return i;
  return -1;
}

static bool parse(Parser *parser, int argc, char **argv, bool *wants_help, Error *error) {
  optind = 0;
  for (int code; (code = getopt_long(argc, argv, parser->letters, parser->names, NULL)) != -1;) {
    int index = index_of(parser, code);
    if (code == 'h')
      *wants_help = true;
    else if (code == ':')
      return FAIL(error, "%s needs a value", argv[optind - 1]);
    else if (index < 0 && optopt > 0 && optopt < FIRST_CODE)
      return FAIL(error, "unknown option -%c", optopt);
    else if (index < 0)
      return FAIL(error, optopt ? "%s takes no value" : "unknown option %s", argv[optind - 1]);
    else if (!set_option(parser->options[index], parser->fields[index], optarg, error))
      return false;
    else
      parser->fields[index][parser->settings_size] = true;
  }
  return true;
}

static void add_option_help(Text *out, const Option *option) {
  size_t start = out->length;
  text_format(out, option->letter ? "  -%c, " : "     %c", option->letter ? option->letter : ' ');
  text_format(out, "--%s %s", option->name, option->value_name ? option->value_name : "");
  int used = (int)(out->length - start);
  text_format(out, "%*s%s\n", used + 2 < HELP_COLUMN ? HELP_COLUMN - used : 2, "", option->help);
}

static void command_help(const Command *command, const char *invocation, Text *out) {
  text_format(out, "Usage: %s [OPTION...] %s\n\n%s\n", invocation, command->operands,
              command->summary);
  if (command->details)
    text_format(out, "\n%s\n", command->details);
  text_add(out, "\nOptions:\n");
  for (int i = 0; i < OPTION_GROUP_LIMIT && command->groups[i].options; i++)
    for (const Option *option = command->groups[i].options; option->name; option++)
      add_option_help(out, option);
  add_option_help(out, &(Option){.name = "help", .letter = 'h', .help = "show this text"});
  text_add(out, "\nExamples:\n");
  Span examples = span_of(command->examples);
  for (Span line; span_line(&examples, &line);)
    text_format(out, "  %.*s\n", (int)line.length, line.data);
}

static int show_help(const Command *command, const char *invocation) {
  Text help = {0};
  command_help(command, invocation, &help);
  fputs(text_string(&help), stdout);
  text_free(&help);
  return EXIT_DONE;
}

int command_main(const Command *command, const char *invocation, int argc, char **argv) {
  /* The second half marks the fields that were given. */
  char *settings = NEW(char, 2 * command->settings_size);
  if (command->defaults)
    memcpy(settings, command->defaults, command->settings_size);
  Parser parser = {.settings_size = command->settings_size};
  prepare(&parser, command, settings);

  Error error = {""};
  bool wants_help = false;
  int status = EXIT_USAGE;
  if (parse(&parser, argc, argv, &wants_help, &error)) {
    StringList operands = {.items = (const char **)argv + optind, .count = (size_t)(argc - optind)};
    status =
        wants_help ? show_help(command, invocation) : command->run(settings, &operands, &error);
  }
  if (status == EXIT_DONE && (fflush(stdout) || ferror(stdout))) {
    error_set(&error, "cannot write the output: %s", strerror(errno));
    status = EXIT_FAILED;
  }
  if (status != EXIT_DONE && error.message[0])
    fprintf(stderr, "%s: %s\n", invocation, error.message);
  if (status == EXIT_USAGE)
    fprintf(stderr, "Try '%s --help'.\n", invocation);

  for (int i = 0; i < parser.count; i++)
    if (parser.options[i]->kind == OPTION_LIST)
      free((void *)((StringList *)parser.fields[i])->items);
  free(settings);
  return status;
}
