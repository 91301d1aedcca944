/* A season that is served from the scratch folder, and its teams' requests. */
#pragma once

#include "server/support/json.h"
#include "tests/viewer/support.h"

typedef struct Served {
  Started process;
  int port;
} Served;

/* Runs a command in the scratch folder, where the store is season.db. */
__attribute__((format(printf, 1, 2))) Finished run_beside(const char *format, ...);

/* Registers a team, and gives its token. */
const char *add_team(const char *name);

/* Without a gap between uploads, unless the options give one. */
Served serve_season(const char *options);
/* Gives up unless it ends cleanly. */
void stop_season(Served season);

/* `line` is "GET /path". `token` may be NULL. */
Answer ask(Served season, const char *token, const char *line, const char *body);
/* The answer to a GET that must succeed. */
const cJSON *ask_json(Served season, const char *token, const char *path);
/* Asks until the answer holds `wanted`, and gives it. */
const char *await_answer(Served season, const char *token, const char *path, const char *wanted);

/* Give the submission's id. */
int upload(Served season, const char *token, const char *name, const char *contents);
int upload_file(Served season, const char *token, const char *path);

/* Waits until it is no longer queued or being checked, and gives it. */
const cJSON *await_verdict(Served season, const char *token, int id);
/* Waits until the bot has played that many rated trials, and gives its row. */
const cJSON *await_trials(Served season, const char *bot, int trials);

double number_at(const cJSON *object, const char *key);
const char *string_at(const cJSON *object, const char *key);

/* A Python program that plays tic-tac-toe, and runs the statement `each_turn` before a move. */
const char *tictactoe_bot(const char *each_turn);
