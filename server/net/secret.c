#include "server/net/secret.h"

#include "common/base/text.h"

#include <ctype.h>
#include <nettle/base16.h>
#include <nettle/memops.h>
#include <uv.h>

bool secret_fill(void *bytes, size_t size, Error *error) {
  int status = uv_random(NULL, NULL, bytes, size, 0, NULL);
  return !status || FAIL(error, "cannot get random numbers: %s", uv_strerror(status));
}

bool secret_create(Secret *secret, Error *error) {
  uint8_t bytes[sizeof secret->hex / 2];
  *secret = (Secret){""};
  if (!secret_fill(bytes, sizeof bytes, error))
    return false;
  base16_encode_update(secret->hex, sizeof bytes, bytes);
  return true;
}

Fingerprint secret_hash(Span secret) {
  Text lower = {0};
  for (size_t i = 0; i < secret.length; i++)
    text_add_char(&lower, (char)tolower((unsigned char)secret.data[i]));
  Digest digest = digest_start();
  digest_add(&digest, text_span(&lower));
  text_free(&lower);
  return digest_finish(&digest);
}

bool secret_hash_matches(const Fingerprint *hash, const char *stored) {
  size_t length = sizeof hash->hex - 1;
  return strlen(stored) == length && memeql_sec(hash->hex, stored, length);
}
