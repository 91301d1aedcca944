#include "server/net/token_auth.h"

#include "common/base/alloc.h"

#include <sys/queue.h>

typedef struct Stranger {
  TAILQ_ENTRY(Stranger) link;
  TokenAuth *auth;
  Connection *connection;
  Alarm deadline;
} Stranger;

struct TokenAuth {
  EventLoop *loop;
  TokenCallback *callback;
  void *context;
  TAILQ_HEAD(, Stranger) crowd; /* the longest waiter first */
  size_t count;
};

TokenAuth *token_auth_create(EventLoop *loop, TokenCallback *callback, void *context) {
  TokenAuth *auth = NEW(TokenAuth, 1);
  *auth = (TokenAuth){.loop = loop, .callback = callback, .context = context};
  TAILQ_INIT(&auth->crowd);
  return auth;
}

static Connection *release(Stranger *stranger) {
  TokenAuth *auth = stranger->auth;
  Connection *connection = stranger->connection;
  alarm_cancel(auth->loop, &stranger->deadline);
  TAILQ_REMOVE(&auth->crowd, stranger, link);
  auth->count--;
  free(stranger);
  return connection;
}

static void turn_away(void *stranger) {
  connection_close(release(stranger));
}

static void on_bytes(void *context, Span bytes) {
  Stranger *stranger = context;
  Text *held = connection_held(stranger->connection);
  text_add_span(held, bytes);
  Span rest = text_span(held);
  Span message = rest;
  bool whole = span_cut(&rest, ';', &message);
  if (message.length > TOKEN_MESSAGE_LIMIT || (whole && !span_is(span_word(&message), "token"))) {
    turn_away(stranger);
  } else if (whole) {
    Text token = {0};
    text_add_span(&token, span_trim(message));
    text_consume(held, held->length - rest.length);
    TokenAuth *auth = stranger->auth;
    Connection *connection = release(stranger);
    connection_attend(connection, NULL, NULL);
    auth->callback(auth->context, text_span(&token), connection);
    text_free(&token);
  }
}

void token_auth_enter(TokenAuth *auth, Connection *connection) {
  static const ConnectionHandlers handlers = {.on_bytes = on_bytes, .on_end = turn_away};
  if (auth->count == TOKEN_WAITER_LIMIT)
    turn_away(TAILQ_FIRST(&auth->crowd));
  Stranger *stranger = NEW(Stranger, 1);
  *stranger = (Stranger){
      .auth = auth, .connection = connection, .deadline = {.ring = turn_away, .context = stranger}};
  TAILQ_INSERT_TAIL(&auth->crowd, stranger, link);
  auth->count++;
  alarm_set_after(auth->loop, &stranger->deadline, TOKEN_LIMIT_S);
  connection_attend(connection, &handlers, stranger);
}

void token_auth_free(TokenAuth *auth) {
  for (Stranger *each = TAILQ_FIRST(&auth->crowd), *next; each; each = next) {
    next = TAILQ_NEXT(each, link);
    turn_away(each);
  }
  free(auth);
}
