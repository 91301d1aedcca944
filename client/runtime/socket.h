/* The bot's blocking TCP connection. */
#pragma once

#include "client/runtime/player.h"

typedef struct Patience {
  double connect_s; /* for a server that is still starting */
  double silence_s; /* for one that stalls once the trial has begun; 0 waits for ever */
} Patience;

/* Gives the descriptor, or -1. */
int socket_connect(const char *host, const char *port, Patience patience, Error *error);

/* Plays until the server closes the connection after a run's end. */
bool socket_play(int fd, double silence_s, Player *player, Error *error);
