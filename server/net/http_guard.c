#include "server/net/http_guard.h"

#include <arpa/inet.h>
#include <netdb.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* Names that no other site can point at this machine. */
static bool is_own_host(const char *host, const HttpProvenance *request) {
  bool bracketed = *host == '[';
  char name[NI_MAXHOST];
  snprintf(name, sizeof name, "%.*s", (int)strcspn(host + bracketed, bracketed ? "]" : ":"),
           host + bracketed);
  struct in6_addr numeric;
  if (inet_pton(bracketed ? AF_INET6 : AF_INET, name, &numeric) == 1)
    return true;
  char machine[NI_MAXHOST];
  return !strcasecmp(name, "localhost") || !strcasecmp(name, request->bound_name) ||
         (request->public_name && !strcasecmp(name, request->public_name)) ||
         (!gethostname(machine, sizeof machine) && !strcasecmp(name, machine));
}

static bool is_same_origin(const char *origin, const char *host) {
  const char *scheme_end = strstr(origin, "://");
  return scheme_end && !strcasecmp(scheme_end + strlen("://"), host);
}

static bool is(const char *header, const char *value) {
  return header && !strcmp(header, value);
}

const char *http_guard_refusal(const HttpProvenance *request) {
  const char *host = request->host ? request->host : "localhost";
  if ((request->post || request->bound_to_loopback) && !is_own_host(host, request))
    return "use this server's own address, not another name for it";
  bool followed_link = !request->post && is(request->fetch_mode, "navigate");
  bool foreign = is(request->fetch_site, "cross-site") || is(request->fetch_site, "same-site") ||
                 (request->origin && !is_same_origin(request->origin, host));
  return foreign && !followed_link ? "requests from other sites are refused" : NULL;
}
