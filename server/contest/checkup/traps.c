#include "server/contest/checkup/traps.h"

#include "common/base/alloc.h"

static const Trap shared[] = {
    [TRAP_LOCKSTEP] =
        {.name = "lockstep",
         .advice = "When the first message is \"G GAME lockstep ;\", answer each T: with one move "
                   "if the game has turns, and otherwise with any commands and then \"ok;\". End "
                   "each with \";\", and flush.",
         .clock = CLOCK_IN_LOCKSTEP},
    [TRAP_REAL_TIME] =
        {.name = "real time",
         .advice = "Outside lockstep the first message may be I, with no G before it. Messages "
                   "end with \";\" and have no line end. End each command with \";\", and flush.",
         .clock = CLOCK_IN_REAL_TIME},
    [TRAP_RUNS] =
        {.name = "whole trial",
         .advice = "E ends a run, not the trial, and I is not sent again. After E reset your state "
                   "and your idea of the controls, and read on until the server closes.",
         .conditions = {.whole_trial = true}},
    {.name = "host name",
     .advice = "HOST may be a name, such as localhost. Look it up with getaddrinfo() or the like, "
               "and try each address that it has.",
     .conditions = {.host = "localhost"}},
    {.name = "split messages",
     .advice = "One read may bring only part of a message. Collect bytes until there is a \";\".",
     .conditions = {.delivery = DELIVER_SPLIT}},
    {.name = "joined messages",
     .advice = "One read may bring several messages. Handle each in turn, and keep what follows "
               "the last \";\".",
     .conditions = {.delivery = DELIVER_JOINED}},
    {.name = "slow server",
     .advice = "The first message may be long in coming, as when a host waits for an opponent. "
               "Read without a short timeout.",
     .conditions = {.silence_s = 2.5}},
};

static Trap adopt(const GameTrap *own) {
  return (Trap){.name = own->name,
                .advice = own->advice,
                .rules = own->rules,
                .clock = own->rules ? CLOCK_IN_REAL_TIME : CLOCK_THAT_WORKS,
                .course = own->course,
                .conditions = {.whole_trial = own->override != NULL, .override = own->override},
                .optional = own->rules != NULL};
}

Trap *traps_of(const Game *game, int *count) {
  const GameTrap *own = game->checks.traps;
  size_t own_count = 0;
  while (own && own[own_count].name)
    own_count++;
  *count = (int)(COUNT_OF(shared) + own_count);
  Trap *traps = NEW(Trap, COUNT_OF(shared) + own_count);
  memcpy(traps, shared, sizeof shared);
  traps[TRAP_RUNS].conditions.each_run_starts = game->checks.each_run_starts;
  for (size_t i = 0; i < own_count; i++)
    traps[COUNT_OF(shared) + i] = adopt(&own[i]);
  return traps;
}
