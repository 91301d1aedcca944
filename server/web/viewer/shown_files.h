/* Reading the files that a page shows. One that cannot be opened is left out with a warning on
 * stderr, unless that leaves none. */
#pragma once

#include "common/base/options.h"
#include "server/referee/recording/recording.h"

/* Reads a file whole, and warns if it is cut short. Call recording_free() either way. */
bool shown_file_read(Recording *recording, const char *path, Error *error);

void shown_file_leave_out(const Error *cause);

/* Adds one file to a page. `is_first` until one has been added. */
typedef bool ShownFileAdder(void *context, const char *path, bool is_first, Error *error);

bool shown_files_add(const StringList *paths, ShownFileAdder *add, void *context, Error *error);
