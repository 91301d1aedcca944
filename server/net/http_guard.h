/* Which requests may come from a page of ours, and which from another site's. */
#pragma once

#include <stdbool.h>

/* Headers that are absent are NULL. */
typedef struct HttpProvenance {
  const char *host, *origin, *fetch_site, *fetch_mode;
  bool post;
  const char *bound_name;  /* the address that the server was given */
  const char *public_name; /* under which a proxy serves it, or NULL */
  bool bound_to_loopback;
} HttpProvenance;

/* Why the request is refused, or NULL. */
const char *http_guard_refusal(const HttpProvenance *request);
