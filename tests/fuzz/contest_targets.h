/* The files that an organiser writes, as fuzz targets. */
#pragma once

#include "tests/fuzz/targets.h"

/* It aborts unless the names are valid, and come back the same from a clean CSV. */
bool run_roster(Span input, Error *error);
void sample_rosters(SampleSink *sink, void *context);

bool run_contest(Span input, Error *error);
void sample_contests(SampleSink *sink, void *context);
