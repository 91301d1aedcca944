/* The teams of a contest, from a list with a name on each line or from a spreadsheet's CSV. */
#pragma once

#include "common/base/error.h"
#include "common/base/strings.h"

typedef struct RosterOptions {
  const char *path;   /* NULL for no roster */
  const char *column; /* NULL for the one called team, or else name */
} RosterOptions;

/* Gives the names, which are valid, in normal form and distinct; none without a path. Free them
 * either way. Errors start with the path. */
bool roster_read(const RosterOptions *options, Strings *names, Error *error);
