/* A recording, read into memory. */
#pragma once

#include "server/referee/result.h"

typedef enum RecordingState {
  RECORDING_WHOLE,
  RECORDING_CUT,     /* sound as far as it goes */
  RECORDING_ALTERED, /* or damaged: nothing in it can be trusted */
} RecordingState;

typedef struct Recording {
  Text lines;  /* whole lines only */
  Text packed; /* the file that was read, if it is just those lines as one gzip member */
  RecordingState state;
  Error flaw; /* why it is not whole */
  cJSON *header;
  /* From the header. */
  const char *program, *game, *map_name, *rules;
  const char *labels[SEAT_LIMIT];
  int seats;
  uint64_t seed;
  bool lockstep, turn_based;
  int64_t latency_ms;
  int64_t only_run;      /* 0 if all the map's runs were played */
  int64_t rules_version; /* 0 in those of Syrtis 0.1.0, which played version 1 */
} Recording;

/* Takes a file's bytes, compressed or not. Fails only if not even the header is of use: see
 * `state` for the rest. Call recording_free() either way. */
bool recording_parse(Recording *recording, Span bytes, Error *error);

/* The same for a file. Errors start with the path. */
bool recording_read(Recording *recording, const char *path, Error *error);

/* recording_read(), but refuses an altered file. */
bool recording_read_sound(Recording *recording, const char *path, Error *error);

/* Reads only the file's start, which is quick: `lines` then holds just the header's line. */
bool recording_read_header(Recording *recording, const char *path, Error *error);

/* On stderr. */
void recording_warn_if_cut(const Recording *recording, const char *path);

void recording_free(Recording *recording);

/* Whether the file starts like a recording. */
bool recording_has_signature(const char *path);
