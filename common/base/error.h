/* A failure in words. A function that can fail takes an Error last, and returns false or NULL. */
#pragma once

#include <stdbool.h>

typedef struct Error {
  char message[512];
} Error;

__attribute__((format(printf, 2, 3))) void error_set(Error *error, const char *format, ...);

/* Puts "CONTEXT: " before the message. */
__attribute__((format(printf, 2, 3))) void error_prefix(Error *error, const char *format, ...);

/* `return FAIL(error, "...")` sets the message and gives false. */
#define FAIL(error, ...) (error_set((error), __VA_ARGS__), false)
