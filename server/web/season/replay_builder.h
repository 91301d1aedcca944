/* Builds the pages of a season's games in another thread, one at a time, since a long recording
 * would hold up every other request. */
#pragma once

#include "common/base/text.h"
#include "server/net/event_loop.h"
#include "server/net/http.h"

/* Set the first two, and zero the rest. */
typedef struct ReplayBuilder {
  EventLoop *loop;
  HttpServer *server;
  /* The page that is being built, or else the last one. */
  char *recording;
  int seat;
  Text page;
  bool is_building, ok;
  Error error;
  uint64_t kept_until_ns; /* for the request that waits for it, which may have gone */
  uv_work_t work;
} ReplayBuilder;

/* Answers with replay_add_page(), or has the request wait for that. */
void replay_builder_answer(ReplayBuilder *builder, HttpRequest *request, const char *recording,
                           int seat);

/* Once the server is closed. Runs the loop until a page that is being built is done. */
void replay_builder_close(ReplayBuilder *builder);
