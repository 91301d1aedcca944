#include "server/net/token_auth.h"

#include "common/base/alloc.h"

#include <sys/queue.h>

typedef struct Waiter {
  TAILQ_ENTRY(Waiter) link;
  TokenAuth *auth;
  Connection *connection;
  Alarm deadline;
} Waiter;

struct TokenAuth {
  EventLoop *loop;
  TokenCallback *callback;
  void *context;
  TAILQ_HEAD(, Waiter) waiters; /* the oldest first */
  size_t count;
};

TokenAuth *token_auth_create(EventLoop *loop, TokenCallback *callback, void *context) {
  TokenAuth *auth = NEW(TokenAuth, 1);
  *auth = (TokenAuth){.loop = loop, .callback = callback, .context = context};
  TAILQ_INIT(&auth->waiters);
  return auth;
}

static Connection *release(Waiter *waiter) {
  TokenAuth *auth = waiter->auth;
  Connection *connection = waiter->connection;
  alarm_cancel(auth->loop, &waiter->deadline);
  TAILQ_REMOVE(&auth->waiters, waiter, link);
  auth->count--;
  free(waiter);
  return connection;
}

static void turn_away(void *waiter) {
  connection_close(release(waiter));
}

static void on_bytes(void *context, Span bytes) {
  Waiter *waiter = context;
  Text *held = connection_held(waiter->connection);
  text_add_span(held, bytes);
  Span rest = text_span(held);
  Span message = rest;
  bool whole = span_cut(&rest, ';', &message);
  if (message.length > TOKEN_MESSAGE_LIMIT || (whole && !span_is(span_word(&message), "token"))) {
    turn_away(waiter);
  } else if (whole) {
    Text token = {0};
    text_add_span(&token, span_trim(message));
    text_consume(held, held->length - rest.length);
    TokenAuth *auth = waiter->auth;
    Connection *connection = release(waiter);
    connection_attend(connection, NULL, NULL);
    auth->callback(auth->context, text_span(&token), connection);
    text_free(&token);
  }
}

void token_auth_enter(TokenAuth *auth, Connection *connection) {
  static const ConnectionHandlers handlers = {.on_bytes = on_bytes, .on_end = turn_away};
  if (auth->count == TOKEN_WAITER_LIMIT)
    turn_away(TAILQ_FIRST(&auth->waiters));
  Waiter *waiter = NEW(Waiter, 1);
  *waiter = (Waiter){
      .auth = auth, .connection = connection, .deadline = {.ring = turn_away, .context = waiter}};
  TAILQ_INSERT_TAIL(&auth->waiters, waiter, link);
  auth->count++;
  alarm_set_after(auth->loop, &waiter->deadline, TOKEN_LIMIT_S);
  connection_attend(connection, &handlers, waiter);
}

void token_auth_free(TokenAuth *auth) {
  for (Waiter *each = TAILQ_FIRST(&auth->waiters), *next; each; each = next) {
    next = TAILQ_NEXT(each, link);
    turn_away(each);
  }
  free(auth);
}
