/* Tries what a person has typed in a scratch trial, so that an illegal command can be refused at no
 * cost. A turn-based game is played again up to the present position. A timed game's command is
 * tried at the start of a run. */
#pragma once

#include "server/referee/trial.h"

typedef struct Rehearsal Rehearsal;

Rehearsal *rehearsal_create(void);
void rehearsal_free(Rehearsal *rehearsal);

/* Takes each of the real trial's events. */
void rehearsal_follow(Rehearsal *rehearsal, const Trial *trial, const TrialEvent *event);

/* Appends `typed` to `commands` as the protocol spells it. False, with the game's reason, if that
 * would be illegal. In a turn-based game it must be the seat's turn. */
bool rehearsal_check(const Rehearsal *rehearsal, const Trial *trial, int seat, Span typed,
                     Text *commands, Error *error);
