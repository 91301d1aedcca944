#include "server/support/timestamp.h"

#include "common/base/alloc.h"
#include "common/base/span.h"

#include <time.h>

bool timestamp_parse(const char *text, int64_t *ms, Error *error) {
  static const char *const formats[] = {"%Y-%m-%dT%H:%M:%S%z", "%Y-%m-%dT%H:%M%z",
                                        "%Y-%m-%d %H:%M:%S%z", "%Y-%m-%d %H:%M%z"};
  for (size_t i = 0; i < COUNT_OF(formats); i++) {
    struct tm parts = {0};
    const char *end = strptime(text, formats[i], &parts);
    struct tm given = parts;
    *ms = (timegm(&parts) - given.tm_gmtoff) * INT64_C(1000);
    /* timegm() turns 30 February into a day of March. */
    if (end && !*end && parts.tm_mday == given.tm_mday && *ms > 0)
      return true;
  }
  return FAIL(error,
              "%s is no date with a time and a zone, such as 2027-03-01T18:00Z or "
              "2027-03-01T18:00+01:00",
              span_quote(span_of(text)).text);
}
