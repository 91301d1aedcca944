/* Turns a trial's events into the lines of a recording: the same for a file, the live page and
 * verifying. */
#pragma once

#include "server/games/scene/encoder.h"
#include "server/referee/trial.h"

typedef struct Transcript {
  Text lines; /* the owner may take them away at any time */
  size_t written;
  bool overflowed; /* the size limit was reached, and no more lines come */
  bool omits_drawings;
  unsigned long checksum;
  int run;
  Scene scene;
  SceneEncoder *encoder;
} Transcript;

/* Writes the lines that come before any event. */
void transcript_open(Transcript *transcript, const TrialSetup *setup);
void transcript_add(Transcript *transcript, const Trial *trial, const TrialEvent *event);
void transcript_free(Transcript *transcript);
