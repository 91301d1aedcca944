/* Who watches a command's trials: recordings on disk, and the browser. */
#pragma once

#include "server/contest/scheduler.h"
#include "server/net/lobby.h"
#include "server/web/viewer/viewer.h"

/* All zeros are the defaults. */
typedef struct OutputOptions {
  bool view;
  const char *view_at; /* [ADDRESS:]PORT */
  const char *record;
} OutputOptions;

static inline bool output_options_view(const OutputOptions *options) {
  return options->view || options->view_at;
}

typedef struct TrialOutputs TrialOutputs;

/* `single_trial` says that only one will be played. NULL on failure. */
TrialOutputs *trial_outputs_open(EventLoop *loop, const OutputOptions *options, bool single_trial,
                                 Error *error);

/* The same with a viewer that is open already, which it takes over even on failure. */
TrialOutputs *trial_outputs_open_with(EventLoop *loop, Viewer *viewer, const char *record,
                                      bool single_trial, Error *error);

/* Lets a person in the browser take a seat; NULL takes the offer back. */
void trial_outputs_offer_seats(TrialOutputs *outputs, Lobby *lobby);

/* Before the trial starts. */
void trial_outputs_watch(TrialOutputs *outputs, Trial *trial);

/* The same for all of a scheduler's trials. */
JobOutputs trial_outputs_for_jobs(TrialOutputs *outputs);

/* Once every trial is freed. It may first run the loop, for a page that is still being watched.
 * False if a recording could not be written. */
bool trial_outputs_close(TrialOutputs *outputs, Error *error);
