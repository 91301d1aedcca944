#include "server/cli/own_bot.h"
#include "server/net/relay_port.h"
#include "server/net/relay_translator.h"
#include "server/process/relayed_bot.h"
#include "server/support/file.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>

#define TOKEN_VARIABLE "SYRTIS_TOKEN"

enum { NO_PORT = -1 };

typedef struct Settings {
  const char *bot, *token, *token_file;
  int64_t port;
  bool all;
  RelayedOptions relayed;
} Settings;

static const Option options[] = {
    {"bot", 'b', OPTION_STRING, offsetof(Settings, bot), "BOT",
     "a built-in bot, an entry, or a command that gets HOST PORT", 0, 0},
    {"port", 'p', OPTION_INTEGER, offsetof(Settings, port), "PORT",
     "without --bot: offer this port to your own bots (0 picks a free one)", 0, UINT16_MAX},
    {"token", 0, OPTION_STRING, offsetof(Settings, token), "TOKEN",
     "your team's token (default: $" TOKEN_VARIABLE ", which `ps` does not show)", 0, 0},
    {"token-file", 0, OPTION_STRING, offsetof(Settings, token_file), "FILE",
     "read the token from this file", 0, 0},
    {"all", 0, OPTION_FLAG, offsetof(Settings, all), NULL,
     "start the bot again for each trial that the host has left for you", 0, 0},
    {"stdio", 0, OPTION_STRING, offsetof(Settings, relayed.stdio), "DIALECT",
     "the command talks on stdin and stdout: plain or codingame", 0, 0},
    {"start-time", 0, OPTION_NUMBER, offsetof(Settings, relayed.start_s), "SECONDS",
     "give such a bot this long to start before calling (default: 0.5)", 0, 1e6},
    {0},
};

static bool read_target(const StringList *operands, RelayTarget *target, Error *error) {
  uint64_t port = 0;
  if (operands->count == 1 && strchr(operands->items[0], '/'))
    *target = (RelayTarget){operands->items[0], NULL};
  else if (operands->count != 2)
    return FAIL(error, "give the server's HOST and PORT, or the path of a Unix socket");
  else if (!seed_parse(operands->items[1], &port) || !port || port > UINT16_MAX)
    return FAIL(error, "the port must be a number from 1 to 65535, not %s",
                span_quote(span_of(operands->items[1])).text);
  else
    *target = (RelayTarget){operands->items[0], operands->items[1]};
  return true;
}

static bool check_choices(const Settings *settings, Error *error) {
  if (!settings->bot == (settings->port == NO_PORT))
    return FAIL(error, "give either --bot, or --port for a bot that you start yourself");
  if (!settings->bot && (settings->relayed.stdio || settings->all))
    return FAIL(error, "--%s needs --bot", settings->relayed.stdio ? "stdio" : "all");
  return !settings->token || !settings->token_file ||
         FAIL(error, "choose --token or --token-file, not both");
}

/* Leaves `token` empty if there is none. The bot is not to inherit it. */
static bool read_token(const Settings *settings, Text *token, Error *error) {
  const char *given = settings->token ? settings->token : getenv(TOKEN_VARIABLE);
  Text raw = {0};
  bool ok = !settings->token_file || file_read_text(settings->token_file, &raw, error);
  if (!settings->token_file && given)
    text_add(&raw, given);
  unsetenv(TOKEN_VARIABLE);
  text_add_span(token, span_trim(text_span(&raw)));
  text_free(&raw);
  for (size_t i = 0; ok && i < token->length; i++)
    if (!isgraph((unsigned char)token->data[i]) || token->data[i] == ';')
      ok = FAIL(error, "a token is one word of letters and digits");
  return ok && (token->length || !(settings->token || settings->token_file) ||
                FAIL(error, "the token is empty"));
}

static int play(EventLoop *loop, Settings *settings, Error *error) {
  OwnBot own;
  const Bot *bot = own_bot_prepare(&own, settings->bot, error);
  bool ok = bot != NULL;
  RelayedOutcome outcome = {0};
  for (bool again = ok; again;) {
    ok = relayed_bot_run(loop, bot, &settings->relayed, &outcome, error);
    if (outcome.remark[0])
      fprintf(stderr, "syrtis connect: %s\n", outcome.remark);
    again = ok && settings->all && !outcome.status && outcome.trials_left > 0;
    if (ok && outcome.trials_left > 0)
      fprintf(stderr, "syrtis connect: %" PRId64 " more to play%s\n", outcome.trials_left,
              settings->all ? "" : "; --all plays them in a row");
  }
  own_bot_free(&own);
  return ok ? outcome.status : EXIT_FAILED;
}

static int run(void *given, const StringList *operands, Error *error) {
  Settings *settings = given;
  RelayRoute *route = &settings->relayed.route;
  if (!read_target(operands, &route->target, error) || !check_choices(settings, error) ||
      (settings->relayed.stdio && !relay_dialect_named(settings->relayed.stdio, error)))
    return EXIT_USAGE;
  Text token = {0};
  int status = EXIT_FAILED;
  if (read_token(settings, &token, error)) {
    route->token = token.length ? token.data : NULL;
    EventLoop *loop = event_loop_create();
    if (settings->bot)
      status = play(loop, settings, error);
    else if (relay_port_run(loop, route, (int)settings->port, error))
      status = EXIT_DONE;
    event_loop_free(loop);
  }
  text_free(&token);
  /* The bot's own status must not be taken for wrong usage of this command. */
  if (status == EXIT_USAGE)
    exit(status);
  return status;
}

const Command connect_command = {
    .name = "connect",
    .operands = "--bot BOT (HOST PORT | SOCKET)",
    .summary = "Relay an unchanged bot to a hosted round, or a stdin/stdout bot to any server.",
    .details = "The bot gets a private port, and never sees the token. The exit status is the "
               "bot's.\nA SOCKET is the path of a Unix socket, with a \"/\" in it.",
    .examples = "syrtis connect --token-file token.txt --all --bot ./run arena.example 17676\n"
                "syrtis connect --stdio plain --bot 'python3 bot.py' localhost 17676\n"
                "syrtis connect --token-file token.txt --port 17677 arena.example 17676",
    .groups = {{options, 0}},
    .settings_size = sizeof(Settings),
    .defaults = &(const Settings){.port = NO_PORT, .relayed = {.start_s = 0.5}},
    .run = run,
};
