#include "server/web/season/api.h"

#include "server/support/json_writer.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

void api_refuse(HttpRequest *request, HttpStatus status, const char *message) {
  Text body = {0};
  json_begin_object(&body, NULL);
  json_write_string(&body, "error", message);
  json_end_line(&body);
  http_reply(request, status, HTTP_JSON, text_span(&body));
  text_free(&body);
}

void api_deny(HttpRequest *request, Denial denial, const Error *error) {
  static const HttpStatus statuses[] = {
      [DENIAL_INVALID] = HTTP_BAD_REQUEST, [DENIAL_TOO_LATE] = HTTP_FORBIDDEN,
      [DENIAL_TOO_LARGE] = HTTP_TOO_LARGE, [DENIAL_TOO_SOON] = HTTP_TOO_MANY,
      [DENIAL_NO_SPACE] = HTTP_NO_SPACE,   [DENIAL_FAILURE] = HTTP_UNAVAILABLE};
  if (denial >= DENIAL_NO_SPACE)
    fprintf(stderr, "syrtis season: %s\n", error->message);
  api_refuse(request, statuses[denial],
             denial == DENIAL_FAILURE
                 ? "the server failed to do that; try again, or tell the organiser"
                 : error->message);
}

void api_reply(HttpRequest *request, const char *type, Text *body, bool ok, const Error *error) {
  if (ok)
    http_reply(request, HTTP_OK, type, text_span(body));
  else
    api_deny(request, DENIAL_FAILURE, error);
  text_free(body);
}

bool api_path_has_id(const HttpRequest *request, const char *before, int64_t *id,
                     const char *after) {
  size_t length = strlen(before);
  if (strncmp(request->path, before, length) != 0 || !isdigit((unsigned char)request->path[length]))
    return false;
  char *end = NULL;
  *id = strtoll(request->path + length, &end, 10);
  return !strcmp(end, after);
}
