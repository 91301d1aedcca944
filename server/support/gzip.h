/* gzip in memory. */
#pragma once

#include "common/base/text.h"

typedef enum GzipState { GZIP_WHOLE, GZIP_CUT, GZIP_DAMAGED, GZIP_TOO_LARGE } GzipState;

bool gzip_is(Span bytes);

/* Appends as much as can be read; nothing if that is more than `limit` bytes. */
GzipState gzip_inflate(Span packed, size_t limit, Text *out);

void gzip_deflate(Span plain, Text *out);
