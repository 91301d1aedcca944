/* Plays a recorded trial again from its commands, and compares every line. */
#pragma once

#include "server/referee/recording/recording.h"

/* True only if all agrees and the recording is whole. Otherwise the error names the first moment
 * that differs, or the flaw, and no file. Scenes count only if this release drew them. */
bool recording_verify(const Recording *recording, Error *error);

bool recording_is_of_this_release(const Recording *recording);
