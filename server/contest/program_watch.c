#include "server/contest/program_watch.h"

#include "common/base/alloc.h"
#include "server/process/entries/file_kinds.h"
#include "server/support/file.h"

typedef struct FileState {
  int64_t bytes, modified_s, modified_ns;
} FileState;

/* Those of one entry. */
typedef struct Programs {
  Strings paths;
  FileState *states;
} Programs;

struct ProgramWatch {
  const EntryList *list;
  Programs programs[];
};

/* All zeros if it is missing. */
static FileState state_of(const char *path) {
  struct stat status;
  return stat(path, &status)
             ? (FileState){0}
             : (FileState){status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec};
}

static bool is_code(const char *path) {
  static const char others[] = ".sh .bash .pl .rb .lua .php .mjs .ts .java .jar";
  return file_is_regular(path) && (path_is_program(path) || language_of(path) ||
                                   path_name_is_among(path_extension(path), others));
}

static Programs find_programs(const Entry *entry, bool confined) {
  Programs programs = {0};
  if (entry->kind == ENTRY_BUILT_IN)
    strings_take(&programs.paths, file_beside_program("syrtis-bot"));
  for (size_t i = 0; !confined && i < entry->files.named.count; i++)
    if (is_code(entry->files.named.items[i]))
      strings_add(&programs.paths, entry->files.named.items[i]);
  programs.states = NEW(FileState, programs.paths.count);
  for (size_t i = 0; i < programs.paths.count; i++)
    programs.states[i] = state_of(programs.paths.items[i]);
  return programs;
}

ProgramWatch *program_watch_create(const EntryList *list) {
  ProgramWatch *watch = alloc_zeroed(1, sizeof *watch + list->count * sizeof(Programs));
  watch->list = list;
  for (size_t i = 0; i < list->count; i++)
    watch->programs[i] = find_programs(&list->entries[i], list->options.confined);
  return watch;
}

bool program_watch_check(const ProgramWatch *watch, const Job *job, Error *error) {
  for (int seat = 0; seat < job->setup.map->facts.seats; seat++) {
    const Programs *programs = &watch->programs[job->bots[seat] - watch->list->entries->bot];
    for (size_t i = 0; i < programs->paths.count; i++) {
      FileState now = state_of(programs->paths.items[i]);
      if (memcmp(&now, &programs->states[i], sizeof now) != 0)
        return FAIL(error,
                    "%s changed while %s was playing, so no later trial counts; to go on working "
                    "meanwhile, name a copy of the bot",
                    programs->paths.items[i], span_quote(span_of(job->bots[seat]->label)).text);
    }
  }
  return true;
}

void program_watch_free(ProgramWatch *watch) {
  for (size_t i = 0; watch && i < watch->list->count; i++) {
    strings_free(&watch->programs[i].paths);
    free(watch->programs[i].states);
  }
  free(watch);
}
