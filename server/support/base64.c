#include "server/support/base64.h"

#include "common/base/alloc.h"

#include <nettle/base64.h>

void base64_encode(Text *out, Span bytes) {
  size_t length = BASE64_ENCODE_RAW_LENGTH(bytes.length);
  char *digits = NEW(char, length + 1);
  base64_encode_raw(digits, bytes.length, (const uint8_t *)bytes.data);
  text_add_span(out, (Span){digits, length});
  free(digits);
}

void base64_decode(Text *out, const char *digits) {
  size_t count = strlen(digits);
  size_t length = 0;
  char *bytes = NEW(char, BASE64_DECODE_LENGTH(count) + 1);
  struct base64_decode_ctx decoder;
  base64_decode_init(&decoder);
  if (base64_decode_update(&decoder, &length, (uint8_t *)bytes, count, digits))
    text_add_span(out, (Span){bytes, length});
  free(bytes);
}
