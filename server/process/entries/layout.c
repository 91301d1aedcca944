#include "server/process/entries/layout.h"

#include "common/base/alloc.h"
#include "server/process/entries/file_kinds.h"
#include "server/support/file.h"
#include "server/support/paths.h"

#include <errno.h>

#define ADD_RUN "add a script named run that starts the bot"

enum { NAMES_LISTED = 8 };

/* Paths from the top, each with a leading slash. */
typedef struct Survey {
  const char *top;
  Strings runs, installs, makefiles, sources;
  Strings built; /* programs that are newer than the entry */
  Strings files;
} Survey;

static bool is_makefile(const char *path) {
  return path_name_is_among(basename(path), "GNUmakefile makefile Makefile");
}

static bool is_run(const char *path) {
  return !strcmp(basename(path), "run");
}

/* Such as "run" when it leads to "bin/run". */
static bool is_alias(const char *path, const struct stat *status, const char *top) {
  char *real = S_ISLNK(status->st_mode) ? realpath(path, NULL) : NULL;
  bool found = real && path_is_within(real, top) && !strcmp(basename(real), basename(path));
  free(real);
  return found;
}

static WalkStep sort_file(void *context, const char *path, const struct stat *status) {
  Survey *survey = context;
  if (is_clutter(path, status) || is_alias(path, status, survey->top))
    return WALK_AROUND;
  if (S_ISDIR(status->st_mode))
    return WALK_ON;
  const char *relative = path + strlen(survey->top);
  bool is_file = S_ISREG(status->st_mode);
  if (!archive_suffix_length(path))
    strings_add(&survey->files, relative);
  if (is_run(path))
    strings_add(&survey->runs, relative);
  else if (!strcmp(basename(path), "install"))
    strings_add(&survey->installs, relative);
  else if (is_makefile(path))
    strings_add(&survey->makefiles, relative);
  else if (is_file && language_of(path))
    strings_add(&survey->sources, relative);
  else if (is_file && status->st_mode & S_IXUSR && status->st_mtime > layout_frozen_time &&
           !path_name_is_among(path_extension(path), ".o .a .so") && !strstr(relative, ".so."))
    strings_add(&survey->built, relative);
  return WALK_ON;
}

static bool survey_take(Survey *survey, const char *top, Problem *problem) {
  *survey = (Survey){.top = top};
  return path_walk(top, sort_file, survey) ||
         REFUSE(problem, "its folder cannot be read: %s", strerror(errno));
}

static void survey_free(Survey *survey) {
  Strings *lists[] = {&survey->runs,    &survey->installs, &survey->makefiles,
                      &survey->sources, &survey->built,    &survey->files};
  for (size_t i = 0; i < COUNT_OF(lists); i++)
    strings_free(lists[i]);
}

/* As its author knows it, with an archive's name in place of the folder that it was opened into. */
static void add_path(Text *out, const char *path) {
  path += *path == '/';
  for (const char *mark; (mark = strstr(path, OPENED_SUFFIX)); path = mark + strlen(OPENED_SUFFIX))
    text_add_printable(out, (Span){path, (size_t)(mark - path)});
  text_add_printable(out, span_of(path));
}

static bool refuse_listing(Problem *problem, const char *reason, const Strings *paths) {
  Text list = {0};
  for (size_t i = 0; i < paths->count && i < NAMES_LISTED; i++) {
    text_add(&list, i ? ", " : "");
    add_path(&list, paths->items[i]);
  }
  if (paths->count > NAMES_LISTED)
    text_format(&list, " and %zu more", paths->count - NAMES_LISTED);
  error_set(&problem->error, "%s %s", reason, paths->count ? list.data : "no file");
  text_free(&list);
  return false;
}

static bool is_only(const Strings *candidates, Problem *problem) {
  return candidates->count == 1 ||
         refuse_listing(problem, "it has more than one bot; keep only one of", candidates);
}

/* The length of the folder that a file speaks for: that of "/a" for "/a/x.py" or "/a/bin/run". */
static int home_length(const char *path) {
  int length = (int)(basename(path) - path) - 1;
  int bin = (int)strlen("/bin");
  bool in_bin = length >= bin && !strncmp(path + length - bin, "/bin", (size_t)bin);
  return in_bin && path_name_is_among(basename(path), "run install") ? length - bin : length;
}

static bool speaks_for(const char *builder, const char *path) {
  int length = home_length(builder);
  return !strncmp(builder, path, (size_t)length) && path[length] == '/';
}

/* Of the builders at or above `path`, those that are nearest to it. */
static void find_nearest(const Strings *builders, const char *path, Strings *nearest) {
  for (size_t i = 0; i < builders->count; i++) {
    const char *builder = builders->items[i];
    int gain = nearest->count ? home_length(builder) - home_length(nearest->items[0]) : 0;
    if (!speaks_for(builder, path) || home_length(builder) > home_length(path) || gain < 0)
      continue;
    if (gain)
      strings_free(nearest);
    strings_add(nearest, builder);
  }
}

/* Whether one of the sorted `homes` is a folder on the way to `path`, and shorter than `limit`. */
static bool lies_under(const Strings *homes, const char *path, int limit) {
  char *above = alloc_format("%.*s", limit, path);
  bool found = false;
  for (char *slash; !found && (slash = strrchr(above, '/'));) {
    *slash = '\0';
    found = strings_have_sorted(homes, above);
  }
  free(above);
  return found;
}

/* Adds those of `paths` that lie neither in nor under the folder of another of `builders`. */
static void add_outside(const Strings *paths, const Strings *builders, Strings *outside) {
  Strings homes = {0};
  for (size_t i = 0; i < builders->count; i++)
    strings_take(&homes, alloc_format("%.*s", home_length(builders->items[i]), builders->items[i]));
  strings_sort(&homes);
  for (size_t i = 0; i < paths->count; i++) {
    const char *path = paths->items[i];
    if (!lies_under(&homes, path, paths == builders ? home_length(path) : (int)strlen(path)))
      strings_add(outside, path);
  }
  strings_free(&homes);
}

/* Makes the folder that `path` speaks for the root, and gives `path` from there. */
static char *set_root(Layout *layout, const char *path) {
  int length = home_length(path);
  layout->root = alloc_format("%.*s", length, path);
  return alloc_string(path + length + 1);
}

static bool choose_run(Layout *layout, const Survey *survey, Problem *problem) {
  if (!is_only(&survey->runs, problem))
    return false;
  const char *run = survey->runs.items[0];
  Strings builders = {0};
  find_nearest(&survey->installs, run, &builders);
  if (!builders.count)
    find_nearest(&survey->makefiles, run, &builders);
  bool ok =
      builders.count <= 1 ||
      refuse_listing(problem, "it has more than one way to build; keep only one of", &builders);
  if (builders.count)
    layout->builder = set_root(layout, builders.items[0]);
  layout->program =
      builders.count ? alloc_string(run + strlen(layout->root) + 1) : set_root(layout, run);
  strings_free(&builders);
  return ok;
}

/* A project's folders may have Makefiles of their own. A program outside it is a rival to it. */
static bool choose_builder(Layout *layout, const Survey *survey, Problem *problem) {
  const Strings *builders = survey->installs.count ? &survey->installs : &survey->makefiles;
  Strings candidates = {0};
  add_outside(builders, builders, &candidates);
  if (builders != &survey->makefiles)
    add_outside(&survey->makefiles, builders, &candidates);
  add_outside(&survey->sources, builders, &candidates);
  if (candidates.count == 1)
    layout->builder = set_root(layout, candidates.items[0]);
  bool ok = is_only(&candidates, problem);
  strings_free(&candidates);
  return ok;
}

static bool refuse_unclear(const Survey *survey, Problem *problem) {
  if (survey->sources.count > 1)
    return refuse_listing(problem, "it has more than one program; " ADD_RUN ". Found",
                          &survey->sources);
  return refuse_listing(problem, "it has no bin/run or run; " ADD_RUN ". Found", &survey->files);
}

bool layout_find(Layout *layout, const char *top, Problem *problem) {
  *layout = (Layout){0};
  Survey survey;
  bool ok = survey_take(&survey, top, problem);
  if (ok && survey.runs.count)
    ok = choose_run(layout, &survey, problem);
  else if (ok && (survey.installs.count || survey.makefiles.count))
    ok = choose_builder(layout, &survey, problem);
  else if (ok && survey.sources.count == 1)
    layout->program = set_root(layout, survey.sources.items[0]);
  else if (ok)
    ok = refuse_unclear(&survey, problem);
  survey_free(&survey);
  return ok;
}

static bool choose_built(Layout *layout, const Survey *survey, Problem *problem) {
  const Strings *found = survey->runs.count    ? &survey->runs
                         : survey->built.count ? &survey->built
                                               : &survey->sources;
  if (found == &survey->built && found->count > 1)
    return refuse_listing(problem, "it builds more than one program; " ADD_RUN ". Built", found);
  if (found == &survey->sources && (found->count != 1 || language_of(found->items[0])->compiles))
    return refuse_listing(problem, "it builds no bin/run or other program; " ADD_RUN ". Found",
                          &survey->files);
  if (!is_only(found, problem))
    return false;
  layout->program = alloc_string(found->items[0] + 1);
  return true;
}

/* A link that the builder made may lead to where only the sandbox shows the entry. */
static bool check_program(const Layout *layout, const char *root, Problem *problem) {
  char *path = alloc_format("%s/%s", root, layout->program);
  struct stat status;
  bool ok = layout->builder ? !lstat(path, &status) : file_is_regular(path);
  free(path);
  return ok || REFUSE(problem, "its %s %s", span_quote(span_of(layout->program)).text,
                      layout->builder ? "is gone after the build"
                                      : "is a link that leads to no file in its folder");
}

bool layout_find_program(Layout *layout, const char *root, Problem *problem) {
  if (layout->program)
    return check_program(layout, root, problem);
  Survey survey;
  bool ok = survey_take(&survey, root, problem) && choose_built(layout, &survey, problem);
  survey_free(&survey);
  return ok;
}

bool layout_uses_make(const Layout *layout) {
  return layout->builder && is_makefile(layout->builder);
}

static void add_from_top(Text *out, const Layout *layout, const char *path) {
  char *whole = alloc_format("%s/%s", layout->root, path);
  add_path(out, whole);
  free(whole);
}

void layout_describe(const Layout *layout, Text *out) {
  const Language *language = language_of(layout->program);
  add_from_top(out, layout, layout->program);
  if (language)
    text_format(out, ", with %s", language->tool);
  if (layout->builder) {
    text_add(out, ", after ");
    add_from_top(out, layout, layout->builder);
  }
}

void layout_add_command(const char *program, Text *out) {
  const Language *language = language_of(program);
  char *path =
      alloc_format("./%s%s", program, language && language->compiles ? COMPILED_SUFFIX : "");
  int home = is_run(path) ? home_length(path) : 1;
  if (home > 1) {
    char *folder = alloc_format("%.*s", home, path);
    text_add(out, "cd ");
    text_add_shell_word(out, folder);
    text_add(out, " && ");
    free(folder);
    path[home - 1] = '.';
  }
  text_add(out, "exec ");
  if (language && !language->compiles) {
    language_add_command(language, out);
    text_add_char(out, ' ');
  }
  text_add_shell_word(out, path + home - 1);
  free(path);
}

void layout_free(Layout *layout) {
  free(layout->root);
  free(layout->builder);
  free(layout->program);
}
