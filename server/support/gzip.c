#include "server/support/gzip.h"

#include <endian.h>
#define ZLIB_CONST
#include <zlib.h>

enum { GZIP_WINDOW = MAX_WBITS + 16, MEMORY_LEVEL = 8, CHUNK_BYTES = 64 << 10 };
/* What inflates to more than this is measured first, so that a refusal takes no memory. */
enum { UNMEASURED_LIMIT = 8 << 20 };

bool gzip_is(Span bytes) {
  return bytes.length >= 2 && !memcmp(bytes.data, "\x1f\x8b", 2);
}

/* A NULL `out` only measures. */
static GzipState inflate_up_to(Span packed, size_t limit, Text *out) {
  z_stream stream = {.next_in = (const Bytef *)packed.data, .avail_in = (uInt)packed.length};
  int status = inflateInit2(&stream, GZIP_WINDOW);
  size_t total = 0;
  while (status == Z_OK && total <= limit) {
    char chunk[CHUNK_BYTES];
    stream.next_out = (Bytef *)chunk;
    stream.avail_out = sizeof chunk;
    status = inflate(&stream, Z_NO_FLUSH);
    total += sizeof chunk - stream.avail_out;
    if (out)
      text_add_span(out, (Span){chunk, sizeof chunk - stream.avail_out});
    /* A gzip file may be several members in a row. */
    if (status == Z_STREAM_END && gzip_is((Span){(const char *)stream.next_in, stream.avail_in}))
      status = inflateReset(&stream);
  }
  inflateEnd(&stream);
  if (total > limit)
    return GZIP_TOO_LARGE;
  if (status == Z_BUF_ERROR)
    return GZIP_CUT;
  return status == Z_STREAM_END && !stream.avail_in ? GZIP_WHOLE : GZIP_DAMAGED;
}

GzipState gzip_inflate(Span packed, size_t limit, Text *out) {
  size_t start = out->length;
  GzipState state = inflate_up_to(packed, limit < UNMEASURED_LIMIT ? limit : UNMEASURED_LIMIT, out);
  if (state != GZIP_TOO_LARGE)
    return state;
  text_truncate(out, start);
  state = inflate_up_to(packed, limit, NULL);
  return state == GZIP_TOO_LARGE ? state : inflate_up_to(packed, limit, out);
}

/* Each member ends with its own length. */
bool gzip_is_one_member(Span packed, size_t length) {
  uint32_t last_length = 0;
  memcpy(&last_length, packed.data + packed.length - sizeof last_length, sizeof last_length);
  return le32toh(last_length) == length;
}

void gzip_deflate(Span plain, Text *out) {
  z_stream stream = {.next_in = (const Bytef *)plain.data, .avail_in = (uInt)plain.length};
  int status = deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, GZIP_WINDOW, MEMORY_LEVEL,
                            Z_DEFAULT_STRATEGY);
  while (status == Z_OK) {
    char chunk[CHUNK_BYTES];
    stream.next_out = (Bytef *)chunk;
    stream.avail_out = sizeof chunk;
    status = deflate(&stream, Z_FINISH);
    text_add_span(out, (Span){chunk, sizeof chunk - stream.avail_out});
  }
  deflateEnd(&stream);
}
