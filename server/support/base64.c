#include "server/support/base64.h"

enum { DIGIT_BITS = 6, DIGIT_MASK = 63, BYTE_BITS = 8, GROUP_BYTES = 3, GROUP_DIGITS = 4 };

void base64_encode(Text *out, Span bytes) {
  for (size_t i = 0; i < bytes.length; i += GROUP_BYTES) {
    size_t left = bytes.length - i;
    unsigned bits = 0;
    for (size_t j = 0; j < GROUP_BYTES; j++)
      bits = bits << BYTE_BITS | (j < left ? (unsigned char)bytes.data[i + j] : 0);
    char group[] = "====";
    for (size_t j = 0; j < GROUP_DIGITS && j <= left; j++)
      group[j] = BASE64_DIGITS[bits >> (DIGIT_BITS * (GROUP_DIGITS - 1 - j)) & DIGIT_MASK];
    text_add_span(out, (Span){group, GROUP_DIGITS});
  }
}

void base64_decode(Text *out, const char *digits) {
  static const char alphabet[] = BASE64_DIGITS;
  unsigned bits = 0;
  int count = 0;
  for (size_t left = strspn(digits, alphabet); left; left--) {
    bits = bits << DIGIT_BITS | (unsigned)(strchr(alphabet, *digits++) - alphabet);
    count += DIGIT_BITS;
    if (count >= BYTE_BITS) {
      count -= BYTE_BITS;
      text_add_char(out, (char)(bits >> count));
    }
  }
}
