/* The library's forward model, as a fuzz target. */
#pragma once

#include "tests/fuzz/targets.h"

/* A server's messages. After each, the model is asked for all that it can give, and it aborts if an
 * observation is out of bounds. */
bool run_model(Span input, Error *error);
void sample_trials(SampleSink *sink, void *context);
