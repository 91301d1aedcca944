/* Serves maps on a port: the work behind `syrtis serve` and the 2008 form. */
#pragma once

#include "server/cli/shared_options.h"
#include "server/web/trial_outputs.h"

enum { DEFAULT_PORT = 17676 };

typedef struct ServeOptions {
  PlayOptions play;
  OutputOptions outputs;
  int64_t port;
  const char *address;
  bool once;
  bool json;
} ServeOptions;

/* The options that say where to listen, within ServeOptions. */
extern const Option listen_options[];

/* `reporter` observes each trial and prints its results; its context is `options`. Gives the
 * exit status. */
int serving_run(ServeOptions *options, const StringList *operands, TrialObserver *reporter,
                Error *error);
