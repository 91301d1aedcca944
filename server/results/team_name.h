/* A team's name is any short line of text. Two are the same if their Unicode normal forms are. */
#pragma once

#include "common/base/error.h"
#include "common/base/span.h"

enum { TEAM_LIMIT = 1000, TEAM_NAME_LIMIT = 100 };

/* In normal form C, without the spaces at its ends. Bytes that are not UTF-8 are only copied. The
 * caller frees it. */
char *team_name_normal(const char *given);

/* Its letters and digits alone, in lower case: what is left of a name in most file names. */
char *team_name_loose(const char *given);

/* Fails if a team cannot have this name, which is in normal form. */
bool team_name_check(const char *name, Error *error);
