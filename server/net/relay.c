#include "server/net/relay.h"

#include "common/base/alloc.h"
#include "server/net/relay_translator.h"

enum { GREETING_SIZE_LIMIT = 1024, GREETING_LIMIT_S = 30 };

struct Relay {
  EventLoop *loop;
  const RelayRoute *route;
  Connection *server;
  RelayBot bot; /* `to` is NULL once a stdin is closed */
  Translator translator;
  bool admitted, heard;
  Text greeting;
  Alarm greeting_deadline, review;
  bool bot_gone, failed;
  Error failure;
  const RelayHooks *hooks;
  void *context;
};

static void close_bot(RelayBot bot, void (*close_socket)(Connection *)) {
  if (bot.from == bot.to) {
    close_socket(bot.from);
    return;
  }
  connection_close(bot.from);
  if (bot.to)
    connection_close(bot.to);
}

static void release(Relay *relay, void (*close_socket)(Connection *)) {
  alarm_cancel(relay->loop, &relay->greeting_deadline);
  alarm_cancel(relay->loop, &relay->review);
  close_socket(relay->server);
  close_bot(relay->bot, close_socket);
  translator_free(&relay->translator);
  text_free(&relay->greeting);
  free(relay);
}

void relay_abort(Relay *relay) {
  release(relay, connection_close);
}

static void end(Relay *relay) {
  Relay ended = *relay;
  release(relay, ended.failed ? connection_close : connection_finish);
  ended.hooks->on_end(ended.context, ended.failed ? &ended.failure : NULL);
}

/* Another arena's bots do not expect their input to end, and would complain or spin. */
static void pass_on_server_end(Relay *relay) {
  if (!relay->route->dialect) {
    connection_shut_down(relay->bot.to);
  } else if (relay->route->dialect == &relay_plain_dialect && relay->bot.to &&
             !connection_backlog(relay->bot.to)) {
    connection_close(relay->bot.to);
    relay->bot.to = NULL;
  }
}

/* Every event ends here. It may free the relay. */
static void review(void *context) {
  Relay *relay = context;
  bool server_done = connection_has_ended(relay->server);
  bool bot_done = connection_has_ended(relay->bot.from);
  bool delivered = server_done && (!relay->bot.to || !connection_backlog(relay->bot.to));
  if (relay->failed || (bot_done && relay->admitted && (delivered || relay->bot_gone))) {
    end(relay);
    return;
  }
  if (server_done)
    pass_on_server_end(relay);
  if (bot_done && relay->admitted)
    connection_shut_down(relay->server);
  connection_pause(relay->bot.from, connection_backlog(relay->server) > 0);
  /* A bot on stdin is ended when its trial is, and a paused server's end would not be seen. */
  if (!relay->route->dialect)
    connection_pause(relay->server, connection_backlog(relay->bot.to) > 0);
}

static void time_turns(const Relay *relay) {
  if (relay->route->clock)
    turn_clock_update(relay->route->clock, relay->translator.turns, relay->translator.replies,
                      event_loop_now_ns(relay->loop));
}

static void send_text(Connection *connection, Text *text) {
  if (text->length)
    connection_write(connection, text_span(text));
  text_truncate(text, 0);
}

static bool pass_to_bot(Relay *relay, Span bytes) {
  if (!relay->route->dialect) {
    connection_write(relay->bot.to, bytes);
    return true;
  }
  if (connection_backlog(relay->bot.to) > RELAY_MESSAGE_LIMIT)
    return FAIL(&relay->failure, "the bot is not reading its stdin");
  bool ok = translator_from_server(&relay->translator, bytes, &relay->failure);
  time_turns(relay);
  send_text(relay->bot.to, &relay->translator.lines);
  send_text(relay->server, &relay->translator.commands);
  return ok;
}

static bool pass_to_server(Relay *relay, Span bytes) {
  if (!relay->route->dialect) {
    connection_write(relay->server, bytes);
    return true;
  }
  /* Whatever it prints after its trial is no command. */
  if (connection_has_ended(relay->server))
    return true;
  bool ok = translator_from_bot(&relay->translator, bytes, &relay->failure);
  time_turns(relay);
  send_text(relay->server, &relay->translator.commands);
  return ok;
}

static bool read_greeting(Relay *relay, Span message) {
  Span kind = span_word(&message);
  int64_t trials_left = 0;
  if (span_is(kind, "!") && span_is(span_word(&message), "refused")) {
    Text reason = {0};
    text_add_printable(&reason, span_trim(message));
    error_set(&relay->failure, "the host refused: %s", text_string(&reason));
    text_free(&reason);
    return false;
  }
  if (!span_is(kind, "welcome") || !span_integer(&message, &trials_left))
    return FAIL(&relay->failure, "this server takes no token; only `syrtis host` does");
  relay->admitted = true;
  alarm_cancel(relay->loop, &relay->greeting_deadline);
  if (relay->hooks->on_welcome)
    relay->hooks->on_welcome(relay->context, trials_left);
  return true;
}

static bool take_greeting(Relay *relay, Span bytes) {
  text_add_span(&relay->greeting, bytes);
  Span rest = text_span(&relay->greeting);
  Span message = span_of("");
  if (!span_cut(&rest, ';', &message) && rest.length <= GREETING_SIZE_LIMIT)
    return true;
  return read_greeting(relay, message) && pass_to_bot(relay, rest);
}

static void on_server_bytes(void *context, Span bytes) {
  Relay *relay = context;
  relay->heard = true;
  relay->failed |= !(relay->admitted ? pass_to_bot(relay, bytes) : take_greeting(relay, bytes));
  review(relay);
}

static void on_server_end(void *context) {
  Relay *relay = context;
  if (relay->route->clock && !relay->failed && !connection_has_ended(relay->bot.from))
    turn_clock_stop(relay->route->clock, event_loop_now_ns(relay->loop));
  if (!relay->admitted)
    relay->failed = !FAIL(&relay->failure, "the host hung up without accepting the token");
  else if (!relay->heard && relay->route->target.port)
    relay->failed =
        !FAIL(&relay->failure, "the server hung up without a word; a hosted round needs a token");
  else if (relay->hooks->on_trial_over)
    relay->hooks->on_trial_over(relay->context);
  review(relay);
}

static void on_greeting_deadline(void *context) {
  Relay *relay = context;
  relay->failed =
      !FAIL(&relay->failure, "the host did not answer the token within %d s", GREETING_LIMIT_S);
  review(relay);
}

static void on_bot_bytes(void *context, Span bytes) {
  Relay *relay = context;
  if (relay->hooks->on_bot_bytes)
    relay->hooks->on_bot_bytes(relay->context);
  relay->failed |= !pass_to_server(relay, bytes);
  review(relay);
}

static void on_bot_end(void *context) {
  Relay *relay = context;
  relay->failed |= relay->route->dialect && !pass_to_server(relay, span_of("\n"));
  review(relay);
}

static void show_token(Relay *relay) {
  Text message = {0};
  text_format(&message, "token %s;", relay->route->token);
  connection_write(relay->server, text_span(&message));
  text_free(&message);
  alarm_set_after(relay->loop, &relay->greeting_deadline, GREETING_LIMIT_S);
}

Relay *relay_join(EventLoop *loop, const RelayRoute *route, Connection *server, RelayBot bot,
                  const RelayHooks *hooks, void *context) {
  static const ConnectionHandlers server_handlers = {on_server_bytes, on_server_end, review};
  static const ConnectionHandlers bot_handlers = {on_bot_bytes, on_bot_end, review};

  Relay *relay = NEW(Relay, 1);
  *relay = (Relay){.loop = loop,
                   .route = route,
                   .server = server,
                   .bot = bot,
                   .admitted = !route->token,
                   .greeting_deadline = {.ring = on_greeting_deadline, .context = relay},
                   .review = {.ring = review, .context = relay},
                   .hooks = hooks,
                   .context = context};
  if (route->dialect)
    relay->translator = translator_create(route->dialect);
  if (route->token)
    show_token(relay);
  connection_attend(server, &server_handlers, relay);
  connection_attend(bot.from, &bot_handlers, relay);
  connection_attend(bot.to, &bot_handlers, relay);
  Text *early = connection_held(bot.from);
  relay->failed = !pass_to_server(relay, text_span(early));
  text_free(early);
  alarm_set(loop, &relay->review, 0);
  return relay;
}

Relay *relay_start(EventLoop *loop, const RelayRoute *route, RelayBot bot, const RelayHooks *hooks,
                   void *context, Error *error) {
  Connection *server = relay_dial(loop, route->target, error);
  if (!server)
    close_bot(bot, connection_close);
  return server ? relay_join(loop, route, server, bot, hooks, context) : NULL;
}

void relay_note_bot_gone(Relay *relay) {
  relay->bot_gone = true;
  alarm_set(relay->loop, &relay->review, 0);
}
