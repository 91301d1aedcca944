/* Seats connections as they arrive, and runs the trials that they fill. */
#pragma once

#include "server/net/session.h"

typedef struct Lobby Lobby;

typedef struct LobbyHooks {
  /* Fills in the trial with this number, counted from 0, but for its labels. False if there are
   * to be no more. */
  bool (*plan)(void *context, uint64_t number, TrialSetup *setup);
  /* Optional: the time to add observers. */
  void (*on_start)(void *context, Trial *trial);
  /* The trial is freed afterwards. */
  void (*on_end)(void *context, Trial *trial);
  /* Optional: the last trial has started. */
  void (*on_full)(void *context);
} LobbyHooks;

/* `hooks` is a constant. There must be a trial 0. */
Lobby *lobby_create(EventLoop *loop, Pace pace, const LobbyHooks *hooks, void *context);

/* Takes over the connection. `label` is copied; NULL numbers the client. */
void lobby_admit(Lobby *lobby, Connection *connection, const char *label);

/* The game of the next seat; NULL once the last trial has started. */
const Game *lobby_next_game(const Lobby *lobby);

/* Trials under way. */
size_t lobby_playing(const Lobby *lobby);

/* Drops the waiting connections and the trials under way. Takes NULL too. Not from a hook. */
void lobby_free(Lobby *lobby);
