#include "server/process/entries/command.h"

#include "common/base/alloc.h"
#include "server/process/entries/scripts.h"
#include "server/process/entries/tree.h"
#include "server/support/file.h"

#include <unistd.h>
#include <wordexp.h>

#define BREAKS " \t\r\n;&|()<>"

static size_t word_length(const char *text) {
  const char *end = text;
  for (char quote = 0; *end && (quote || !strchr(BREAKS, *end)); end++) {
    if (*end == '\\' && quote != '\'' && end[1])
      end++;
    else if (quote ? *end == quote : *end == '\'' || *end == '"')
      quote = quote ? 0 : *end;
  }
  return (size_t)(end - text);
}

/* Adds what sh makes of one word, or nothing if it would have to run a command. */
static void expand(const char *text, size_t length, Strings *words) {
  char *word = alloc_format("%.*s", (int)length, text);
  wordexp_t result;
  if (!wordexp(word, &result, WRDE_NOCMD)) {
    for (size_t i = 0; i < result.we_wordc; i++)
      strings_add(words, result.we_wordv[i]);
    wordfree(&result);
  }
  free(word);
}

/* Leaves out what output is sent to. */
static void split(const char *command, Strings *words) {
  while (*command) {
    size_t gap = strspn(command, BREAKS);
    size_t length = word_length(command + gap);
    if (!memchr(command, '>', gap))
      expand(command + gap, length, words);
    command += gap + length;
  }
}

/* Its parent then holds what an interpreter needs: pyenv's, nvm's, a JDK, a virtual environment. */
static bool is_toolchain(const char *folder) {
  char *marks[] = {alloc_format("%s/../pyvenv.cfg", folder), alloc_format("%s/../include", folder),
                   alloc_format("%s/../lib", folder)};
  bool found = !strcmp(basename(folder), "shims") ||
               (!strcmp(basename(folder), "bin") &&
                (!access(marks[0], F_OK) || (!access(marks[1], F_OK) && !access(marks[2], F_OK))));
  for (size_t i = 0; i < COUNT_OF(marks); i++)
    free(marks[i]);
  return found;
}

/* `visible` may be NULL. */
static bool show_if_toolchain(Mounts *visible, const char *program) {
  char *spelled_folder = file_folder(program);
  char *folder = path_resolve(spelled_folder);
  bool found = path_is_program(program) && is_toolchain(folder);
  if (found && visible && !path_is_within(folder, "/usr"))
    mounts_show_toolchain(visible, folder);
  free(folder);
  free(spelled_folder);
  return found;
}

/* A virtual environment's python is a link into another toolchain. */
static bool show_if_interpreter(Mounts *visible, const char *path) {
  char *real = path_resolve(path);
  bool spelled = show_if_toolchain(visible, path);
  bool found = show_if_toolchain(visible, real) || spelled;
  if (found && visible)
    mounts_lead_to(visible, path);
  free(real);
  return found;
}

/* An upgrade of the system changes no entry. */
static bool is_systems(const char *path) {
  static const char *const folders[] = {"/usr", "/etc", "/dev", "/proc", "/sys", "/nix/store"};
  char *real = path_resolve(path);
  bool found = false;
  for (size_t i = 0; i < COUNT_OF(folders); i++)
    found |= path_is_within(real, folders[i]);
  found &= !path_is_within(real, "/usr/local") && !path_is_within(real, "/usr/src");
  free(real);
  return found;
}

typedef struct Reader {
  CommandFiles *files;
  char *folder;   /* where `cd` has led */
  char *last_own; /* the last tool that is not the system's */
  bool last_own_is_on_path;
} Reader;

static void take_tool(Reader *reader, const char *path, bool is_on_path) {
  strings_add(&reader->files->tools, path);
  if (!is_systems(path)) {
    free(reader->last_own);
    reader->last_own = alloc_string(path);
    reader->last_own_is_on_path = is_on_path;
  }
}

static char *from_folder(const Reader *reader, const char *name, const char *ending) {
  bool is_whole = *name == '/' || !reader->folder;
  return alloc_format("%s%s%s%s", is_whole ? "" : reader->folder, is_whole ? "" : "/", name,
                      ending);
}

static bool take_path(Reader *reader, const char *name, const char *ending, bool may_run) {
  CommandFiles *files = reader->files;
  char *path = from_folder(reader, name, ending);
  bool is_file = file_is_regular(path);
  bool found = is_file || file_is_folder(path);
  if (found && (is_systems(path) || show_if_interpreter(NULL, path))) {
    take_tool(reader, path, false);
  } else if (found) {
    strings_add(&files->named, path);
    if (is_file && may_run && !files->program && !secret_by_contents(path))
      files->program = path_resolve(path);
  }
  free(path);
  return found;
}

static void take_word(Reader *reader, char *word, bool is_first) {
  char *on_path = path_find_program(word);
  /* `python3 -m bot` and `java Bot` leave the extension out. */
  bool found = !(on_path && is_first) &&
               (take_path(reader, word, "", true) || take_path(reader, word, ".py", true) ||
                take_path(reader, word, ".js", true) || take_path(reader, word, ".class", true));
  if (!found && on_path)
    take_tool(reader, on_path, true);
  /* --weights=FILE, and CLASSPATH=A:B. */
  for (const char *part; !found && !on_path && (part = strsep(&word, "=:"));)
    if (*part)
      take_path(reader, part, "", false);
  free(on_path);
}

static void read_command(Reader *reader, const char *command) {
  Strings words = {0};
  split(command, &words);
  for (size_t i = 0; i < words.count; i++) {
    const char *before = i ? words.items[i - 1] : "";
    char *folder = strcmp(before, "cd") ? NULL : from_folder(reader, words.items[i], "");
    if (i > 1 && path_name_is_among(before, "-c -ec -lc") &&
        path_name_is_among(basename(words.items[i - 2]), "sh bash dash zsh"))
      read_command(reader, words.items[i]);
    else if (*words.items[i])
      take_word(reader, words.items[i], !i);
    if (folder) {
      free(reader->folder);
      reader->folder = folder;
    }
  }
  strings_free(&words);
}

void command_files_find(CommandFiles *files, const char *command) {
  Reader reader = {.files = files};
  read_command(&reader, command);
  /* What took the look of an interpreter, and is given nothing to run, is the bot itself. */
  if (!files->program && reader.last_own && (!reader.last_own_is_on_path || !files->named.count)) {
    strings_add(&files->named, reader.last_own);
    if (!reader.last_own_is_on_path && files->named.count == 1)
      files->program = path_resolve(reader.last_own);
  }
  for (size_t i = 0; !files->program && i < files->named.count; i++)
    if (file_is_folder(files->named.items[i]))
      files->program = path_resolve(files->named.items[i]);
  free(reader.folder);
  free(reader.last_own);
}

void command_files_free(CommandFiles *files) {
  strings_free(&files->tools);
  strings_free(&files->named);
  free(files->program);
}

static bool is_common_place(const char *folder) {
  char *home = path_resolve(getenv("HOME") ? getenv("HOME") : "/");
  char *temporary = path_resolve(getenv("TMPDIR") ? getenv("TMPDIR") : "/tmp");
  struct stat status;
  bool common = path_is_within(home, folder) || !strcmp(folder, temporary) ||
                stat(folder, &status) || status.st_mode & S_ISVTX ||
                path_name_is_among(folder, "/home /usr/local /usr/local/bin /var /run /opt /mnt");
  free(temporary);
  free(home);
  return common;
}

static WalkStep stop_at_secret(void *context, const char *path, const struct stat *status) {
  (void)context;
  return S_ISREG(status->st_mode) && secret_by_contents(path) ? WALK_STOP : WALK_ON;
}

/* Why the entry cannot have the whole folder, or NULL. Only `looks_inside` takes time. */
static const char *objection(const CommandFiles *files, const Secrets *secrets, const char *folder,
                             bool looks_inside) {
  static const char holds_secret[] = "holds a map, a store, a recording or another entry";
  if (is_common_place(folder))
    return "is a home or temporary folder";
  Strings found = {0};
  secrets_under(secrets, folder, files->program, &found);
  bool has_secret = found.count || secrets_cover(secrets, folder, files->program);
  strings_free(&found);
  if (has_secret || !looks_inside)
    return has_secret ? holds_secret : NULL;
  if (tree_is_too_large(folder))
    return "is too large for an entry, or cannot be read";
  return path_walk(folder, stop_at_secret, NULL) ? NULL : holds_secret;
}

/* A program in a `bin` belongs to the folder above. */
static char *find_folder(const CommandFiles *files, const Secrets *secrets, bool looks_inside,
                         const char **reason) {
  if (!files->program)
    return NULL;
  char *folder =
      file_is_folder(files->program) ? alloc_string(files->program) : file_folder(files->program);
  char *above = file_folder(folder);
  bool takes_above =
      !strcmp(basename(folder), "bin") && !objection(files, secrets, above, looks_inside);
  free(takes_above ? folder : above);
  if (takes_above)
    return above;
  if (!(*reason = objection(files, secrets, folder, looks_inside)))
    return folder;
  free(folder);
  return NULL;
}

char *command_folder(const CommandFiles *files, const Secrets *secrets) {
  return find_folder(files, secrets, false, &(const char *){NULL});
}

static bool is_within_any(const char *path, const Strings *folders) {
  for (size_t i = 0; i < folders->count; i++)
    if (path_is_within(path, folders->items[i]))
      return true;
  return false;
}

void command_list_own(const CommandFiles *files, const Secrets *secrets, Strings *own, Text *note) {
  const char *reason = NULL;
  char *folder = find_folder(files, secrets, true, &reason);
  if (folder)
    strings_take(own, folder);
  else if (reason)
    text_format(note, "gets only the files that its command names, since its folder %s", reason);
  for (size_t i = 0; i < files->named.count; i++) {
    char *real = path_resolve(files->named.items[i]);
    if (is_within_any(real, own)) {
      free(real);
      continue;
    }
    reason = file_is_folder(real) ? objection(files, secrets, real, true)
             : secrets_cover(secrets, real, files->program) || secret_by_contents(real)
                 ? "is a map, a store, a recording or another entry's"
                 : NULL;
    if (reason)
      text_format(note, "%swill not see %s, which %s", note->length ? "; it " : "",
                  span_quote(span_of(files->named.items[i])).text, reason);
    else
      strings_add(own, real);
    free(real);
  }
}

static void show_script_interpreter(Mounts *visible, const char *script) {
  Text line = {0};
  if (script_interpreter(script, &line) && line.length) {
    line.data[strcspn(line.data, " \t")] = '\0';
    show_if_interpreter(visible, line.data);
  }
  text_free(&line);
}

void command_add_mounts(const CommandFiles *files, Mounts *visible) {
  for (size_t i = 0; i < files->tools.count; i++)
    if (!show_if_interpreter(visible, files->tools.items[i]) &&
        path_is_program(files->tools.items[i]))
      mounts_show(visible, files->tools.items[i]);
  for (size_t i = 0; i < files->named.count; i++) {
    char *real = path_resolve(files->named.items[i]);
    mounts_lead_to(visible, files->named.items[i]);
    if (file_is_folder(real))
      mounts_add(visible, MOUNT_FOLDER, real, NULL);
    else
      show_script_interpreter(visible, real);
    free(real);
  }
}

char *command_with_interpreter(const char *command) {
  size_t length = word_length(command);
  Strings first = {0};
  expand(command, length, &first);
  Text changed = {0};
  bool is_interpreted = first.count == 1 && strchr(first.items[0], '/') &&
                        script_add_interpreted(&changed, first.items[0]);
  text_add(&changed, is_interpreted ? command + length : command);
  strings_free(&first);
  return changed.data;
}
