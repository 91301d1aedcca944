/* Writes a trial to a file as it goes. */
#pragma once

#include "server/referee/recording/destination.h"
#include "server/referee/trial.h"

#include <uv.h>

/* Told once, with the path and the cause, if the file is not written whole. The trial goes on. */
typedef void RecorderFailure(void *context, const Error *error);

/* Before trial_start(). Replaces what is at `path`: destination.h finds a path that loses nothing.
 * The file is complete once the trial has ended, and the recorder goes with the trial. While the
 * loop runs, the file is never a second behind; `loop` may be NULL where nothing waits. */
void recorder_start(uv_loop_t *loop, Trial *trial, const char *path, RecorderFailure *on_failure,
                    void *context);

/* The same at the destination's next path, which the caller frees. NULL if there is none to be had.
 */
char *recorder_start_at(uv_loop_t *loop, Trial *trial, Destination *destination,
                        RecorderFailure *on_failure, void *context);
