#include "server/web/viewer/shown_files.h"

#include <stdio.h>

bool shown_file_read(Recording *recording, const char *path, Error *error) {
  if (!recording_read_sound(recording, path, error))
    return false;
  recording_warn_if_cut(recording, path);
  return true;
}

void shown_file_leave_out(const Error *cause) {
  fprintf(stderr, "%s; it is left out\n", cause->message);
}

bool shown_files_add(const StringList *paths, ShownFileAdder *add, void *context, Error *error) {
  bool any = false;
  for (size_t i = 0; i < paths->count; i++) {
    if (add(context, paths->items[i], !any, error))
      any = true;
    else if (paths->count == 1)
      return false;
    else
      shown_file_leave_out(error);
  }
  return any || FAIL(error, "none of these %zu recordings can be opened", paths->count);
}
