/* Recordings, as fuzz targets. */
#pragma once

#include "tests/fuzz/targets.h"

/* Verifies it. */
bool run_recording(Span input, Error *error);

/* All that reads it without simulating: the viewer's list, which must stay JSON, the last seconds,
 * and sending its telemetry to a bot. */
bool run_replay(Span input, Error *error);

void sample_recordings(SampleSink *sink, void *context);
