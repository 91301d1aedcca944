/* The map that a recording holds, to be played afresh. */
#pragma once

#include "server/referee/recording/recording.h"

/* Whether `path` is a regular file to open as a recording: compressed, or starting like one. */
bool recording_is(const char *path);

/* Sets `recorded_rules` and `recorded_seed`, and reads no other file. Errors start with the
 * path. */
Map *recording_open_map(const char *path, Error *error);

/* The same from memory. Errors name no file. */
Map *recording_map(const Recording *recording, Error *error);
