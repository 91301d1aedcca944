#include "server/process/entries/entry.h"

#include "common/base/alloc.h"
#include "server/process/entries/file_kinds.h"
#include "server/process/entries/scripts.h"
#include "server/support/file.h"

#include <errno.h>
#include <unistd.h>

/* A script that starts by itself is a command, and so keeps the files beside it. */
static bool is_lone_source(const char *path) {
  Text line = {0};
  bool starts_itself = path_is_program(path) && script_interpreter(path, &line);
  text_free(&line);
  return language_of(path) && !starts_itself;
}

/* With a space or the like in it, a name that no file has is a command. */
static bool names_package(const char *text) {
  char *on_path = path_find_program(text);
  bool is_path = !access(text, F_OK) || (!on_path && !strpbrk(text, " \t\n$~'\"\\*"));
  free(on_path);
  return file_is_folder(text) || (is_path && (archive_suffix_length(text) || is_lone_source(text)));
}

/* The path of a program is one word, whatever it holds. */
static void quote_if_path(Bot *bot) {
  char *on_path = path_find_program(bot->command);
  if (!on_path && file_is_regular(bot->command)) {
    char *path = alloc_format("%s%s", strchr(bot->command, '/') ? "" : "./", bot->command);
    Text word = {0};
    text_add_shell_word(&word, path);
    free(path);
    free(bot->command);
    bot->command = word.data;
  }
  free(on_path);
}

bool entry_init(Entry *entry, Bot *bot, Error *error) {
  *entry = (Entry){.bot = bot, .kind = ENTRY_COMMAND};
  if (bot->built_in) {
    entry->kind = ENTRY_BUILT_IN;
    entry->summary = alloc_format("the built-in %s", bot->command);
  } else if (bot->submitted || names_package(bot->command)) {
    entry->kind = ENTRY_PACKAGE;
    entry->source = path_resolve(bot->command);
    return bot->submitted || !access(bot->command, F_OK) ||
           FAIL(error, "%s: %s", bot->command, strerror(errno));
  } else {
    quote_if_path(bot);
    command_files_find(&entry->files, bot->command);
  }
  return true;
}

void entry_run_in_place(Entry *entry) {
  entry->summary = entry->bot->command;
  entry->bot->command = command_with_interpreter(entry->summary);
  entry->stage = ENTRY_READY;
}

const char *entry_own_path(const Entry *entry) {
  return entry->source ? entry->source : entry->files.program;
}

void entry_free(Entry *entry) {
  free(entry->source);
  command_files_free(&entry->files);
  free(entry->summary);
  free(entry->note);
  free(entry->log_path);
  text_free(&entry->log);
  strings_free(&entry->sandbox);
}
