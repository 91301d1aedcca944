/* The parsers that read from a connection, as fuzz targets. Each gets a real socket, and a form
 * feed in the input marks where one write ends and the next begins. */
#pragma once

#include "tests/fuzz/targets.h"

/* HTTP requests to a viewer in which a person has just sat down. TICKET stands for their ticket. */
bool run_viewer(Span input, Error *error);
void sample_requests(SampleSink *sink, void *context);

/* What a host first hears from a connection. */
bool run_token(Span input, Error *error);
void sample_tokens(SampleSink *sink, void *context);

/* What a relay hears in answer to its token. */
bool run_greeting(Span input, Error *error);
void sample_greetings(SampleSink *sink, void *context);

/* Both ends of a channel are the arena, and only the messages' contents come from outside. Each
 * piece of the input is sent as a message, and it aborts unless they all arrive as they were. */
bool run_channel(Span input, Error *error);
void sample_messages(SampleSink *sink, void *context);
