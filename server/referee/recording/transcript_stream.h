/* Hands a trial's lines on as they are made: to the viewer, or to the process that has the viewer.
 */
#pragma once

#include "server/referee/trial.h"

typedef struct TranscriptSink {
  /* Takes the lines that come before any event. Gives a stream, or NULL to do without this trial.
   */
  void *(*open)(void *context, Span lines);
  /* Whole lines. False once no more are wanted. */
  bool (*add)(void *stream, Span lines);
  void (*close)(void *stream);
  void *context;
} TranscriptSink;

/* Before trial_start(). Gives what `open` gave, or NULL. */
void *transcript_stream(Trial *trial, TranscriptSink sink);
