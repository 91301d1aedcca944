#include "common/base/alloc.h"
#include "server/process/entries/file_kinds.h"
#include "server/process/entries/preparation.h"
#include "server/process/entries/scripts.h"
#include "server/process/entries/tree.h"
#include "server/support/file.h"

#include <stdio.h>
#include <unistd.h>

static bool is_left_out(const void *context, const char *path) {
  const Preparation *work = context;
  /* A command's folder is one that people work in, and its logs grow while it plays. */
  bool is_log = work->entry->kind == ENTRY_COMMAND && !strcmp(path_extension(path), ".log");
  return is_log || path_name_is_among(basename(path), ".git __pycache__") ||
         secrets_cover(work->options->secrets, path, entry_own_path(work->entry));
}

/* A command's parts go into the copy by number. A package's one part is the copy, or its file. */
static char *place_of(const Entry *entry, const char *copy, const Strings *parts, size_t index) {
  if (entry->kind == ENTRY_COMMAND)
    return alloc_format("%s/%zu", copy, index);
  const char *part = parts->items[index];
  return file_is_folder(part) ? alloc_string(copy) : alloc_format("%s/%s", copy, basename(part));
}

/* `copy` may be NULL. Stores keep fingerprints, so a change to what goes in makes them all play
 * again. */
static bool fingerprint(Preparation *work, const Strings *parts, const char *copy) {
  Entry *entry = work->entry;
  bool is_command = entry->kind == ENTRY_COMMAND;
  bool is_folder = !is_command && file_is_folder(parts->items[0]);
  Digest digest = digest_start();
  if (is_command)
    digest_add(&digest, span_of(entry->bot->command));
  else if (!is_folder && !archive_suffix_length(parts->items[0]))
    digest_add(&digest, span_of(basename(parts->items[0])));
  bool ok = !copy || is_folder || !mkdir(copy, S_IRWXU) || problem_writing(&work->problem, copy);
  for (size_t i = 0; ok && i < parts->count; i++) {
    char *target = copy ? place_of(entry, copy, parts, i) : NULL;
    ok =
        tree_copy(&(TreeCopy){parts->items[i], target, &digest, is_left_out, work}, &work->problem);
    free(target);
  }
  entry->fingerprint = digest_finish(&digest);
  return ok;
}

static bool is_kept(Preparation *work) {
  return !access(preparation_path(work, "frozen"), F_OK) ||
         !access(preparation_path(work, "ready"), F_OK);
}

static WalkStep mend(void *problem, const char *path, const struct stat *status) {
  return !S_ISREG(status->st_mode) || script_mend(path, problem) ? WALK_ON : WALK_STOP;
}

/* The source may change at any time, so a new copy goes by its own fingerprint. */
static bool keep_copy(Preparation *work, const Strings *parts) {
  if (!fingerprint(work, parts, NULL))
    return false;
  if (is_kept(work))
    return true;
  const char *draft = preparation_clear_draft(work);
  if (!fingerprint(work, parts, draft) ||
      (work->entry->kind == ENTRY_COMMAND && !path_walk(draft, mend, &work->problem)))
    return false;
  const char *frozen = preparation_path(work, "frozen");
  return is_kept(work) ||
         (file_make_folder(preparation_path(work, ""), &(Error){0}) && !rename(draft, frozen)) ||
         problem_writing(&work->problem, frozen);
}

/* The command starts in the current folder, and finds the copies where it named the originals. */
static void confine_command(Preparation *work, const Strings *parts) {
  Entry *entry = work->entry;
  const char *frozen = preparation_path(work, "frozen");
  char *here = path_resolve(".");
  Mounts visible = {0};
  command_add_mounts(&entry->files, &visible);
  mounts_add(&visible, MOUNT_SCRATCH, here, NULL);
  for (size_t i = 0; i < parts->count; i++) {
    char *copy = place_of(entry, frozen, parts, i);
    mounts_add(&visible, MOUNT_FROZEN, parts->items[i], copy);
    free(copy);
  }
  sandbox_add_command(work->sandbox, &visible, work->options->secrets, here, &entry->sandbox);
  mounts_free(&visible);
  free(here);
  entry->summary = alloc_string(entry->bot->command);
  entry->stage = ENTRY_READY;
}

static bool freeze_command(Preparation *work, Strings *parts) {
  Entry *entry = work->entry;
  Text note = {0};
  command_list_own(&entry->files, work->options->secrets, parts, &note);
  if (!work->sandbox) {
    text_free(&note);
    bool ok = fingerprint(work, parts, NULL);
    entry_run_in_place(entry);
    return ok;
  }
  entry->note = note.data;
  if (!keep_copy(work, parts))
    return false;
  confine_command(work, parts);
  return true;
}

/* A folder that holds nothing but an archive is that archive. The caller frees the path. */
static char *unwrap(const char *source) {
  Strings paths = {0};
  path_list_folder(source, &paths, &(Error){0});
  struct stat status;
  /* A link could lead to a rival's archive. */
  bool wraps = paths.count == 1 && archive_suffix_length(paths.items[0]) &&
               !lstat(paths.items[0], &status) && S_ISREG(status.st_mode);
  char *path = alloc_string(wraps ? paths.items[0] : source);
  strings_free(&paths);
  return path;
}

bool preparation_freeze(Preparation *work) {
  Entry *entry = work->entry;
  Strings parts = {0};
  entry->stage = ENTRY_FROZEN;
  if (entry->kind == ENTRY_PACKAGE)
    strings_take(&parts, unwrap(entry->source));
  bool ok = entry->kind == ENTRY_PACKAGE ? keep_copy(work, &parts) : freeze_command(work, &parts);
  strings_free(&parts);
  return ok;
}
