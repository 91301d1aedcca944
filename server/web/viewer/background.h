/* Starts a trusted program that ends by itself, such as a browser. */
#pragma once

#include "common/base/error.h"
#include "server/net/event_loop.h"

/* The program is looked up on PATH. It has no terminal, and nobody waits for it. */
bool background_start(EventLoop *loop, const char *const *argv, Error *error);
