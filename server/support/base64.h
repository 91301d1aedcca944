/* Base 64, as in RFC 4648. */
#pragma once

#include "common/base/text.h"

#define BASE64_DIGITS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"

void base64_encode(Text *out, Span bytes);

/* Appends the bytes, or nothing if a character is neither a digit nor whitespace. */
void base64_decode(Text *out, const char *digits);
