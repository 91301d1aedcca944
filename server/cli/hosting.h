/* Serves a round to teams: the work behind `syrtis host`. */
#pragma once

#include "server/cli/serving.h"
#include "server/results/teams.h"

enum { PAGE_PORT_UNSET = -1 };

typedef struct HostOptions {
  ServeOptions serve;
  const char *store, *title, *teams_file, *page_address;
  StringList teams, renewed;
  Terms terms;
  int64_t page_port;
  bool by_place;
} HostOptions;

/* Without maps it only gives teams their tokens. Gives the exit status. */
int hosting_run(HostOptions *options, const StringList *maps, Error *error);
