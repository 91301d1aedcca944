#include "server/web/season/replay_builder.h"

#include "common/base/alloc.h"
#include "server/web/season/api.h"
#include "server/web/season/replay.h"

enum { KEPT_MS = 1000 };

static void build(uv_work_t *work) {
  ReplayBuilder *builder = work->data;
  builder->ok = replay_add_page(&builder->page, builder->recording, builder->seat, &builder->error);
}

static void on_built(uv_work_t *work, int status) {
  (void)status;
  ReplayBuilder *builder = work->data;
  builder->is_building = false;
  builder->kept_until_ns = event_loop_now_ns(builder->loop) + KEPT_MS * (uint64_t)NS_PER_MS;
  if (builder->server)
    http_wake(builder->server);
}

static void forget_page(ReplayBuilder *builder) {
  free(builder->recording);
  builder->recording = NULL;
  text_free(&builder->page);
}

static void send_page(ReplayBuilder *builder, HttpRequest *request) {
  if (builder->ok) {
    http_reply(request, HTTP_OK, HTTP_HTML, text_span(&builder->page));
  } else {
    api_deny(request, DENIAL_FAILURE, &builder->error);
    forget_page(builder);
  }
  builder->kept_until_ns = 0;
  http_wake(builder->server);
}

void replay_builder_answer(ReplayBuilder *builder, HttpRequest *request, const char *recording,
                           int seat) {
  bool is_same =
      builder->recording && !strcmp(builder->recording, recording) && builder->seat == seat;
  if (is_same && !builder->is_building) {
    send_page(builder, request);
    return;
  }
  http_wait(request);
  if (builder->is_building || event_loop_now_ns(builder->loop) < builder->kept_until_ns)
    return;
  forget_page(builder);
  builder->recording = alloc_string(recording);
  builder->seat = seat;
  builder->is_building = true;
  builder->work.data = builder;
  uv_queue_work(event_loop_uv(builder->loop), &builder->work, build, on_built);
}

void replay_builder_close(ReplayBuilder *builder) {
  builder->server = NULL;
  while (builder->is_building)
    uv_run(event_loop_uv(builder->loop), UV_RUN_ONCE);
  forget_page(builder);
}
