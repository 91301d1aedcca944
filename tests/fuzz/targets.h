/* Each of our parsers, as a function of arbitrary bytes, with real input to start from. */
#pragma once

#include "common/base/error.h"
#include "common/base/text.h"

typedef void SampleSink(void *context, Span sample);

typedef struct FuzzTarget {
  const char *name;
  bool (*run)(Span input, Error *error); /* false if the input is refused */
  void (*make_samples)(SampleSink *sink, void *context);
} FuzzTarget;

/* Ends with a row of zeros. */
extern const FuzzTarget fuzz_targets[];
