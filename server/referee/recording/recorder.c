#include "server/referee/recording/recorder.h"

#include "common/base/alloc.h"
#include "server/referee/recording/format.h"
#include "server/referee/recording/transcript.h"

#include <errno.h>
#include <zlib.h>

/* Each flush costs a fresh table of codes, so it comes as late as it may. */
enum { FLUSH_MS = 800, BATCH_BYTES = 32 << 10 };

typedef struct Recorder {
  Transcript transcript;
  gzFile file; /* NULL once it is finished, or has failed */
  char *path;
  uv_timer_t flush_timer; /* without a loop if the recorder has none */
  RecorderFailure *on_failure;
  void *context;
} Recorder;

static void fail(Recorder *recorder, const char *cause) {
  Error error;
  error_set(&error, "cannot write the recording %s: %s", recorder->path, cause);
  if (recorder->file)
    gzclose(recorder->file);
  recorder->file = NULL;
  recorder->on_failure(recorder->context, &error);
}

static void write_lines(Recorder *recorder, int flush) {
  Text *lines = &recorder->transcript.lines;
  if (recorder->file && (gzfwrite(lines->data, 1, lines->length, recorder->file) < lines->length ||
                         (flush != Z_NO_FLUSH && gzflush(recorder->file, flush) != Z_OK)))
    fail(recorder, strerror(errno));
  text_truncate(lines, 0);
}

static void on_flush_timer(uv_timer_t *timer) {
  write_lines(timer->data, Z_SYNC_FLUSH);
}

static void finish(Recorder *recorder) {
  write_lines(recorder, Z_NO_FLUSH);
  gzFile file = recorder->file;
  recorder->file = NULL;
  if (file && gzclose(file) != Z_OK)
    fail(recorder, strerror(errno));
  else if (file && recorder->transcript.overflowed)
    fail(recorder, "it stops at the limit of 256 MB");
}

static void free_recorder(uv_handle_t *timer) {
  Recorder *recorder = timer->data;
  transcript_free(&recorder->transcript);
  free(recorder->path);
  free(recorder);
}

static void on_event(void *context, const Trial *trial, const TrialEvent *event) {
  Recorder *recorder = context;
  uv_handle_t *timer = (uv_handle_t *)&recorder->flush_timer;
  if (recorder->file) {
    transcript_add(&recorder->transcript, trial, event);
    if (event->kind == TRIAL_ENDED || event->kind == TRIAL_CLOSED)
      finish(recorder);
    else if (recorder->transcript.lines.length >= BATCH_BYTES)
      write_lines(recorder, Z_NO_FLUSH);
  }
  if (event->kind == TRIAL_CLOSED && timer->loop)
    uv_close(timer, free_recorder);
  else if (event->kind == TRIAL_CLOSED)
    free_recorder(timer);
  else if (timer->loop && !uv_is_active(timer))
    uv_timer_start(&recorder->flush_timer, on_flush_timer, FLUSH_MS, 0);
}

void recorder_start(uv_loop_t *loop, Trial *trial, const char *path, RecorderFailure *on_failure,
                    void *context) {
  Recorder *recorder = NEW(Recorder, 1);
  *recorder = (Recorder){.path = alloc_string(path), .on_failure = on_failure, .context = context};
  if (loop)
    uv_timer_init(loop, &recorder->flush_timer);
  recorder->flush_timer.data = recorder;
  trial_observe(trial, on_event, recorder);
  transcript_open(&recorder->transcript, trial_setup(trial));
  /* Level 4 takes two fifths of the default level's time, for files about 6 % larger. */
  recorder->file = gzopen(path, "wb4e");
  if (!recorder->file)
    fail(recorder, strerror(errno));
  write_lines(recorder, Z_SYNC_FLUSH);
}

char *recorder_start_at(uv_loop_t *loop, Trial *trial, Destination *destination,
                        RecorderFailure *on_failure, void *context) {
  Error error;
  char *path = destination_next(destination, trial_setup(trial), &error);
  if (path)
    recorder_start(loop, trial, path, on_failure, context);
  else
    on_failure(context, &error);
  return path;
}
