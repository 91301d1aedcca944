/* A process that plays a scheduler's jobs: `syrtis --worker PLACE COUNT`, which is number PLACE of
 * COUNT, with its channel as descriptor WORKER_FD. It stops its jobs when the channel ends, however
 * the scheduler went. */
#pragma once

#define WORKER_OPTION "--worker"

enum { WORKER_FD = 3 };

/* Gives the exit status. */
int worker_main(int place, int count);
