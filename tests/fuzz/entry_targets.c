#include "tests/fuzz/entry_targets.h"

#include "common/base/alloc.h"
#include "common/wire/script_reports.h"
#include "server/process/entries/file_kinds.h"
#include "server/process/entries/layout.h"
#include "server/process/entries/scripts.h"
#include "server/process/entries/unpack/archives.h"
#include "server/process/script_bot.h"
#include "server/support/file.h"
#include "server/support/paths.h"
#include "tests/support/paths.h"

#include <archive.h>
#include <archive_entry.h>
#include <fcntl.h>
#include <locale.h>
#include <unistd.h>

#define MEMBERS "members\n"
#define ARCHIVE "a.zip"

static la_ssize_t add_bytes(struct archive *writer, void *out, const void *bytes, size_t length) {
  (void)writer;
  text_add_span(out, (Span){bytes, length});
  return (la_ssize_t)length;
}

static void add_member(struct archive *writer, Span line) {
  Span kind = span_word(&line);
  Span word = span_word(&line);
  line = span_trim(line);
  char *path = alloc_format("%.*s", (int)word.length, word.data);
  char *target = alloc_format("%.*s", (int)line.length, line.data);
  struct archive_entry *member = archive_entry_new();
  archive_entry_set_pathname(member, path);
  archive_entry_set_mode(member, S_IRWXU | (span_is(kind, "d")   ? AE_IFDIR
                                            : span_is(kind, "s") ? AE_IFLNK
                                                                 : AE_IFREG));
  archive_entry_set_size(member, span_is(kind, "f") ? (la_int64_t)line.length : 0);
  if (span_is(kind, "s"))
    archive_entry_set_symlink(member, target);
  else if (span_is(kind, "h"))
    archive_entry_set_hardlink(member, target);
  if (archive_write_header(writer, member) >= ARCHIVE_WARN && span_is(kind, "f"))
    archive_write_data(writer, line.data, line.length);
  archive_entry_free(member);
  free(target);
  free(path);
}

/* `suffix` picks the format. */
static void pack(Span members, const char *suffix, Text *out) {
  struct archive *writer = archive_write_new();
  archive_write_set_format_filter_by_ext(writer, suffix);
  archive_write_set_bytes_in_last_block(writer, 1);
  archive_write_open(writer, out, NULL, add_bytes, NULL);
  for (Span line; span_cut(&members, '\n', &line);)
    add_member(writer, line);
  archive_write_free(writer);
}

static WalkStep mend(void *problem, const char *path, const struct stat *status) {
  return !S_ISREG(status->st_mode) || script_mend(path, problem) ? WALK_ON : WALK_STOP;
}

/* The steps of an installation that run nothing. */
static bool examine(const char *top, Problem *problem) {
  Layout layout;
  Text text = {0};
  bool ok = layout_find(&layout, top, problem) && path_walk(top, mend, problem);
  text_format(&text, "%s%s", top, ok ? layout.root : "");
  if ((ok = ok && layout_find_program(&layout, text.data, problem))) {
    layout_describe(&layout, &text);
    layout_add_command(layout.program, &text);
  }
  text_free(&text);
  layout_free(&layout);
  return ok;
}

static WalkStep stop_if_outside(void *context, const char *path, const struct stat *status) {
  (void)context, (void)status;
  if (!strcmp(basename(path), ARCHIVE OPENED_SUFFIX))
    return WALK_AROUND;
  return path_name_is_among(basename(path), "entry " ARCHIVE) ? WALK_ON : WALK_STOP;
}

bool run_archive(Span input, Error *error) {
  static const char *around, *folder, *file, *opened;
  if (!around) {
    setlocale(LC_CTYPE, "C.UTF-8");
    around = keep(path_resolve(scratch_path("entries")));
    folder = formatted("%s/entry", around);
    file = formatted("%s/" ARCHIVE, folder);
    opened = formatted("%s" OPENED_SUFFIX, file);
  }
  Text packed = {0};
  Span first_line;
  if (span_starts_with(input, MEMBERS) && span_cut(&input, '\n', &first_line))
    pack(input, ".tar", &packed);
  else
    text_add_span(&packed, input);
  if (!file_make_folder(folder, error) || !file_write(file, text_span(&packed), error))
    give_up("%s", error->message);
  text_free(&packed);

  int start = open(".", O_PATH | O_CLOEXEC);
  Problem problem;
  bool accepted = archives_open_all(folder, &problem) && examine(opened, &problem);
  if (fchdir(start) || problem.is_arenas || !path_walk(around, stop_if_outside, NULL))
    abort();
  close(start);
  path_remove(around);
  *error = problem.error;
  return accepted;
}

void sample_archives(SampleSink *sink, void *context) {
  static const char *const entries[] = {
      "d bot\nf bot/bin/run \xef\xbb\xbf#!/bin/sh\ns bot/run bin/run\nf bot/install :\n",
      "f a/Makefile x\nf a/b/Makefile x\nf a/bot.py 1\nh a/copy a/bot.py\nf __MACOSX/run x\n",
      "f my\\bot.c \177ELF\nf .old.zip x\nf env/pyvenv.cfg x\n",
      "s out ..\nf out/x y\nf ../y z\nf inner.tar x\n"};
  static const char *const suffixes[] = {".zip", ".7z", ".tar", ".tar.gz", ".tar.xz", ".tar.bz2"};
  for (size_t i = 0; i < COUNT_OF(entries); i++) {
    sink(context, span_of(formatted(MEMBERS "%s", entries[i])));
    for (size_t k = 0; k < COUNT_OF(suffixes); k++) {
      Text packed = {0};
      pack(span_of(entries[i]), suffixes[k], &packed);
      sink(context, text_span(&packed));
      text_free(&packed);
    }
  }
}

bool run_report(Span input, Error *error) {
  BotExit exit = {0};
  Text words = {0};
  text_add_span(&exit.log, input);
  script_read_failure(&exit);
  bot_exit_describe(&exit, &words);
  text_free(&words);
  text_free(&exit.log);
  return exit.failure.message[0] || FAIL(error, "its last line is no report");
}

void sample_reports(SampleSink *sink, void *context) {
  sink(context, span_of("printed\r\n" SCRIPT_ERROR_REPORT "bot.deja:3: no such word\n"));
  sink(context, span_of(SCRIPT_LIMIT_REPORT "bot.deja:9: out of memory"));
}
