#include "server/kits/kits.h"

#include "common/base/alloc.h"
#include "server/support/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

const KitLanguage *kit_language_named(const char *name, Error *error) {
  Text names = {0};
  const KitLanguage *language = kit_languages;
  for (; language->name && strcasecmp(language->name, name) != 0; language++)
    text_add_listed(&names, language->name);
  if (!language->name)
    error_set(error, "unknown language %s; the kits are in %s", span_quote(span_of(name)).text,
              text_string(&names));
  text_free(&names);
  return language->name ? language : NULL;
}

void kit_add_first_map(const Game *game, Text *out) {
  text_format(out, "%s:%s:1", game->name, game->styles->name);
}

static void add_readme(const KitLanguage *language, const Game *game, Text *out) {
  Span rest = span_of(language->readme);
  for (Span plain, key; span_cut(&rest, '{', &plain) && span_cut(&rest, '}', &key);) {
    text_add_span(out, plain);
    if (span_is(key, "map"))
      kit_add_first_map(game, out);
    else if (span_is(key, "game"))
      text_add(out, game->name);
    else
      text_add(out, span_is(key, "bot") ? language->bot_path : language->files[0].path);
  }
  text_add_span(out, rest);
}

static bool is_free(const char *path, Error *error) {
  struct stat status;
  return lstat(path, &status) ||
         FAIL(error, "%s is already there, so nothing was written; choose another folder", path);
}

static bool create(const char *path, const KitFile *file, Error *error) {
  char *folder = file_folder(path);
  bool has_folder = file_make_folder(folder, error);
  free(folder);
  if (!has_folder)
    return false;
  int fd = open(path, O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, file->executable ? 0777 : 0666);
  bool ok = (fd >= 0 && dprintf(fd, "%s", file->text) >= 0) ||
            FAIL(error, "%s: %s", path, strerror(errno));
  if (fd >= 0)
    close(fd);
  if (fd >= 0 && !ok)
    unlink(path);
  return ok;
}

static bool write_all(const char *folder, const KitFile *files, size_t count, Error *error) {
  char **paths = NEW(char *, count);
  bool ok = true;
  for (size_t i = 0; i < count; i++) {
    paths[i] = alloc_format("%s/%s", folder, files[i].path);
    ok = ok && is_free(paths[i], error);
  }
  size_t written = 0;
  while (ok && written < count && (ok = create(paths[written], &files[written], error)))
    written++;
  for (size_t i = 0; i < count; i++) {
    if (!ok && i < written)
      unlink(paths[i]);
    free(paths[i]);
  }
  free((void *)paths);
  return ok;
}

const char *kit_bot_text(const KitLanguage *language, const Game *game) {
  const KitBot *bot = language->bots;
  while (bot->game && strcmp(bot->game, game->name) != 0)
    bot++;
  return bot->text;
}

bool kit_gather(Kit *kit, const KitLanguage *language, const Game *game, Error *error) {
  const char *bot = kit_bot_text(language, game);
  if (!bot)
    return FAIL(error, "there is no %s kit for %s", language->name, game->name);
  Text readme = {0};
  add_readme(language, game, &readme);
  *kit = (Kit){.files = {{language->bot_path, bot, false}, {"README.md", readme.data, false}},
               .count = 2,
               .readme = readme};
  for (size_t i = 0; i < KIT_FILE_LIMIT && language->files[i].path; i++)
    kit->files[kit->count++] = language->files[i];
  return true;
}

bool kit_write(const KitLanguage *language, const Game *game, const char *folder, Error *error) {
  Kit kit;
  if (!kit_gather(&kit, language, game, error))
    return false;
  bool ok = write_all(folder, kit.files, kit.count, error);
  text_free(&kit.readme);
  return ok;
}
