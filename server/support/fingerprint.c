#include "server/support/fingerprint.h"

#include <nettle/base16.h>
#include <stdio.h>
#include <stdlib.h>

Digest digest_start(void) {
  Digest digest;
  sha256_init(&digest.state);
  return digest;
}

static void end_piece(Digest *digest, size_t length) {
  char mark[32];
  int size = snprintf(mark, sizeof mark, "\n%zu\n", length);
  sha256_update(&digest->state, (size_t)size, (const uint8_t *)mark);
}

void digest_add(Digest *digest, Span piece) {
  sha256_update(&digest->state, piece.length, (const uint8_t *)piece.data);
  end_piece(digest, piece.length);
}

bool digest_add_file(Digest *digest, const char *path) {
  FILE *file = fopen(path, "rbe");
  if (!file)
    return false;
  uint8_t block[1 << 16];
  size_t total = 0;
  for (size_t length; (length = fread(block, 1, sizeof block, file)); total += length)
    sha256_update(&digest->state, length, block);
  end_piece(digest, total);
  bool ok = !ferror(file);
  fclose(file);
  return ok;
}

Fingerprint digest_finish(Digest *digest) {
  Fingerprint fingerprint = {""};
  uint8_t bytes[sizeof fingerprint.hex / 2];
  sha256_digest(&digest->state, sizeof bytes, bytes);
  base16_encode_update(fingerprint.hex, sizeof bytes, bytes);
  return fingerprint;
}

uint64_t fingerprint_number(Fingerprint fingerprint) {
  fingerprint.hex[2 * sizeof(uint64_t)] = '\0';
  return strtoull(fingerprint.hex, NULL, 16);
}
