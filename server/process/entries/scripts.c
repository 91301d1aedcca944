#include "server/process/entries/scripts.h"

#include "server/support/file.h"
#include "server/support/paths.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* The start of a file. */
typedef struct Head {
  char bytes[256]; /* as much as the kernel reads; terminated */
  size_t mark_length;
  bool is_script, is_from_windows;
} Head;

static Head read_head(const char *path) {
  Head head = {0};
  FILE *file = file_is_regular(path) ? fopen(path, "rbe") : NULL;
  if (file) {
    head.bytes[fread(head.bytes, 1, sizeof head.bytes - 1, file)] = '\0';
    fclose(file);
  }
  Span unmarked = span_skip_byte_order_marks(span_of(head.bytes));
  head.mark_length = (size_t)(unmarked.data - head.bytes);
  head.is_script = span_starts_with(unmarked, "#!");
  head.is_from_windows = head.mark_length || strstr(head.bytes, "\r\n");
  return head;
}

bool script_interpreter(const char *path, Text *line) {
  Head head = read_head(path);
  const char *start = head.bytes + head.mark_length + strlen("#!");
  if (head.is_script)
    text_add_span(line, span_trim((Span){start, strcspn(start, "\r\n")}));
  return head.is_script;
}

bool is_machine_code(const char *path) {
  Head head = read_head(path);
  Span start = span_of(head.bytes);
  return span_starts_with(start, "\177ELF") || span_starts_with(start, "\xcf\xfa\xed\xfe") ||
         span_starts_with(start, "MZ\x90") || span_starts_with(start, "\x64\x86");
}

static bool convert_to_unix(const char *path, size_t mark_length, Problem *problem) {
  Text text = {0};
  bool ok = true;
  /* A script that carries binary data, or is huge, was not saved by an editor. */
  if (file_read(path, TEXT_FILE_LIMIT, &text, &(Error){0}) && strlen(text.data) == text.length) {
    size_t length = 0;
    for (const char *each = text.data + mark_length; *each; each++)
      if (each[0] != '\r' || each[1] != '\n')
        text.data[length++] = *each;
    ok = file_write(path, (Span){text.data, length}, &(Error){0}) || problem_writing(problem, path);
  }
  text_free(&text);
  return ok;
}

bool script_mend(const char *path, Problem *problem) {
  Head head = read_head(path);
  bool is_script = head.is_script || path_name_is_among(basename(path), "run install") ||
                   !strcmp(path_extension(path), ".sh");
  if (!is_script && !is_machine_code(path))
    return true;
  if (is_script && head.is_from_windows && !convert_to_unix(path, head.mark_length, problem))
    return false;
  return !chmod(path, S_IRWXU) || problem_writing(problem, path);
}

/* "/usr/bin/env bash -e" is; other interpreters take Windows line ends as they are. */
static bool is_shell(Span interpreter) {
  for (Span word; (word = span_word(&interpreter)).length;)
    if (word.length > 1 && !memcmp(word.data + word.length - 2, "sh", 2))
      return true;
  return false;
}

bool script_add_interpreted(Text *command, const char *path) {
  Head head = read_head(path);
  Text interpreter = {0};
  if ((!head.is_from_windows && path_is_program(path)) || !script_interpreter(path, &interpreter))
    return false;
  Text word = {0};
  text_add_shell_word(&word, path);
  if (head.is_from_windows && is_shell(text_span(&interpreter)))
    text_format(command, "BASH_SOURCE=%s %s -c \"$(sed '1s/.*//;s/\\r$//' <%s)\" %s", word.data,
                interpreter.data, word.data, word.data);
  else
    text_format(command, "%s %s", text_string(&interpreter), word.data);
  text_free(&word);
  text_free(&interpreter);
  return true;
}
