/* A digest of whatever makes an entry or a map what it is. */
#pragma once

#include "common/base/span.h"

#include <nettle/sha2.h>

typedef struct Fingerprint {
  char hex[33];
} Fingerprint;

typedef struct Digest {
  struct sha256_ctx state;
} Digest;

Digest digest_start(void);
/* One piece. Where it ends counts too. */
void digest_add(Digest *digest, Span piece);
/* A file's contents, as one piece. False, with errno, if they cannot be read. */
bool digest_add_file(Digest *digest, const char *path);
Fingerprint digest_finish(Digest *digest);

/* Its first 64 bits. */
uint64_t fingerprint_number(Fingerprint fingerprint);
