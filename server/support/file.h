/* Whole files, and where the program's own files are. */
#pragma once

#include "common/base/error.h"
#include "common/base/text.h"

enum { TEXT_FILE_LIMIT = 32 << 20 };

/* Appends the file's bytes; "-" is standard input. Fails past `limit` bytes. Errors start with
 * the path. */
bool file_read(const char *path, size_t limit, Text *contents, Error *error);

/* Drops a byte order mark. Fails, naming the line, unless the rest is UTF-8. */
bool file_decode_text(Text *contents, Error *error);

/* file_read up to TEXT_FILE_LIMIT, then file_decode_text. */
bool file_read_text(const char *path, Text *contents, Error *error);

/* Replaces the file only once the whole of `contents` is written. */
bool file_write(const char *path, Span contents, Error *error);

/* Creates the folder and its parents, where they are missing. */
bool file_make_folder(const char *path, Error *error);

/* Writes to standard output and flushes it. */
bool file_print(Span contents, Error *error);

bool file_is_folder(const char *path);
/* Unlike a pipe, such a file can be looked into and then read again. */
bool file_is_regular(const char *path);

/* The file's name without folder or extension, and its folder. The caller frees them. */
char *file_stem(const char *path);
char *file_folder(const char *path);

/* `relative`, taken from the folder of the running program, or of the shared library if this code
 * is in that. The caller frees it. */
char *file_beside_program(const char *relative);
