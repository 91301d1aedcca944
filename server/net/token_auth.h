/* Holds each new connection until it shows a token. One that does not is closed without a word. */
#pragma once

#include "server/net/connection.h"

enum { TOKEN_WAITER_LIMIT = 256, TOKEN_LIMIT_S = 5, TOKEN_MESSAGE_LIMIT = 128 };

typedef struct TokenAuth TokenAuth;

/* Takes over the connection, which holds whatever came after the token. */
typedef void TokenCallback(void *context, Span token, Connection *connection);

TokenAuth *token_auth_create(EventLoop *loop, TokenCallback *callback, void *context);

/* Takes over the connection. At the limit the oldest waiter is closed, so that silent connections
 * cannot keep out a team, whose token comes at once. */
void token_auth_enter(TokenAuth *auth, Connection *connection);

void token_auth_free(TokenAuth *auth);
