#include "server/contest/season/refitter.h"

enum { REST_FACTOR = 30, LONGEST_REST_MS = 20000 };

static void run(uv_work_t *work) {
  leaderboard_run_fit(((Refitter *)work->data)->fit);
}

static void on_done(uv_work_t *work, int status) {
  (void)status;
  Refitter *refitter = work->data;
  leaderboard_end_fit(refitter->board, refitter->fit);
  refitter->fit = NULL;
  if (!refitter->on_fitted)
    return;
  refitter->on_fitted(refitter->context);
  uint64_t now_ns = event_loop_now_ns(refitter->loop);
  refitter->rested_ns =
      now_ns + (uint64_t)fmin(REST_FACTOR * (double)(now_ns - refitter->started_ns),
                              (double)LONGEST_REST_MS * NS_PER_MS);
  if (refitter->stale)
    refitter_request(refitter);
}

static void start(void *context) {
  Refitter *refitter = context;
  refitter->stale = false;
  refitter->started_ns = event_loop_now_ns(refitter->loop);
  refitter->fit = leaderboard_begin_fit(refitter->board);
  refitter->work.data = refitter;
  uv_queue_work(event_loop_uv(refitter->loop), &refitter->work, run, on_done);
}

void refitter_request(Refitter *refitter) {
  refitter->stale = true;
  refitter->alarm.ring = start;
  refitter->alarm.context = refitter;
  if (!refitter->fit)
    alarm_set(refitter->loop, &refitter->alarm, refitter->rested_ns);
}

void refitter_close(Refitter *refitter) {
  refitter->on_fitted = NULL;
  alarm_cancel(refitter->loop, &refitter->alarm);
  while (refitter->fit)
    uv_run(event_loop_uv(refitter->loop), UV_RUN_ONCE);
}
