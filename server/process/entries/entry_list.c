#include "server/process/entries/entry_list.h"

#include "common/base/alloc.h"
#include "server/support/file.h"

#include <errno.h>
#include <stdio.h>

enum { LOG_LINES_SHOWN = 30 };

/* Programs first, since a folder that holds another entry's program is nobody's own. */
static void keep_entries_apart(EntryList *list) {
  const Entry *end = list->entries + list->count;
  for (const Entry *entry = list->entries; entry < end; entry++) {
    const char *path = entry_own_path(entry);
    if (path && (entry->source || !file_is_folder(path)))
      secrets_add(&list->secrets, path);
  }
  Strings folders = {0};
  for (const Entry *entry = list->entries; entry < end; entry++) {
    char *folder = command_folder(&entry->files, &list->secrets);
    if (folder)
      strings_take(&folders, folder);
  }
  for (size_t i = 0; i < folders.count; i++)
    secrets_add(&list->secrets, folders.items[i]);
  strings_free(&folders);
}

bool entry_list_init(EntryList *list, BotList *bots, Error *error) {
  list->options.secrets = &list->secrets;
  list->entries = NEW(Entry, bots->count);
  while (list->count < bots->count) {
    size_t index = list->count++;
    if (!entry_init(&list->entries[index], &bots->bots[index], error))
      return false;
  }
  secrets_add_shipped(&list->secrets);
  if (list->options.folder)
    secrets_add(&list->secrets, list->options.folder);
  keep_entries_apart(list);
  return true;
}

typedef struct Wait {
  EventLoop *loop;
  size_t left;
  bool failed;
  Error *error;
} Wait;

static void fail(Wait *wait, const char *message) {
  if (!wait->failed)
    error_set(wait->error, "%s", message);
  wait->failed = true;
  uv_stop(event_loop_uv(wait->loop));
}

static void on_entry(void *context, Entry *entry, const Error *failure) {
  (void)entry;
  Wait *wait = context;
  if (failure)
    fail(wait, failure->message);
  else if (!--wait->left)
    uv_stop(event_loop_uv(wait->loop));
}

static void on_signal(void *wait) {
  fail(wait, "interrupted");
}

static bool provide_folder(EntryList *list, Error *error) {
  if (list->options.folder)
    return true;
  char *folder = path_make_temporary_folder();
  if (!folder)
    return FAIL(error, "cannot make a temporary folder: %s", strerror(errno));
  list->options.folder = list->temporary_folder = path_resolve(folder);
  secrets_add(&list->secrets, folder);
  free(folder);
  return true;
}

/* A built-in strategy goes by its name and its program, and a bot that came refused by the reason.
 * `program` is empty until it is needed. */
static void settle_at_once(Entry *entry, Fingerprint *program) {
  if (!program->hex[0]) {
    char *path = file_beside_program("syrtis-bot");
    Digest contents = digest_start();
    digest_add_file(&contents, path);
    *program = digest_finish(&contents);
    free(path);
  }
  Digest digest = digest_start();
  digest_add(&digest, span_of(entry->bot->refusal ? entry->bot->refusal : entry->bot->command));
  if (entry->kind == ENTRY_BUILT_IN)
    digest_add(&digest, span_of(program->hex));
  entry->fingerprint = digest_finish(&digest);
  entry->stage = ENTRY_READY;
}

bool entry_list_advance(EntryList *list, EventLoop *loop, EntryStage goal, const bool *wanted,
                        Error *error) {
  Wait wait = {.loop = loop, .error = error};
  Installer *installer = NULL;
  Fingerprint program = {""};
  for (size_t i = 0; i < list->count; i++) {
    Entry *entry = &list->entries[i];
    if (entry->stage >= goal || (wanted && !wanted[i]))
      continue;
    if (entry->kind == ENTRY_BUILT_IN || entry->bot->refusal) {
      settle_at_once(entry, &program);
      continue;
    }
    if (!installer && !(provide_folder(list, error) &&
                        (installer = installer_create(loop, &list->options, error))))
      return false;
    installer_add(installer, entry, goal, on_entry, &wait);
    wait.left++;
  }
  if (!installer)
    return true;
  event_loop_on_signal(loop, on_signal, &wait);
  while (wait.left && !wait.failed)
    event_loop_run(loop);
  event_loop_on_signal(loop, NULL, NULL);
  installer_free(installer);
  return !wait.failed;
}

static void show_log(Span log) {
  size_t left = 0;
  Span line;
  for (Span rest = log; span_line(&rest, &line);)
    left++;
  Text out = {0};
  while (span_line(&log, &line)) {
    if (left-- > LOG_LINES_SHOWN)
      continue;
    text_add(&out, "| ");
    text_add_printable(&out, line);
    text_add_char(&out, '\n');
  }
  fputs(text_string(&out), stderr);
  text_free(&out);
}

bool entry_list_install(EntryList *list, BotList *bots, Error *error) {
  if (!entry_list_init(list, bots, error))
    return false;
  /* A user's own bots have no secrets from each other. */
  secrets_free(&list->secrets);
  secrets_add_shipped(&list->secrets);
  Entry *end = list->entries + list->count;
  for (Entry *entry = list->entries; entry < end; entry++) {
    if (entry->kind == ENTRY_COMMAND)
      entry_run_in_place(entry);
    else if (entry->kind == ENTRY_BUILT_IN)
      entry->stage = ENTRY_READY;
  }
  EventLoop *loop = event_loop_create();
  bool ok = entry_list_advance(list, loop, ENTRY_READY, NULL, error);
  event_loop_free(loop);
  return ok;
}

bool entry_list_prepare(EntryList *list, BotList *bots, Error *error) {
  bool ok = entry_list_install(list, bots, error);
  for (const Entry *entry = list->entries; ok && entry < list->entries + list->count; entry++) {
    if (!entry->bot->refusal)
      continue;
    show_log(text_span(&entry->log));
    ok = FAIL(error, "%s cannot play: %s", span_quote(span_of(entry->bot->label)).text,
              entry->bot->refusal);
  }
  return ok;
}

void entry_list_free(EntryList *list) {
  for (size_t i = 0; i < list->count; i++)
    entry_free(&list->entries[i]);
  free(list->entries);
  secrets_free(&list->secrets);
  if (list->temporary_folder)
    path_remove(list->temporary_folder);
  free(list->temporary_folder);
}
