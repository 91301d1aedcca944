#include "common/base/alloc.h"
#include "server/process/entries/file_kinds.h"
#include "server/process/entries/layout.h"
#include "server/process/entries/preparation.h"
#include "server/process/entries/scripts.h"
#include "server/process/entries/tree.h"
#include "server/support/file.h"

#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

static void add_own_program(Text *command, const char *name) {
  char *program = file_beside_program(name);
  text_add(command, "exec ");
  text_add_shell_word(command, program);
  free(program);
}

static WalkStep stop_at_archive(void *context, const char *path, const struct stat *status) {
  (void)context;
  if (is_clutter(path, status))
    return WALK_AROUND;
  return S_ISREG(status->st_mode) && archive_suffix_length(path) ? WALK_STOP : WALK_ON;
}

static bool unpack(Preparation *work, const char *draft) {
  if (path_walk(draft, stop_at_archive, NULL))
    return true;
  Text script = {0};
  add_own_program(&script, "syrtis-unpack");
  text_add(&script, " .");
  bool ok = preparation_run(work, &(Step){"unpacking it", draft, script.data, true});
  text_free(&script);
  return ok;
}

/* Paths in messages start inside an entry that is one archive. */
static const char *top_of(Preparation *work, const char *draft) {
  Strings paths = {0};
  path_list_folder(draft, &paths, &(Error){0});
  const char *top = draft;
  if (paths.count == 2 && archive_suffix_length(paths.items[0])) {
    const char *opened =
        strings_take(&work->paths, alloc_format("%s" OPENED_SUFFIX, paths.items[0]));
    struct stat status;
    if (!lstat(opened, &status) && S_ISDIR(status.st_mode))
      top = opened;
  }
  strings_free(&paths);
  return top;
}

/* Dates are no part of a fingerprint, so they must not decide what make does. All are the same, but
 * that what was compiled on its author's machine is out of date. */
static WalkStep prepare_file(void *problem, const char *path, const struct stat *status) {
  /* The entry's own archives stay as they were sent. */
  if (S_ISDIR(status->st_mode) && !strcmp(path_extension(path), OPENED_SUFFIX)) {
    path_remove(path);
    return WALK_AROUND;
  }
  if (!S_ISREG(status->st_mode))
    return WALK_ON;
  if (!script_mend(path, problem))
    return WALK_STOP;
  struct timespec date = {.tv_sec = layout_frozen_time - (is_machine_code(path) ? 60 : 0)};
  utimensat(AT_FDCWD, path, (struct timespec[]){date, date}, 0);
  return WALK_ON;
}

static bool check_tool(Preparation *work, const char *tool) {
  char *path = path_find_program(tool);
  bool found = path != NULL;
  free(path);
  return found || REFUSE(&work->problem, "it needs %s, which this machine does not have", tool);
}

static bool build(Preparation *work, const Layout *layout, const char *files) {
  if (layout_uses_make(layout))
    return check_tool(work, "make") &&
           preparation_run(work, &(Step){"its Makefile", files, "exec make", false});
  if (!layout->builder)
    return true;
  const char *script = strings_take(&work->paths, alloc_format("exec ./%s", layout->builder));
  return preparation_run(work, &(Step){"its install step", files, script, false});
}

static bool compile(Preparation *work, const char *program, const char *files) {
  const Language *language = language_of(program);
  if (language && !language->is_ours && !check_tool(work, language->tool))
    return false;
  if (!language || !language->compiles)
    return true;
  Text script = {0};
  text_add(&script, "set -- ./");
  text_add_shell_word(&script, program);
  text_add(&script, "; set -- \"$1\" \"$1\"" COMPILED_SUFFIX "; exec ");
  language_add_command(language, &script);
  bool ok = preparation_run(work, &(Step){"compiling it", files, script.data, false});
  text_free(&script);
  return ok;
}

/* An install step may write `run` and forget its permission. Links are not followed. */
static bool mend_program(Preparation *work, const char *program, const char *files) {
  const char *path = strings_take(&work->paths, alloc_format("%s/%s", files, program));
  char *real = realpath(path, NULL);
  bool ok = !real || !path_is_within(real, files) || !file_is_regular(real) ||
            script_mend(real, &work->problem);
  free(real);
  return ok;
}

static bool write_file(Preparation *work, const char *name, const Text *contents) {
  Error error;
  return file_write(preparation_path(work, name), text_span(contents), &error) ||
         GIVE_UP(&work->problem, "cannot write %s", error.message);
}

static bool mark_ready(Preparation *work, const Layout *layout) {
  Text mark = {0};
  layout_describe(layout, &mark);
  text_format(&mark, "\n%s", layout->program);
  bool ok = write_file(work, "ready", &mark);
  text_free(&mark);
  return ok;
}

static bool move_root(Preparation *work, const char *top, const Layout *layout, const char *files) {
  const char *root = strings_take(&work->paths, alloc_format("%s%s", top, layout->root));
  if (rename(root, files))
    return problem_writing(&work->problem, files);
  preparation_clear_draft(work);
  return path_walk(files, prepare_file, &work->problem) ||
         (!work->problem.error.message[0] && REFUSE(&work->problem, "its folder cannot be read"));
}

static bool install(Preparation *work, const char *files) {
  Problem *problem = &work->problem;
  const char *frozen = preparation_path(work, "frozen");
  if (!file_is_folder(frozen))
    return GIVE_UP(problem, "%s was deleted while it was in use", frozen);
  const char *draft = preparation_clear_draft(work);
  if (!tree_copy(&(TreeCopy){.source = frozen, .target = draft}, problem) || !unpack(work, draft))
    return false;
  const char *top = top_of(work, draft);
  Layout layout;
  bool ok = layout_find(&layout, top, problem) && move_root(work, top, &layout, files) &&
            build(work, &layout, files) && layout_find_program(&layout, files, problem) &&
            compile(work, layout.program, files) && mend_program(work, layout.program, files) &&
            (!work->entry->log.length || write_file(work, "log", &work->entry->log)) &&
            mark_ready(work, &layout);
  layout_free(&layout);
  return ok;
}

static void point_bot_at_copy(Preparation *work, const char *program, const char *files) {
  Entry *entry = work->entry;
  Text start = {0};
  if (work->sandbox) {
    Mounts visible = {0};
    mounts_add(&visible, MOUNT_FROZEN, ENTRY_MOUNT, files);
    sandbox_add_command(work->sandbox, &visible, work->options->secrets, ENTRY_MOUNT,
                        &entry->sandbox);
    mounts_free(&visible);
    layout_add_command(program, &start);
  } else {
    Text inner = {0};
    layout_add_command(program, &inner);
    text_add(&inner, " \"$@\"");
    add_own_program(&start, "syrtis-copy");
    const char *words[] = {files, preparation_path(work, "trials"), "/bin/sh", "-c", inner.data,
                           "sh"};
    for (size_t i = 0; i < COUNT_OF(words); i++) {
      text_add_char(&start, ' ');
      text_add_shell_word(&start, words[i]);
    }
    text_free(&inner);
  }
  free(entry->bot->command);
  entry->bot->command = start.data;
  entry->bot->is_script = language_of(program) && language_of(program)->is_ours;
}

static bool load(Preparation *work, const char *files) {
  Text mark = {0};
  Span summary;
  bool ok = file_read(preparation_path(work, "ready"), TEXT_FILE_LIMIT, &mark, &(Error){0});
  Span program = text_span(&mark);
  if ((ok = ok && span_cut(&program, '\n', &summary) && file_is_folder(files))) {
    work->entry->summary = alloc_format("%.*s", (int)summary.length, summary.data);
    work->entry->stage = ENTRY_READY;
    point_bot_at_copy(work, program.data, files);
  }
  text_free(&mark);
  return ok;
}

bool preparation_install(Preparation *work) {
  const char *files = preparation_path(work, "files");
  const char *log = preparation_path(work, "log");
  if (load(work, files)) {
    file_read(log, TEXT_FILE_LIMIT, &work->entry->log, &(Error){0});
    return true;
  }
  unlink(preparation_path(work, "ready"));
  unlink(log);
  path_remove(files);
  if (install(work, files)) {
    path_remove(preparation_path(work, "frozen"));
    return load(work, files) ||
           GIVE_UP(&work->problem, "%s was deleted while it was in use", files);
  }
  path_remove(files);
  if (!work->problem.is_arenas && work->entry->log.length &&
      write_file(work, "log", &work->entry->log))
    work->entry->log_path = alloc_string(log);
  return false;
}
