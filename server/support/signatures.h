/* Tells a results store by its first bytes, for the layers that cannot open one. */
#pragma once

#include <stdbool.h>

enum { STORE_APPLICATION_ID = 0x53797274 /* "Syrt" */ };

/* Closing any descriptor of a file drops the process's locks on it, so never ask about a store that
 * is open. */
bool store_has_signature(const char *path);

/* Whether it is a store, and one with a write-ahead log. */
bool store_keeps_log(const char *path);
