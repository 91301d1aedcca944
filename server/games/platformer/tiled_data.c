#include "server/games/platformer/tiled_data.h"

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

void platformer_read_tiled_data(Json layer, Json data, uint32_t *numbers, size_t count) {
  if (!cJSON_IsString(data.item)) {
    json_length(data, count, count);
    JSON_EACH (number, data)
      *numbers++ = (uint32_t)json_as_integer(number, 0, UINT32_MAX) & TILED_NUMBER_MASK;
    return;
  }
  int compression = json_choice_or(layer, "compression", compressions, PLAIN);
  Text packed = {0};
  base64_decode(&packed, json_as_string(data));
  uint8_t *bytes = NEW(uint8_t, 4 * count + 1);
  if (!unpack(compression, text_span(&packed), bytes, 4 * count))
    json_fail(data, "is damaged: it does not unpack to %zu tiles", count);
  for (size_t i = 0; i < count; i++) {
    const uint8_t *word = bytes + 4 * i;
    numbers[i] =
        (word[0] | word[1] << 8 | word[2] << 16 | (uint32_t)word[3] << 24) & TILED_NUMBER_MASK;
  }
  free(bytes);
  text_free(&packed);
}
