#include "server/process/entries/file_kinds.h"

#include "common/base/alloc.h"
#include "server/support/file.h"
#include "server/support/paths.h"

#include <string.h>
#include <unistd.h>

static const Language languages[] = {
    {".py", "python3", "", false, false},
    {".js", "node", "", false, false},
    {".c", "cc", "-O2 -o \"$2\" -x c \"$1\" -lm -pthread", true, false},
    {".deja", "syrtis-bot", "--script", false, true},
};

const Language *language_of(const char *path) {
  for (size_t i = 0; i < COUNT_OF(languages); i++)
    if (!strcasecmp(path_extension(path), languages[i].extension))
      return &languages[i];
  return NULL;
}

void language_add_command(const Language *language, Text *out) {
  char *tool =
      language->is_ours ? file_beside_program(language->tool) : alloc_string(language->tool);
  text_add_shell_word(out, tool);
  text_format(out, "%s%s", *language->arguments ? " " : "", language->arguments);
  free(tool);
}

size_t archive_suffix_length(const char *path) {
  static const char *const suffixes[] = {".zip",    ".tar",     ".tgz",     ".tar.gz",
                                         ".tar.xz", ".tar.bz2", ".tar.zst", ".txz",
                                         ".tbz2",   ".7z",      ".rar"};
  for (size_t i = 0; i < COUNT_OF(suffixes); i++) {
    size_t length = strlen(suffixes[i]);
    if (strlen(path) > length && !strcasecmp(path + strlen(path) - length, suffixes[i]))
      return length;
  }
  return 0;
}

bool is_clutter(const char *path, const struct stat *status) {
  const char *name = basename(path);
  if (*name == '.' || path_name_is_among(name, "__MACOSX __pycache__ node_modules"))
    return true;
  if (S_ISREG(status->st_mode))
    return false;
  char *mark = alloc_format("%s/pyvenv.cfg", path);
  bool is_environment = !access(mark, F_OK);
  free(mark);
  return is_environment;
}
