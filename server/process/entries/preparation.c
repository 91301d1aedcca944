#include "server/process/entries/preparation.h"

#include "common/base/alloc.h"
#include "server/support/file.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

const char *preparation_path(Preparation *work, const char *name) {
  return strings_take(&work->paths,
                      alloc_format("%s/%s%s%s", work->folder, work->entry->fingerprint.hex,
                                   *name ? "/" : "", name));
}

const char *preparation_clear_draft(Preparation *work) {
  const char *draft = strings_take(&work->paths, alloc_format("%s/draft", work->folder));
  path_remove(draft);
  return draft;
}

/* An unconfined build sees its real path and may keep it, so after a move it is built again. */
static char *folder_for(const InstallOptions *options, const char *label) {
  Digest digest = digest_start();
  digest_add(&digest, span_of(label));
  digest_add(&digest, span_of(options->confined ? ENTRY_MOUNT : options->folder));
  Text folder = {0};
  text_format(&folder, "%s/", options->folder);
  text_add_file_name(&folder, label);
  text_format(&folder, "-%.12s", digest_finish(&digest).hex);
  return folder.data;
}

/* Shards that share a store take turns. The lock lasts as long as this process. */
static bool lock_folder(Preparation *work) {
  const char *path = strings_take(&work->paths, alloc_format("%s/lock", work->folder));
  int lock = file_make_folder(work->folder, &(Error){0})
                 ? open(path, O_RDWR | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR)
                 : -1;
  if (lock < 0)
    return problem_writing(&work->problem, path);
  flock(lock, LOCK_EX);
  return true;
}

static bool advance(Preparation *work, EntryStage goal) {
  Entry *entry = work->entry;
  if (goal == ENTRY_DISCARDED) {
    if (entry->fingerprint.hex[0])
      path_remove(preparation_path(work, ""));
    entry->stage = goal;
    return true;
  }
  return (entry->stage > ENTRY_NEW || preparation_freeze(work)) &&
         (entry->stage >= goal || preparation_install(work));
}

bool prepare_entry(const InstallOptions *options, const Sandbox *sandbox, Entry *entry,
                   EntryStage goal, Error *error) {
  Preparation work = {.options = options, .sandbox = sandbox, .entry = entry};
  work.folder = strings_take(&work.paths, folder_for(options, entry->bot->label));
  if (lock_folder(&work)) {
    if (!advance(&work, goal) && !work.problem.is_arenas) {
      bot_refuse(entry->bot, "%s", work.problem.error.message);
      entry->stage = ENTRY_READY;
    }
    preparation_clear_draft(&work);
  }
  strings_free(&work.paths);
  *error = work.problem.error;
  return !work.problem.is_arenas;
}
