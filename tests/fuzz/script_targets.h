/* Déjà Vu's compiler and machine, as fuzz targets. */
#pragma once

#include "tests/fuzz/targets.h"

/* A program, or after a form feed at the start a text for the Lith example. It aborts if the
 * collector's timing changes anything. */
bool run_script(Span input, Error *error);
void sample_scripts(SampleSink *sink, void *context);

/* Each byte picks a word or a statement of a program that is sound, and catches its errors. */
bool run_words(Span input, Error *error);
void sample_words(SampleSink *sink, void *context);

/* A line of the server's messages, and then a bot. */
bool run_player(Span input, Error *error);
void sample_players(SampleSink *sink, void *context);
