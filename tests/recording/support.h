/* Recordings for tests. Returned things live until the process ends. */
#pragma once

#include "server/referee/recording/recording.h"
#include "tests/support/play.h"
#include "tests/support/shell.h"
#include "tests/support/test.h"

/* Runs `syrtis match OPTIONS` with --record, and gives the file's path. */
const char *recorded(const char *name, const char *options);

/* A short lockstep rover trial with Martians. */
const char *recorded_rover(void);

const char *lines_of(const char *path);

/* With the first `old` after the map's line replaced. The checksum is left as it was. */
const char *edited(const char *lines, const char *old, const char *replacement);

/* With a checksum that fits again, as a forger would leave it. */
const char *resealed(const char *lines);

/* The message with which verifying these bytes fails; "" if they agree. */
const char *verify_error(Span bytes);
