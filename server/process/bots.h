/* The bots that --bot names. */
#pragma once

#include "common/base/options.h"

typedef struct Bot {
  char *label;
  char *command; /* or the built-in strategy's name */
  bool built_in;
  bool submitted; /* `command` is the path of what someone handed in, and is never run as it is */
  /* Set once it is ready as an entry; otherwise zero. */
  StringList sandbox; /* borrowed: the command line that confines it */
  bool is_script;     /* syrtis-bot plays it, and holds it to a budget in place of a clock */
  char *refusal;      /* why it cannot be started at all */
} Bot;

typedef struct BotList {
  Bot *bots;
  size_t count, capacity;
  Text roster; /* of the built-in strategies */
} BotList;

/* Each of `specs` is [LABEL=]STRATEGY or [LABEL=]COMMAND. Call bot_list_free() either way. */
bool bot_list_parse(BotList *list, const StringList *specs, Error *error);
/* One more, to a list that was parsed. A label that is taken gets a suffix. */
void bot_list_add(BotList *list, Span label, Span command);
/* Fails for a word that names no program or file, and looks like a strategy's name misspelt.
 * bot_list_parse() has done this for its own. */
bool bot_list_check_spelling(const BotList *list, Error *error);
void bot_list_free(BotList *list);

/* Keeps the first reason given. */
__attribute__((format(printf, 2, 3))) void bot_refuse(Bot *bot, const char *format, ...);

/* The shell command that starts the bot, once HOST and PORT are appended. */
void bot_add_command(const Bot *bot, Text *out);
