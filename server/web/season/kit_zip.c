/* Written here, without compression, since linking libarchive would slow the start of every command
 * and worker for the sake of three fixed headers. */
#include "server/web/season/kit_zip.h"

#include "common/base/alloc.h"

#include <sys/stat.h>
#include <zlib.h>

enum {
  ZIP_VERSION = 10,
  MADE_ON_UNIX = 3 << 8,
  FIRST_OF_2000 = 20 << 9 | 1 << 5 | 1,
  PLAIN_MODE = S_IFREG | 0644,
  PROGRAM_MODE = S_IFREG | 0755,
};

static void add_16(Text *out, size_t value) {
  text_add_char(out, (char)(value & UINT8_MAX));
  text_add_char(out, (char)(value >> 8 & UINT8_MAX));
}

static void add_32(Text *out, size_t value) {
  add_16(out, value);
  add_16(out, value >> 16);
}

/* The fields that a file's own header shares with its line in the directory. */
static void add_description(Text *out, const char *name, Span contents) {
  add_16(out, ZIP_VERSION);
  add_32(out, 0); /* flags and method */
  add_16(out, 0); /* time */
  add_16(out, FIRST_OF_2000);
  add_32(out, crc32_z(0, (const Bytef *)contents.data, contents.length));
  add_32(out, contents.length);
  add_32(out, contents.length);
  add_16(out, strlen(name));
  add_16(out, 0); /* extra fields */
}

static void add_file(Text *out, Text *directory, const char *name, const KitFile *file) {
  text_add(directory, "PK\1\2");
  add_16(directory, MADE_ON_UNIX | ZIP_VERSION);
  add_description(directory, name, span_of(file->text));
  add_16(directory, 0); /* comment */
  add_32(directory, 0); /* disk and internal attributes */
  add_32(directory, (size_t)(file->executable ? PROGRAM_MODE : PLAIN_MODE) << 16);
  add_32(directory, out->length);
  text_add(directory, name);

  text_add(out, "PK\3\4");
  add_description(out, name, span_of(file->text));
  text_add(out, name);
  text_add(out, file->text);
}

bool kit_zip_add(Text *out, const KitLanguage *language, const Game *game, Error *error) {
  Kit kit;
  if (!kit_gather(&kit, language, game, error))
    return false;
  Text directory = {0};
  for (size_t i = 0; i < kit.count; i++) {
    char *name = alloc_format("%s-bot/%s", game->name, kit.files[i].path);
    add_file(out, &directory, name, &kit.files[i]);
    free(name);
  }
  size_t start = out->length;
  text_add_span(out, text_span(&directory));
  text_add(out, "PK\5\6");
  add_32(out, 0); /* disks */
  add_16(out, kit.count);
  add_16(out, kit.count);
  add_32(out, directory.length);
  add_32(out, start);
  add_16(out, 0); /* comment */
  text_free(&directory);
  text_free(&kit.readme);
  return true;
}
