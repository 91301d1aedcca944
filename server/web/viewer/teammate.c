#include "server/web/viewer/teammate.h"

#include "common/base/alloc.h"
#include "server/process/bot_launch.h"
#include "server/web/viewer/bot_complaint.h"

#include <stdio.h>

struct Teammate {
  const Teamwork *teamwork;
  void *state;
  Connection *seat;       /* NULL once dismissed */
  RunningBot *bot;        /* NULL once it has exited */
  Connection *connection; /* to the bot, while there is one */
  bool starting;
  Text unheard; /* by a bot that is starting */
  Text unread;  /* of the bot's */
  uint64_t person_oks, bot_oks, sent_oks;
};

static void send_oks(Teammate *teammate) {
  while (teammate->seat && teammate->sent_oks < teammate->person_oks &&
         (teammate->sent_oks < teammate->bot_oks || !teammate->bot)) {
    teammate->sent_oks++;
    connection_write(teammate->seat, span_of("ok;"));
  }
}

static void take_message(Teammate *teammate, bool from_person, Span message, Text *merged) {
  BotMessageKind kind = wire_classify(message);
  if (kind == BOT_OK) {
    ++*(from_person ? &teammate->person_oks : &teammate->bot_oks);
  } else if (kind != BOT_COMMAND ||
             !teammate->teamwork->merge(teammate->state, from_person, span_trim(message), merged)) {
    text_add_span(merged, message);
    text_add_char(merged, ';');
  }
}

/* Gives the length of the whole messages at the start of `bytes`. */
static size_t take_messages(Teammate *teammate, bool from_person, Span bytes) {
  Text merged = {0};
  Span rest = bytes;
  for (Span message; wire_next(&rest, &message);)
    take_message(teammate, from_person, message, &merged);
  if (merged.length)
    connection_write(teammate->seat, text_span(&merged));
  text_free(&merged);
  send_oks(teammate);
  return bytes.length - rest.length;
}

void teammate_merge(Teammate *teammate, Span commands) {
  take_messages(teammate, true, commands);
}

static void on_bytes(void *context, Span bytes) {
  Teammate *teammate = context;
  text_add_span(&teammate->unread, bytes);
  text_consume(&teammate->unread, take_messages(teammate, false, text_span(&teammate->unread)));
}

static void hang_up(void *context) {
  Teammate *teammate = context;
  if (teammate->connection)
    connection_close(teammate->connection);
  teammate->connection = NULL;
  teammate->starting = false;
}

void teammate_hear(Teammate *teammate, Span bytes) {
  if (teammate->connection)
    connection_write(teammate->connection, bytes);
  else if (teammate->starting)
    text_add_span(&teammate->unheard, bytes);
}

static void on_connection(void *context, Connection *connection) {
  static const ConnectionHandlers handlers = {on_bytes, hang_up, NULL};
  Teammate *teammate = context;
  teammate->connection = connection;
  connection_attend(connection, &handlers, teammate);
  teammate_hear(teammate, text_span(&teammate->unheard));
}

static void on_bot_exit(void *context, BotExit exit) {
  Teammate *teammate = context;
  if (teammate->seat)
    bot_exit_complain("the teammate", &exit);
  text_free(&exit.log);
  teammate->bot = NULL;
  hang_up(teammate);
  send_oks(teammate);
}

Teammate *teammate_start(EventLoop *loop, const Teamwork *teamwork, Connection *seat) {
  static const LaunchHooks hooks = {on_connection, on_bot_exit};
  Teammate *teammate = NEW(Teammate, 1);
  *teammate = (Teammate){
      .teamwork = teamwork, .state = alloc_zeroed(1, teamwork->state_size), .seat = seat};
  Bot bot = {.command = alloc_string(teamwork->teammate), .built_in = true};
  Error error;
  teammate->bot = bot_launch(loop, &bot, &(LaunchOptions){0}, &hooks, teammate, &error);
  free(bot.command);
  teammate->starting = teammate->bot != NULL;
  if (!teammate->bot)
    fprintf(stderr, "syrtis: there is no teammate: %s\n", error.message);
  return teammate;
}

void teammate_dismiss(Teammate *teammate) {
  teammate->seat = NULL;
  hang_up(teammate);
  if (teammate->bot)
    bot_stop(teammate->bot, 0);
}

bool teammate_is_gone(const Teammate *teammate) {
  return !teammate->bot;
}

void teammate_free(Teammate *teammate) {
  if (!teammate)
    return;
  text_free(&teammate->unheard);
  text_free(&teammate->unread);
  free(teammate->state);
  free(teammate);
}
