#include "server/process/entries/unpack/archives.h"

#include "common/base/alloc.h"
#include "server/process/entries/file_kinds.h"
#include "server/process/entries/tree.h"
#include "server/support/paths.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

enum { NESTING_LIMIT = 4, BLOCK_BYTES = 64 << 10 };

typedef struct Unpacker {
  TreeSize size; /* of all that it has unpacked */
  Quoted name;   /* of the archive that is open */
  struct archive *reader, *writer;
  Problem problem;
} Unpacker;

static bool cannot_unpack(Unpacker *unpacker, struct archive *side) {
  int number = side == unpacker->writer ? archive_errno(side) : 0;
  if (number == ENOSPC || number == EDQUOT || number == EIO || number == EROFS)
    return GIVE_UP(&unpacker->problem, "cannot unpack an entry: %s", strerror(number));
  const char *reason = archive_error_string(side);
  return REFUSE(&unpacker->problem, "its archive %s cannot be unpacked: %s", unpacker->name.text,
                reason ? reason : "it is damaged");
}

static bool reaches_outside(Unpacker *unpacker, const char *path) {
  return REFUSE(&unpacker->problem, "its archive %s reaches outside its folder: %s",
                unpacker->name.text, span_quote(span_of(path)).text);
}

/* By its spelling, or through a link that was unpacked before it. */
static bool leads_outside(const char *path) {
  char *above = alloc_format("%s/", path);
  bool found = *path == '/' || !strncmp(above, "../", 3) || strstr(above, "/../");
  above[strlen(path)] = '\0';
  struct stat status;
  for (char *slash; !found && (slash = strrchr(above, '/'));) {
    *slash = '\0';
    found = !lstat(above, &status) && S_ISLNK(status.st_mode);
  }
  free(above);
  return found;
}

static bool count(Unpacker *unpacker, int64_t bytes, int64_t files) {
  unpacker->size.files += files - 1;
  return tree_size_add(&unpacker->size, bytes) ||
         tree_refuse_size(&unpacker->problem, "unpacking it went");
}

/* The member, and the folders on its way that no member has made. */
static int64_t new_files(const char *path) {
  char *above = alloc_string(path);
  int64_t files = 1;
  for (char *slash; (slash = strrchr(above, '/')); files += slash[1] != '\0') {
    *slash = '\0';
    if (!access(above, F_OK))
      break;
  }
  free(above);
  return files;
}

/* A header may claim any size or none, so what comes is counted too. */
static bool copy_contents(Unpacker *unpacker, int64_t counted) {
  for (;;) {
    const void *block = NULL;
    size_t length = 0;
    la_int64_t offset = 0;
    int status = archive_read_data_block(unpacker->reader, &block, &length, &offset);
    if (status == ARCHIVE_EOF)
      return true;
    if (status != ARCHIVE_OK)
      return cannot_unpack(unpacker, unpacker->reader);
    int64_t end = offset + (int64_t)length;
    if (end > counted && !count(unpacker, end - counted, 0))
      return false;
    counted = end > counted ? end : counted;
    if (archive_write_data_block(unpacker->writer, block, length, offset) < 0)
      return cannot_unpack(unpacker, unpacker->writer);
  }
}

static bool extract(Unpacker *unpacker, struct archive_entry *member, const char *path) {
  const char *original = archive_entry_hardlink(member);
  if (leads_outside(path) || (original && leads_outside(original)))
    return reaches_outside(unpacker, leads_outside(path) ? path : original);
  mode_t type = *path && path[strlen(path) - 1] == '/' ? AE_IFDIR : archive_entry_filetype(member);
  int64_t bytes = archive_entry_size(member) > 0 ? archive_entry_size(member) : 0;
  if (!count(unpacker, bytes, new_files(path)))
    return false;
  if (!*path || (!original && type != AE_IFREG && type != AE_IFDIR && type != AE_IFLNK))
    return true;
  archive_entry_copy_pathname(member, path);
  archive_entry_set_filetype(member, type);
  archive_entry_set_perm(member, type == AE_IFDIR
                                     ? S_IRWXU
                                     : S_IRUSR | S_IWUSR | (archive_entry_perm(member) & S_IXUSR));
  if (archive_write_header(unpacker->writer, member) != ARCHIVE_OK)
    return cannot_unpack(unpacker, unpacker->writer);
  return (type != AE_IFREG || copy_contents(unpacker, bytes)) &&
         (archive_write_finish_entry(unpacker->writer) == ARCHIVE_OK ||
          cannot_unpack(unpacker, unpacker->writer));
}

static bool extract_all(Unpacker *unpacker) {
  for (bool ok = true; ok;) {
    struct archive_entry *member = NULL;
    int status = archive_read_next_header(unpacker->reader, &member);
    if (status == ARCHIVE_EOF)
      return true;
    if ((status != ARCHIVE_OK && status != ARCHIVE_WARN) || !archive_entry_pathname(member))
      return cannot_unpack(unpacker, unpacker->reader);
    if (archive_entry_is_encrypted(member))
      return REFUSE(&unpacker->problem, "its archive %s needs a password", unpacker->name.text);
    char *path = alloc_string(archive_entry_pathname(member));
    /* Some Windows programs write their own separator. */
    bool is_zip =
        (archive_format(unpacker->reader) & ARCHIVE_FORMAT_BASE_MASK) == ARCHIVE_FORMAT_ZIP;
    for (char *each = path; is_zip && (each = strchr(each, '\\'));)
      *each = '/';
    ok = extract(unpacker, member, path);
    free(path);
  }
  return false;
}

/* Leaves the current folder at `folder`. */
static bool open_archive(Unpacker *unpacker, const char *path, const char *folder) {
  struct archive *reader = unpacker->reader = archive_read_new();
  struct archive *writer = unpacker->writer = archive_write_disk_new();
  unpacker->name = span_quote(span_of(basename(path)));
  archive_read_support_filter_gzip(reader);
  archive_read_support_filter_bzip2(reader);
  archive_read_support_filter_xz(reader);
  archive_read_support_filter_zstd(reader);
  archive_read_support_format_tar(reader);
  archive_read_support_format_zip(reader);
  archive_read_support_format_7zip(reader);
  archive_read_support_format_rar(reader);
  archive_read_support_format_rar5(reader);
  archive_write_disk_set_options(writer, ARCHIVE_EXTRACT_SECURE_SYMLINKS |
                                             ARCHIVE_EXTRACT_SECURE_NODOTDOT |
                                             ARCHIVE_EXTRACT_SECURE_NOABSOLUTEPATHS);
  bool ok = archive_read_open_filename(reader, path, BLOCK_BYTES) == ARCHIVE_OK ||
            cannot_unpack(unpacker, reader);
  if (ok && (mkdir(folder, S_IRWXU) || chdir(folder)))
    ok = errno == EEXIST ? REFUSE(&unpacker->problem, "a name in it ends in " OPENED_SUFFIX)
                         : problem_writing(&unpacker->problem, folder);
  ok = ok && extract_all(unpacker) &&
       (archive_write_close(writer) == ARCHIVE_OK || cannot_unpack(unpacker, writer));
  archive_write_free(writer);
  archive_read_free(reader);
  return ok;
}

static WalkStep add_archive(void *paths, const char *path, const struct stat *status) {
  if (is_clutter(path, status))
    return WALK_AROUND;
  if (S_ISREG(status->st_mode) && archive_suffix_length(path))
    strings_add(paths, path);
  return WALK_ON;
}

/* `folder` is absolute. */
static bool open_all(Unpacker *unpacker, const char *folder, int depth) {
  Strings archives = {0};
  bool ok = path_walk(folder, add_archive, &archives) ||
            REFUSE(&unpacker->problem, "its folder cannot be read: %s", strerror(errno));
  if (ok && archives.count && depth == NESTING_LIMIT)
    ok =
        REFUSE(&unpacker->problem, "it has archives in archives, more than %d deep", NESTING_LIMIT);
  for (size_t i = 0; ok && i < archives.count; i++) {
    char *opened = alloc_format("%s" OPENED_SUFFIX, archives.items[i]);
    ok = open_archive(unpacker, archives.items[i], opened) && open_all(unpacker, opened, depth + 1);
    free(opened);
  }
  strings_free(&archives);
  return ok;
}

bool archives_open_all(const char *folder, Problem *problem) {
  Unpacker unpacker = {0};
  char *real = path_resolve(folder);
  bool ok = open_all(&unpacker, real, 0);
  free(real);
  *problem = unpacker.problem;
  return ok;
}
