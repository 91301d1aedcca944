/* How failed runs ended, as text. */
#pragma once

#include "server/referee/recording/recording.h"

/* For each run that the seat failed, appends its result and the messages of its last second. */
bool last_seconds_add(Text *out, const Recording *recording, int seat, Error *error);
