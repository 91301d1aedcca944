/* The one writer of a contest's results. Storing waits for the disk, so results that come close
 * together are stored together, while the workers play on. */
#pragma once

#include "server/contest/scheduler.h"
#include "server/results/store.h"

typedef struct ResultWriter ResultWriter;

/* From now on a kill cannot lose the result, which is released afterwards. */
typedef void StoredCallback(void *context, const JobResult *result);

/* A failure stops the scheduler. Where nobody is `waiting` for each result, storing takes at most a
 * twentieth of the time, and a result may wait for up to a second. */
ResultWriter *result_writer_create(EventLoop *loop, Scheduler *scheduler, Store *store,
                                   bool waiting, StoredCallback *on_stored, void *context);

/* Takes over the result. */
void result_writer_add(ResultWriter *writer, TrialKey key, JobResult *result);

/* Stores what is left, now. */
bool result_writer_flush(ResultWriter *writer, Error *error);

/* Flushes and frees it. Gives `ok`, unless that fails. */
bool result_writer_close(ResultWriter *writer, bool ok, Error *error);
