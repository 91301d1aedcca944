/* The policy behind `syrtis host`: admits teams, and plays a trial as each becomes possible. */
#pragma once

#include "server/contest/round_setup.h"
#include "server/contest/scheduler.h"

typedef struct Round Round;

/* A trial has ended. It is `stored`, unless the host's own delay may have caused a fault in it: its
 * teams may then play it again. They may also if it is stored as `delayed`. */
typedef void RoundListener(void *context, const JobResult *result, bool stored);

/* `plan` outlives the round. */
Round *round_create(EventLoop *loop, const RoundPlan *plan, JobOutputs outputs,
                    RoundListener *listener, void *context);

/* Takes over a new connection, which has yet to show its token. */
void round_enter(Round *round, Connection *connection);

/* Runs the loop until a signal comes. False if the store or the arena failed. */
bool round_run(Round *round, Error *error);

size_t round_playing(const Round *round);

/* Drops the trials under way, which cost their teams no attempt. Gives `ok`, unless that fails. */
bool round_close(Round *round, bool ok, Error *error);
