/* Carries one trial between a bot and a server, showing a token first if there is one.
 *
 * To a host, the relay says `token SECRET;`. The answer is `welcome TRIALS_LEFT ;` and then the
 * trial, or `! refused REASON ;`, or nothing at all for a wrong token. The bot sees none of it. */
#pragma once

#include "server/games/game.h"
#include "server/net/relay_dial.h"
#include "server/net/turn_clock.h"

typedef struct Relay Relay;

typedef struct RelayRoute {
  RelayTarget target;
  const char *token;      /* or NULL */
  const Dialect *dialect; /* for a bot on stdin and stdout, otherwise NULL */
  TurnClock *clock;       /* for the dialect's limits, or NULL */
} RelayRoute;

/* The bot's ends: one socket twice, or with a dialect its stdout and its stdin. */
typedef struct RelayBot {
  Connection *from, *to;
} RelayBot;

/* All are optional but on_end, and none runs before relay_start() returns. */
typedef struct RelayHooks {
  /* `trials_left` does not count this one. */
  void (*on_welcome)(void *context, int64_t trials_left);
  /* The bot has sent something. */
  void (*on_bot_bytes)(void *context);
  /* The server has sent all that it will. */
  void (*on_trial_over)(void *context);
  /* The relay is already freed. `failure` is NULL if it ended in the ordinary way. */
  void (*on_end)(void *context, const Error *failure);
} RelayHooks;

/* Takes over all the connections. `route`, whose target is not used, and `hooks` outlive the relay.
 */
Relay *relay_join(EventLoop *loop, const RelayRoute *route, Connection *server, RelayBot bot,
                  const RelayHooks *hooks, void *context);

/* The same, but it connects to the target first. NULL on failure, which closes the bot's ends. */
Relay *relay_start(EventLoop *loop, const RelayRoute *route, RelayBot bot, const RelayHooks *hooks,
                   void *context, Error *error);

/* Nobody is left to listen to the server, so the relay ends with the bot's last byte. */
void relay_note_bot_gone(Relay *relay);

/* Closes everything and frees the relay, without a hook. */
void relay_abort(Relay *relay);
