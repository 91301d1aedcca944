/* gzip in memory. */
#pragma once

#include "common/base/text.h"

typedef enum GzipState { GZIP_WHOLE, GZIP_CUT, GZIP_DAMAGED, GZIP_TOO_LARGE } GzipState;

bool gzip_is(Span bytes);

/* Appends as much as can be read; nothing if that is more than `limit` bytes. */
GzipState gzip_inflate(Span packed, size_t limit, Text *out);

/* For data that is whole, and inflates to `length` bytes. Browsers read no more than one member. */
bool gzip_is_one_member(Span packed, size_t length);

void gzip_deflate(Span plain, Text *out);
