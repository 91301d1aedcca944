#include "server/games/platformer/tiled/data.h"

#include "common/base/alloc.h"
#include "server/support/base64.h"
#include "server/support/gzip.h"

#include <zlib.h>
#include <zstd.h>

enum { PLAIN, ZLIB, GZIP, ZSTD };
static const char *const compressions[] = {"", "zlib", "gzip", "zstd", NULL};

/* True if exactly `size` bytes come out. */
static bool unpack(int compression, Span packed, uint8_t *bytes, size_t size) {
  if (compression == ZSTD)
    return ZSTD_decompress(bytes, size, packed.data, packed.length) == size;
  if (compression == ZLIB) {
    uLongf length = size;
    return uncompress(bytes, &length, (const Bytef *)packed.data, packed.length) == Z_OK &&
           length == size;
  }
  Text inflated = {0};
  bool whole = compression == PLAIN || gzip_inflate(packed, size, &inflated) == GZIP_WHOLE;
  Span plain = compression == PLAIN ? packed : text_span(&inflated);
  whole = whole && plain.length == size;
  if (whole)
    memcpy(bytes, plain.data, size);
  text_free(&inflated);
  return whole;
}

static void read_base64(Json layer, Json data, uint32_t *numbers, size_t count) {
  int compression = json_choice_or(layer, "compression", compressions, PLAIN);
  Text packed = {0};
  base64_decode(&packed, json_as_string(data));
  uint8_t *bytes = NEW(uint8_t, 4 * count + 1);
  if (!unpack(compression, text_span(&packed), bytes, 4 * count))
    json_fail(data, "is damaged: it does not unpack to %zu tiles", count);
  for (size_t i = 0; i < count; i++) {
    const uint8_t *word = bytes + 4 * i;
    numbers[i] = word[0] | word[1] << 8 | word[2] << 16 | (uint32_t)word[3] << 24;
  }
  free(bytes);
  text_free(&packed);
}

static void read_csv(Json data, uint32_t *numbers, size_t count) {
  size_t found = 0;
  for (Span rest = span_trim(span_of(json_as_string(data))); rest.length; found++) {
    Span field = rest;
    if (!span_cut(&rest, ',', &field))
      rest.length = 0;
    int64_t number;
    Span unread = field;
    if (!span_integer(&unread, &number) || span_word(&unread).length || number < 0 ||
        number > UINT32_MAX) {
      json_fail(data, "%s is not a tile's number", span_quote(span_trim(field)).text);
      return;
    }
    if (found < count)
      numbers[found] = (uint32_t)number;
  }
  if (found != count)
    json_fail(data, "has %zu tiles, not %zu", found, count);
}

void tiled_read_data(Json layer, Json data, uint32_t *numbers, size_t count) {
  enum { CSV, BASE64 };
  static const char *const encodings[] = {"csv", "base64", NULL};
  if (!cJSON_IsString(data.item)) {
    json_length(data, count, count);
    JSON_EACH (number, data)
      *numbers++ = (uint32_t)json_as_integer(number, 0, UINT32_MAX);
  } else if (json_choice_or(layer, "encoding", encodings, BASE64) == CSV) {
    read_csv(data, numbers, count);
  } else {
    read_base64(layer, data, numbers, count);
  }
}
