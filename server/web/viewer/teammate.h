/* The built-in bot that shares a person's seat, in a game with a Teamwork. It hears all that the
 * seat is sent, and what the two of them send is merged. */
#pragma once

#include "server/games/game.h"
#include "server/net/connection.h"

typedef struct Teammate Teammate;

/* `seat` leads to the trial, and is borrowed until teammate_dismiss(). If the bot cannot be started
 * or fails, that is said on stderr and the person plays on alone. */
Teammate *teammate_start(EventLoop *loop, const Teamwork *teamwork, Connection *seat);

/* Bytes that the trial sent to the seat. */
void teammate_hear(Teammate *teammate, Span bytes);

/* Whole commands of the person's. In lockstep an `ok;` goes on once the bot has sent one too. */
void teammate_merge(Teammate *teammate, Span commands);

/* Stops the bot. Once teammate_is_gone(), which takes the loop a moment, free it. */
void teammate_dismiss(Teammate *teammate);
bool teammate_is_gone(const Teammate *teammate);
void teammate_free(Teammate *teammate);
