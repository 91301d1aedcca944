#include "server/process/entries/entry_list.h"

#include "common/base/alloc.h"
#include "server/process/entries/layout.h"
#include "server/support/file.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <unistd.h>

#define SUBMISSION_NAME "icfp08.tgz"

/* An interpreter that many entries name is read once. */
enum { LARGE_FILE_BYTES = 128 << 10 };

static size_t archive_suffix_length(const char *path) {
  static const char *const suffixes[] = {".tgz", ".tar", ".tar.gz", ".tar.xz", ".tar.bz2"};
  for (size_t i = 0; i < COUNT_OF(suffixes); i++) {
    size_t length = strlen(suffixes[i]);
    if (strlen(path) > length && !strcasecmp(path + strlen(path) - length, suffixes[i]))
      return length;
  }
  return 0;
}

bool entry_list_add_submissions(BotList *bots, const char *folder, Error *error) {
  Strings paths = {0};
  size_t before = bots->count;
  bool ok = path_list_folder(folder, &paths, error);
  for (size_t i = 0; ok && i < paths.count; i++) {
    const char *name = basename(paths.items[i]);
    size_t suffix = file_is_folder(paths.items[i]) ? 0 : archive_suffix_length(name);
    if (*name == '.' || !strcmp(name, "__MACOSX") ||
        path_name_is_among(path_extension(name), ".entries .shards"))
      continue;
    if (suffix || file_is_folder(paths.items[i]))
      bot_list_add(bots, (Span){name, strlen(name) - suffix}, span_of(paths.items[i]));
    else
      fprintf(stderr, "left out %s: an entry there is a folder or a tar archive\n",
              span_quote(span_of(name)).text);
  }
  strings_free(&paths);
  return ok && (bots->count > before || FAIL(error, "%s holds no folder or archive", folder));
}

/* The archive that a folder only wraps: 2008's, or else its one archive where it has no entry of
 * its own. NULL if there is none. The caller frees it. */
static char *wrapped_archive(const char *folder) {
  Strings paths = {0};
  path_list_folder(folder, &paths, &(Error){0});
  const char *only = NULL;
  const char *submission = NULL;
  size_t count = 0;
  for (size_t i = 0; i < paths.count; i++) {
    const char *name = basename(paths.items[i]);
    struct stat status;
    /* A link could lead to a rival's archive. */
    if (*name == '.' || !archive_suffix_length(name) || lstat(paths.items[i], &status) ||
        !S_ISREG(status.st_mode))
      continue;
    only = count++ ? NULL : paths.items[i];
    submission = strcmp(name, SUBMISSION_NAME) ? submission : paths.items[i];
  }
  if (!submission && only && !layout_has_entry(folder))
    submission = only;
  char *archive = submission ? path_resolve(submission) : NULL;
  strings_free(&paths);
  return archive;
}

static bool classify(Entry *entry, Error *error) {
  const char *command = entry->bot->command;
  bool exists = !access(command, F_OK);
  entry->kind = entry->bot->built_in ? ENTRY_BUILT_IN : ENTRY_COMMAND;
  if (entry->bot->built_in)
    return true;
  if (file_is_folder(command)) {
    char *archive = wrapped_archive(command);
    entry->kind = archive ? ENTRY_ARCHIVE : ENTRY_FOLDER;
    entry->source = archive ? archive : path_resolve(command);
  } else if (archive_suffix_length(command) && (exists || !strchr(command, ' '))) {
    entry->kind = ENTRY_ARCHIVE;
    entry->source = path_resolve(command);
    return !access(command, R_OK) || FAIL(error, "%s: %s", command, strerror(errno));
  }
  return true;
}

static void claim(Secrets *secrets, const Strings *paths) {
  for (size_t i = 0; i < paths->count; i++)
    strings_add(&secrets->claims, paths->items[i]);
}

static void find_belongings(EntryList *field) {
  Entry *end = field->entries + field->count;
  for (Entry *entry = field->entries; entry < end; entry++) {
    if (entry->kind == ENTRY_COMMAND)
      belongings_find_programs(&entry->own, entry->bot->command, &field->sandbox);
    else if (entry->source)
      strings_add(&entry->own.programs, entry->source);
    claim(&field->secrets, &entry->own.programs);
  }
  secrets_sort(&field->secrets);
  for (Entry *entry = field->entries; entry < end; entry++)
    if (entry->kind == ENTRY_COMMAND)
      belongings_find_folders(&entry->own, &field->sandbox, &field->secrets);
  for (Entry *entry = field->entries; entry < end; entry++)
    claim(&field->secrets, &entry->own.folders);
  secrets_sort(&field->secrets);
  for (Entry *entry = field->entries; entry < end; entry++)
    if (entry->kind == ENTRY_COMMAND)
      belongings_find_rest(&entry->own, &field->sandbox, &field->secrets);
}

typedef struct Examiner {
  const EntryList *field;
  Strings large_files, their_fingerprints;
  Entry *entry;
  Digest digest;
  int64_t bytes;
} Examiner;

static void add_file(Examiner *examiner, const char *path) {
  for (size_t i = 0; i < examiner->large_files.count; i++) {
    if (!strcmp(examiner->large_files.items[i], path)) {
      digest_add(&examiner->digest, span_of(examiner->their_fingerprints.items[i]));
      return;
    }
  }
  Digest digest = digest_start();
  /* A file that cannot be read counts as empty, until it can. */
  digest_add_file(&digest, path);
  Fingerprint fingerprint = digest_finish(&digest);
  digest_add(&examiner->digest, span_of(fingerprint.hex));
  struct stat status;
  if (!stat(path, &status) && status.st_size > LARGE_FILE_BYTES) {
    strings_add(&examiner->large_files, path);
    strings_add(&examiner->their_fingerprints, fingerprint.hex);
  }
}

static WalkStep add_content(void *context, const char *path, const struct stat *status) {
  Examiner *examiner = context;
  Entry *entry = examiner->entry;
  char target[PATH_MAX] = "";
  bool is_plain = S_ISREG(status->st_mode) || S_ISDIR(status->st_mode) ||
                  readlink(path, target, sizeof target - 1) > 0;
  if (!is_plain || path_name_is_among(basename(path), ".git __pycache__") ||
      secrets_cover(&examiner->field->secrets, path, &entry->own.programs))
    return WALK_AROUND;
  examiner->bytes += S_ISREG(status->st_mode) ? status->st_size : 0;
  if (examiner->bytes > (int64_t)ENTRY_SIZE_LIMIT_MB << 20 ||
      entry->own.files.count == ENTRY_FILE_LIMIT) {
    bot_refuse(entry->bot, "its folder is past the limit of %d MB or %d files", ENTRY_SIZE_LIMIT_MB,
               ENTRY_FILE_LIMIT);
    return WALK_STOP;
  }
  if (S_ISREG(status->st_mode) && access(path, R_OK)) {
    bot_refuse(entry->bot, "its file %s cannot be read: %s",
               span_quote(span_of(path + strlen(entry->source) + 1)).text, strerror(errno));
    return WALK_STOP;
  }
  strings_add(&entry->own.files, path);
  digest_add(&examiner->digest, span_of(path + strlen(entry->source)));
  digest_add(&examiner->digest, span_of(target));
  if (S_ISREG(status->st_mode)) {
    digest_add(&examiner->digest, span_of(status->st_mode & S_IXUSR ? "x" : ""));
    add_file(examiner, path);
  }
  return WALK_ON;
}

static void take_fingerprint(Examiner *examiner, Entry *entry) {
  examiner->entry = entry;
  examiner->digest = digest_start();
  examiner->bytes = 0;
  if (entry->kind == ENTRY_BUILT_IN)
    strings_take(&entry->own.files, file_beside_program("syrtis-bot"));
  if (entry->kind == ENTRY_ARCHIVE) {
    add_file(examiner, entry->source);
  } else if (entry->kind != ENTRY_FOLDER) {
    digest_add(&examiner->digest, span_of(entry->bot->command));
    for (size_t i = 0; i < entry->own.files.count; i++)
      add_file(examiner, entry->own.files.items[i]);
  } else if (!path_walk(entry->source, add_content, examiner) && !entry->bot->refusal) {
    bot_refuse(entry->bot, "its folder cannot be read: %s", strerror(errno));
  }
  entry->fingerprint = digest_finish(&examiner->digest);
}

void entry_list_confine(const EntryList *field, Entry *entry, const Mounts *visible,
                        const char *folder) {
  sandbox_add_command(&field->sandbox, visible, &field->secrets, &entry->own.programs, folder,
                      &entry->sandbox);
  entry->bot->sandbox =
      (StringList){.items = (const char **)entry->sandbox.items, .count = entry->sandbox.count};
}

static void confine_command(const EntryList *field, Entry *entry) {
  char *here = path_resolve(".");
  mounts_add(&entry->own.visible, MOUNT_SCRATCH, here, NULL);
  entry_list_confine(field, entry, &entry->own.visible, here);
  free(here);
  for (size_t i = 0; i < entry->own.withheld.count; i++)
    fprintf(stderr, "%s will not see %s: it is a map, a store, a recording or another entry's\n",
            span_quote(span_of(entry->bot->label)).text, entry->own.withheld.items[i]);
}

bool entry_list_examine(EntryList *field, BotList *bots, Error *error) {
  field->entries = NEW(Entry, bots->count);
  field->count = bots->count;
  for (size_t i = 0; i < field->count; i++) {
    field->entries[i].bot = &bots->bots[i];
    if (!classify(&field->entries[i], error))
      return false;
  }
  secrets_add_shipped(&field->secrets);
  find_belongings(field);
  Examiner examiner = {.field = field};
  for (Entry *entry = field->entries; entry < field->entries + field->count; entry++) {
    take_fingerprint(&examiner, entry);
    if (entry->kind == ENTRY_COMMAND && field->confined)
      confine_command(field, entry);
    entry->ready = !entry->source || entry->bot->refusal;
  }
  strings_free(&examiner.large_files);
  strings_free(&examiner.their_fingerprints);
  return true;
}

void entry_list_free(EntryList *field) {
  for (size_t i = 0; i < field->count; i++) {
    free(field->entries[i].source);
    belongings_free(&field->entries[i].own);
    strings_free(&field->entries[i].sandbox);
  }
  free(field->entries);
  sandbox_free(&field->sandbox);
  secrets_free(&field->secrets);
}
