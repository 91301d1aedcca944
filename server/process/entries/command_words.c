#include "server/process/entries/command_words.h"

#include "common/base/alloc.h"
#include "common/base/text.h"

#define BREAKS " \t\r\n;&|()<>"

/* Gives the length of what was expanded, or 0. */
static size_t expand(const char *text, bool starts_path, Text *word) {
  static const char *const spellings[] = {"~", "$HOME", "${HOME}", "$PWD", "${PWD}", "$(pwd)"};
  enum { FIRST_OF_PWD = 3 };
  for (size_t i = !starts_path; i < COUNT_OF(spellings); i++) {
    const char *value = i < FIRST_OF_PWD ? getenv("HOME") : ".";
    if (value && !strncmp(text, spellings[i], strlen(spellings[i]))) {
      text_add(word, value);
      return strlen(spellings[i]);
    }
  }
  return 0;
}

/* Gives the rest of the command. */
static const char *read_word(const char *text, Text *word) {
  for (char quote = 0; *text && (quote || !strchr(BREAKS, *text));) {
    bool starts_path = !quote && (!word->length || strchr("=:", word->data[word->length - 1]));
    size_t expanded = quote == '\'' ? 0 : expand(text, starts_path, word);
    if (expanded) {
      text += expanded;
    } else if (quote ? *text == quote : *text == '\'' || *text == '"') {
      quote = quote ? 0 : *text;
      text++;
    } else {
      text += *text == '\\' && quote != '\'' && text[1];
      text_add_char(word, *text++);
    }
  }
  return text;
}

static bool follows_shell(const Strings *words) {
  if (words->count < 2)
    return false;
  const char *option = words->items[words->count - 1];
  return option[0] == '-' && option[strlen(option) - 1] == 'c' &&
         path_name_is_among(basename(words->items[words->count - 2]), "sh bash dash zsh");
}

void command_words(const char *command, Strings *words) {
  Text word = {0};
  while (*command) {
    size_t gap = strspn(command, BREAKS);
    bool is_output = memchr(command, '>', gap) != NULL;
    text_truncate(&word, 0);
    command = read_word(command + gap, &word);
    if (word.length && follows_shell(words)) {
      free(words->items[--words->count]);
      command_words(word.data, words);
    } else if (word.length && !is_output) {
      strings_add(words, word.data);
    }
  }
  text_free(&word);
}
