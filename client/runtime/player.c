#include "client/runtime/player.h"

#include "client/runtime/roster.h"

/* Room for a word list of the largest size that a map may name. */
enum { SERVER_MESSAGE_LIMIT = 48 << 20 };

/* A rover trial in real time starts with `I`, as in 2008. */
#define UNANNOUNCED_GAME "rover"

static bool begin(Player *player, Span message, Error *error) {
  Span rest = message;
  Span kind = span_word(&rest);
  Span game = span_of(UNANNOUNCED_GAME);
  if (span_is(kind, "G")) {
    game = span_word(&rest);
    player->link.lockstep = span_is(span_word(&rest), "lockstep");
  } else if (!span_is(kind, "I")) {
    return FAIL(error, "this is no Syrtis or 2008 server: it began with %s",
                span_quote(message).text);
  }
  if (!(player->game = roster_game(game, error)))
    return false;
  if (!player->strategy &&
      !(player->strategy = roster_strategy(player->game, player->strategy_name, error)))
    return false;
  player->link.turn_based = player->game->turn_based;
  if (!player->bot)
    player->bot = player->strategy->create();
  return true;
}

static bool holds_telemetry(Span later) {
  for (Span message; wire_next(&later, &message);)
    if (span_is(span_word(&message), "T"))
      return true;
  return false;
}

/* `later` is what has arrived behind the message. */
static bool handle(Player *player, Span message, Span later, Error *error) {
  Span rest = message;
  Span word = span_word(&rest);
  char kind = word.length == 1 ? word.data[0] : '?';
  if (kind == '!') {
    Text reason = {0};
    span_word(&rest);
    text_add_printable(&reason, span_trim(rest));
    error_set(error, "the server ended the trial: %s", text_string(&reason));
    text_free(&reason);
    return false;
  }
  if (!player->game) {
    if (!begin(player, message, error))
      return false;
    if (kind == 'G')
      return true;
  }

  if ((kind == 'T' || kind == 'E') && !span_integer(&rest, &(int64_t){0}))
    return FAIL(error, "the server sent a message without a time: %s", span_quote(message).text);
  Link *link = &player->link;
  link->prompt = wire_is_prompt(player->game->is_prompt, kind, player->last_kind);
  link->behind = kind == 'T' && !(link->lockstep && link->prompt) && holds_telemetry(later);
  player->last_kind = kind;
  if (!player->strategy->receive(player->bot, message, link, error))
    return false;
  if (link->prompt && link->lockstep && !player->game->turn_based)
    text_add(&link->out, "ok;");
  return true;
}

bool player_receive(Player *player, Span bytes, Error *error) {
  text_add_span(&player->unfinished, bytes);
  if (!bytes.length || !memchr(bytes.data, ';', bytes.length))
    return player->unfinished.length <= SERVER_MESSAGE_LIMIT ||
           FAIL(error, "the server sent a message longer than the limit of %d MB",
                SERVER_MESSAGE_LIMIT >> 20);
  Span rest = text_span(&player->unfinished);
  for (Span message; wire_next(&rest, &message);)
    if (!handle(player, message, rest, error))
      return false;
  text_consume(&player->unfinished, player->unfinished.length - rest.length);
  return true;
}

bool player_between_runs(const Player *player) {
  return player->last_kind == 'E' && !span_trim(text_span(&player->unfinished)).length;
}

void player_free(Player *player) {
  if (player->bot)
    player->strategy->destroy(player->bot);
  text_free(&player->link.out);
  text_free(&player->unfinished);
}
