/* Command-line options, each declared once: one table drives getopt_long and --help. */
#pragma once

#include "common/base/error.h"
#include "common/base/text.h"

enum { EXIT_DONE = 0, EXIT_FAILED = 1, EXIT_USAGE = 2 };

/* The type of the field that an option sets. */
typedef enum OptionKind {
  OPTION_FLAG,    /* bool */
  OPTION_INTEGER, /* int64_t */
  OPTION_NUMBER,  /* double */
  OPTION_SEED,    /* Seed */
  OPTION_STRING,  /* const char *, borrowed from argv */
  OPTION_LIST,    /* StringList: the option may be repeated */
} OptionKind;

typedef struct Seed {
  uint64_t value;
  bool given;
} Seed;

/* Digits only. */
bool seed_parse(const char *text, uint64_t *seed);

typedef struct StringList {
  const char **items; /* the strings are borrowed */
  size_t count, capacity;
} StringList;

void string_list_add(StringList *list, const char *item);

/* A table of these ends with a row of zeros. */
typedef struct Option {
  const char *name; /* without the dashes */
  char letter;      /* 0 for none */
  OptionKind kind;
  size_t offset;          /* of its field in the group's struct */
  const char *value_name; /* NULL for a flag */
  const char *help;
  double least, most; /* of a number */
} Option;

typedef struct OptionGroup {
  const Option *options;
  size_t offset; /* of the group's struct in the command's settings */
} OptionGroup;

enum { OPTION_GROUP_LIMIT = 8 };

/* A program or a subcommand. */
typedef struct Command {
  const char *name;
  const char *operands; /* "MAP..." */
  const char *summary;  /* one line */
  const char *details;  /* lines of at most 100 columns, or NULL */
  const char *examples; /* one command a line */
  OptionGroup groups[OPTION_GROUP_LIMIT];
  size_t settings_size;
  const void *defaults; /* `settings_size` bytes, or NULL for zeros */
  /* Gives the exit status. Unless that is EXIT_DONE, the message in `error` (if any) is shown. */
  int (*run)(void *settings, const StringList *operands, Error *error);
} Command;

/* Reads the options after argv[0] into the command's settings, and runs it or shows its help.
 * `invocation` names it in messages: "syrtis match". */
int command_main(const Command *command, const char *invocation, int argc, char **argv);

/* Within a command's `run`: whether the command line set the field at `offset` in its settings. */
static inline bool option_was_given(const Command *command, const void *settings, size_t offset) {
  return ((const char *)settings)[command->settings_size + offset];
}

/* `return USAGE(error, "...")` from a command. */
#define USAGE(error, ...) (error_set((error), __VA_ARGS__), EXIT_USAGE)
