/* A season's game in the viewer. Everyone sees the picture and what the server said. What a bot
 * sent (its commands, its drawings, and words that quote them) is shown only with its seat's key.
 */
#pragma once

#include "common/base/error.h"
#include "common/base/text.h"
#include "server/support/fingerprint.h"

enum { NO_SEAT = -1 };

/* It opens one seat of one trial, and nothing else. */
Fingerprint replay_key(uint64_t secret, int64_t trial, int seat);

/* A recording's lines, without what other seats than `seat` sent. */
void replay_add_lines(Text *out, Span lines, int seat);

bool replay_add_page(Text *out, const char *recording_path, int seat, Error *error);
