/* Tokens: 128 random bits in hex. That is too many to guess, so a plain hash is safe to store. */
#pragma once

#include "common/base/error.h"
#include "server/support/fingerprint.h"

typedef struct Secret {
  char hex[33];
} Secret;

bool secret_fill(void *bytes, size_t size, Error *error);
bool secret_create(Secret *secret, Error *error);

/* Of either case, since a token may be typed from paper. */
Fingerprint secret_hash(Span secret);

/* In constant time. `stored` may be any string. */
bool secret_hash_matches(const Fingerprint *hash, const char *stored);
