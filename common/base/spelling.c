#include "common/base/spelling.h"

#include <ctype.h>
#include <string.h>

static bool same(char a, char b) {
  return tolower((unsigned char)a) == tolower((unsigned char)b);
}

/* A slip adds, drops or changes a letter, or swaps two. */
static bool within(const char *a, const char *b, int slips) {
  for (; *a && same(*a, *b); a++)
    b++;
  if (!*a && !*b)
    return true;
  if (!slips--)
    return false;
  if (*a && *b && same(a[0], b[1]) && same(a[1], b[0]) && within(a + 2, b + 2, slips))
    return true;
  return (*a && within(a + 1, b, slips)) || (*b && within(a, b + 1, slips)) ||
         (*a && *b && within(a + 1, b + 1, slips));
}

bool spelling_is_near(const char *given, const char *known) {
  size_t length = strlen(known);
  return within(given, known, (length > 2) + (length > 5));
}
