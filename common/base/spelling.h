#pragma once

#include <stdbool.h>

/* Whether `given` may be a misspelling of `known`: a slip or two apart, whatever the case. */
bool spelling_is_near(const char *given, const char *known);
