#include "server/process/entries/belongings.h"

#include "common/base/alloc.h"
#include "server/process/entries/command_words.h"
#include "server/process/entries/mentions.h"
#include "server/support/file.h"

#include <limits.h>
#include <stdio.h>
#include <unistd.h>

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
static bool show_if_interpreter(Belongings *own, const char *path, const char *real) {
  bool spelled = show_if_toolchain(&own->visible, path);
  bool found = show_if_toolchain(&own->visible, real) || spelled;
  if (found)
    mounts_lead_to(&own->visible, path);
  return found;
}

static void show_script_interpreter(Belongings *own, const char *script) {
  char line[PATH_MAX] = "";
  FILE *file = fopen(script, "re");
  bool is_script = file && fgets(line, sizeof line, file) && !strncmp(line, "#!", 2);
  if (file)
    fclose(file);
  char *path = line + 2 + strspn(line + 2, " ");
  path[strcspn(path, " \t\r\n")] = '\0';
  char *real = is_script ? realpath(path, NULL) : NULL;
  if (real)
    show_if_interpreter(own, path, real);
  free(real);
}

/* An upgrade of the system changes no entry. */
static void count_file(Belongings *own, const char *real) {
  bool is_system = path_is_within(real, "/etc") ||
                   (path_is_within(real, "/usr") && !path_is_within(real, "/usr/local") &&
                    !path_is_within(real, "/usr/src"));
  if (!is_system && strcmp(path_extension(real), ".log") != 0 && !strings_have(&own->files, real))
    strings_add(&own->files, real);
}

typedef struct Reading {
  Belongings *own;
  const Sandbox *sandbox;
  Strings bases;     /* the folders from which a relative path may start */
  bool has_program;  /* other than an interpreter */
  bool after_runner; /* the last word was an interpreter, or the like */
} Reading;

static void take_file(Reading *reading, const char *path, const char *real) {
  Belongings *own = reading->own;
  bool is_public = mounts_shows(&reading->sandbox->visible, real) && path_is_program(real);
  bool is_interpreter = show_if_interpreter(own, path, real);
  bool is_run = !reading->has_program || reading->after_runner;
  if (is_public || is_interpreter || (is_run && !secret_by_contents(real))) {
    mounts_show(&own->visible, path);
    count_file(own, real);
    if (!is_public) {
      strings_add(&own->programs, real);
      show_script_interpreter(own, real);
    }
    reading->has_program |= !is_public && !is_interpreter;
  } else {
    strings_add(&own->arguments, path);
  }
  reading->after_runner = is_public || is_interpreter;
}

static bool take_path(Reading *reading, const char *path) {
  struct stat status;
  char *real = stat(path, &status) ? NULL : realpath(path, NULL);
  if (!real || path_is_within(real, "/proc") || path_is_within(real, "/sys")) {
    free(real);
    return false;
  }
  if (S_ISREG(status.st_mode)) {
    take_file(reading, path, real);
  } else if (S_ISDIR(status.st_mode)) {
    strings_add(&reading->bases, path);
    strings_add(&reading->own->arguments, path);
  }
  free(real);
  return true;
}

/* `python3 -m bot` and `java Bot` leave the extension out. */
static bool take_name(Reading *reading, const char *name) {
  static const char *const extensions[] = {"", ".py", ".class", ".js"};
  if (*name == '/')
    return take_path(reading, name);
  bool found = false;
  for (size_t base = reading->bases.count; !found && base--;) {
    for (size_t i = 0; !found && i < (reading->has_program ? 1 : COUNT_OF(extensions)); i++) {
      char *path = alloc_format("%s/%s%s", reading->bases.items[base], name, extensions[i]);
      found = take_path(reading, path);
      free(path);
    }
  }
  return found;
}

/* --weights=FILE, and CLASSPATH=A:B. */
static void take_parts(Reading *reading, char *word) {
  if (strpbrk(word, " \n") && !strchr(word, '='))
    return;
  for (const char *part; (part = strsep(&word, "=:"));) {
    bool had_program = reading->has_program;
    reading->has_program = true;
    reading->after_runner = false;
    if (*part)
      take_name(reading, part);
    reading->has_program = had_program;
  }
}

void belongings_find_programs(Belongings *own, const char *command, const Sandbox *sandbox) {
  Reading reading = {.own = own, .sandbox = sandbox};
  strings_add(&reading.bases, ".");
  Strings words = {0};
  command_words(command, &words);
  for (size_t i = 0; i < words.count; i++) {
    char *word = words.items[i];
    char *program = path_find_program(word);
    bool on_path = program && take_path(&reading, program);
    free(program);
    if (!(on_path && !i) && !take_name(&reading, word) && strpbrk(word, "=:"))
      take_parts(&reading, word);
  }
  strings_free(&words);
  strings_free(&reading.bases);
}

static bool adopt_folder(Belongings *own, const char *folder, const Sandbox *sandbox,
                         const Secrets *secrets) {
  if (mounts_shows(&sandbox->visible, folder) || mounts_shows(&own->visible, folder))
    return true;
  if (!secrets_spare_folder(secrets, folder, &own->programs))
    return false;
  strings_add(&own->folders, folder);
  mounts_add(&own->visible, MOUNT_SHOWN, folder, NULL);
  return true;
}

void belongings_find_folders(Belongings *own, const Sandbox *sandbox, const Secrets *secrets) {
  for (size_t i = 0; i < own->programs.count; i++) {
    char *folder = file_folder(own->programs.items[i]);
    char *above = file_folder(folder);
    if (!is_toolchain(folder) &&
        (strcmp(basename(folder), "bin") != 0 || !adopt_folder(own, above, sandbox, secrets)))
      adopt_folder(own, folder, sandbox, secrets);
    free(above);
    free(folder);
  }
}

typedef struct Search {
  Belongings *own;
  const Sandbox *sandbox;
  const Secrets *secrets;
} Search;

enum { COUNTED_FILE_LIMIT = 1000 };

static WalkStep count_if_code(void *own, const char *path, const struct stat *status) {
  if (path_name_is_among(basename(path), ".git __pycache__ node_modules site-packages"))
    return WALK_AROUND;
  if (S_ISREG(status->st_mode) && mentions_is_code(path))
    count_file(own, path);
  return ((Belongings *)own)->files.count < COUNTED_FILE_LIMIT ? WALK_ON : WALK_STOP;
}

/* Shows a file or a folder, unless it is or holds a secret. */
static bool grant(const Search *search, const char *path) {
  Belongings *own = search->own;
  char *real = path_resolve(path);
  bool granted = !secrets_cover(search->secrets, real, &own->programs);
  if (file_is_folder(real)) {
    granted = granted && adopt_folder(own, real, search->sandbox, search->secrets);
    mounts_lead_to(&own->visible, path);
    if (granted && !mounts_shows(&search->sandbox->visible, real) &&
        strcmp(basename(real), "node_modules") != 0)
      path_walk(real, count_if_code, own);
  } else if ((granted = granted && !secret_by_contents(real))) {
    mounts_show(&own->visible, path);
    count_file(own, real);
  }
  free(real);
  return granted;
}

/* A script is no one to trust: in a folder that it shares, it gets code but no data. */
static void on_mention(void *context, const char *path) {
  const Search *search = context;
  Belongings *own = search->own;
  bool is_wanted =
      file_is_folder(path) || mentions_is_code(path) || mounts_shows(&own->visible, path);
  if (is_wanted && own->files.count < COUNTED_FILE_LIMIT && !strings_have(&own->files, path) &&
      !strings_have(&own->folders, path))
    grant(search, path);
}

void belongings_find_rest(Belongings *own, const Sandbox *sandbox, const Secrets *secrets) {
  Search search = {own, sandbox, secrets};
  for (size_t i = 0; i < own->arguments.count; i++) {
    const char *path = own->arguments.items[i];
    char *real = path_resolve(path);
    if (file_is_folder(real))
      mounts_add(&own->visible, MOUNT_FOLDER, real, NULL);
    if (!grant(&search, path) && !file_is_folder(real))
      strings_add(&own->withheld, path);
    free(real);
  }
  /* The list grows as it is read. */
  for (size_t i = 0; i < own->files.count; i++) {
    const char *file = own->files.items[i];
    if (!mounts_shows(&sandbox->visible, file) && !show_if_toolchain(NULL, file) &&
        (mentions_is_code(file) || strings_have(&own->programs, file)))
      mentions_find(file, on_mention, &search);
  }
}

void belongings_free(Belongings *own) {
  strings_free(&own->programs);
  strings_free(&own->arguments);
  strings_free(&own->folders);
  strings_free(&own->files);
  strings_free(&own->withheld);
  mounts_free(&own->visible);
}
