/* Files for tests and benchmarks. Returned strings live until the process ends. Everything in
 * tests/support that cannot do its job ends the process with a message. */
#pragma once

#include "common/base/text.h"

#include <stdarg.h>

/* Other people's maps, levels and recordings, read in place. */
#define SHARED "../shared/"

/* If it is not, reports that `who` is skipped. */
bool shared_is_present(const char *who);

__attribute__((noreturn, format(printf, 1, 2))) void give_up(const char *format, ...);

__attribute__((format(printf, 1, 2))) const char *formatted(const char *format, ...);
const char *formatted_list(const char *format, va_list arguments);

const char *repeated(const char *piece, size_t count);

/* Hands memory over, to be freed when the process ends. */
void *keep(void *memory);

/* A path in this process's scratch folder, which is removed at exit. */
const char *scratch_path(const char *name);
const char *scratch_file(const char *name, const char *contents);
const char *contents_of(const char *path);

/* The paths that match a shell pattern, sorted, ending with NULL. */
const char *const *paths_matching(const char *pattern);

/* A steady clock, for benchmarks and for giving up on a wait. */
double seconds_now(void);
/* CPU time of this thread. */
double cpu_seconds_now(void);
