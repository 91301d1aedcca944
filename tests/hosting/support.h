/* A host in the test's scratch folder, and its teams. */
#pragma once

#include "tests/support/peer.h"
#include "tests/support/shell.h"
#include "tests/support/test.h"

typedef struct Hosted {
  Started process;
  int port, page_port;
} Hosted;

const char *store_path(void);

/* Mastermind with one peg of two colours, and one run. */
const char *solo_map(const char *name);

/* Registers the team, and gives its token. */
const char *add_team(const char *name);

Hosted start_host(const char *arguments);

/* Connects and shows the token. */
Peer knock(Hosted host, const char *token);

/* Knocks, expects this answer, and leaves. */
void expect_answer(Hosted host, const char *token, const char *answer);

Finished play_as(Hosted host, const char *token, const char *arguments);

/* The whole HTTP response. */
const char *fetch_page(Hosted host, const char *path);

/* Fetches until the page holds `part`, since the standings are cached for a moment. */
const char *await_page(Hosted host, const char *path, const char *part);

#define NONE_LEFT "! refused your team has no trial left to play ;"

void stop_host(Hosted host);

/* Runs a host command that must fail, and gives its message. */
const char *refusal(const char *arguments);

/* What `syrtis standings` prints with these options. */
const char *standings_with(const char *options);
