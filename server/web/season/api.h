/* What the routes of a season's site share. */
#pragma once

#include "server/contest/season/season.h"
#include "server/web/season/replay_builder.h"

typedef struct Site {
  EventLoop *loop;
  HttpServer *server;
  Season *season;
  SeasonPlan *plan;
  ReplayBuilder replays;
} Site;

/* {"error": message} */
void api_refuse(HttpRequest *request, HttpStatus status, const char *message);
void api_deny(HttpRequest *request, Denial denial, const Error *error);

/* Frees `body`. Unless `ok`, the error goes to stderr, and the client learns only that it failed.
 */
void api_reply(HttpRequest *request, const char *type, Text *body, bool ok, const Error *error);

/* Whether the path is `before`, a number and `after`. */
bool api_path_has_id(const HttpRequest *request, const char *before, int64_t *id,
                     const char *after);
