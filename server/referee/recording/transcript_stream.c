#include "server/referee/recording/transcript_stream.h"

#include "common/base/alloc.h"
#include "server/referee/recording/transcript.h"

typedef struct Streamer {
  TranscriptSink sink;
  void *stream; /* NULL once it is closed */
  Transcript transcript;
} Streamer;

static void on_event(void *context, const Trial *trial, const TrialEvent *event) {
  Streamer *streamer = context;
  Transcript *transcript = &streamer->transcript;
  if (streamer->stream) {
    text_truncate(&transcript->lines, 0);
    transcript_add(transcript, trial, event);
    if (!streamer->sink.add(streamer->stream, text_span(&transcript->lines)) ||
        transcript->overflowed || event->kind == TRIAL_ENDED || event->kind == TRIAL_CLOSED) {
      streamer->sink.close(streamer->stream);
      streamer->stream = NULL;
      transcript_free(transcript);
    }
  }
  if (event->kind == TRIAL_CLOSED)
    free(streamer);
}

void *transcript_stream(Trial *trial, TranscriptSink sink) {
  Streamer *streamer = NEW(Streamer, 1);
  streamer->sink = sink;
  transcript_open(&streamer->transcript, trial_setup(trial));
  if (!streamer->transcript.overflowed)
    streamer->stream = sink.open(sink.context, text_span(&streamer->transcript.lines));
  if (streamer->stream) {
    trial_observe(trial, on_event, streamer);
    return streamer->stream;
  }
  transcript_free(&streamer->transcript);
  free(streamer);
  return NULL;
}
