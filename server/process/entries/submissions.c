#include "server/process/entries/submissions.h"

#include "common/base/alloc.h"
#include "server/process/entries/file_kinds.h"
#include "server/support/file.h"

#include <stdio.h>

#define DOCUMENTS ".txt .md .pdf .html .csv .tsv .xlsx .ods .docx .odt .json .log .ini .db"

static bool is_submission(const char *path, const Secrets *secrets) {
  const char *name = basename(path);
  char *real = path_resolve(path);
  bool is_contests = strings_have_sorted(&secrets->paths, real);
  free(real);
  if (is_contests || *name == '.' || !strcmp(name, "__MACOSX") ||
      path_name_is_among(path_extension(name), ".entries .shards"))
    return false;
  if (file_is_folder(path) ||
      !(path_name_is_among(path_extension(name), DOCUMENTS) || !strcmp(name, "README") ||
        (file_is_regular(path) && secret_by_contents(path))))
    return true;
  fprintf(stderr, "left out %s: it is a document, and no entry\n", span_quote(span_of(name)).text);
  return false;
}

static char *team_of(const char *path) {
  const char *name = basename(path);
  size_t suffix = archive_suffix_length(name);
  suffix = file_is_folder(path) ? 0 : suffix ? suffix : strlen(path_extension(name));
  return alloc_format("%.*s", (int)(strlen(name) - suffix), name);
}

static void add_team(BotList *bots, const Strings *paths, const Strings *teams, size_t first) {
  Text names = {0};
  size_t count = 0;
  for (size_t i = 0; i < teams->count; i++) {
    if (strcmp(teams->items[i], teams->items[first]) != 0)
      continue;
    if (i < first)
      return;
    text_add(&names, count++ ? ", " : "");
    text_add_printable(&names, span_of(basename(paths->items[i])));
  }
  bot_list_add(bots, span_of(teams->items[first]), span_of(paths->items[first]));
  Bot *bot = &bots->bots[bots->count - 1];
  bot->submitted = true;
  if (count > 1)
    bot_refuse(bot, "it was handed in more than once; keep only one of %s", names.data);
  text_free(&names);
}

bool submissions_add(BotList *bots, const char *folder, const Secrets *secrets, Error *error) {
  if (file_is_regular(folder))
    return FAIL(error, "--entries takes a folder; if %s holds the entries, unpack it first",
                folder);
  Strings all = {0};
  Strings paths = {0};
  Strings teams = {0};
  bool ok = path_list_folder(folder, &all, error);
  for (size_t i = 0; ok && i < all.count; i++)
    if (is_submission(all.items[i], secrets))
      strings_take(&teams, team_of(strings_add(&paths, all.items[i])));
  for (size_t i = 0; i < paths.count; i++)
    add_team(bots, &paths, &teams, i);
  ok = ok && (paths.count || FAIL(error, "%s holds no folder, archive or program", folder));
  strings_free(&teams);
  strings_free(&paths);
  strings_free(&all);
  return ok;
}
