#include "server/web/trial_outputs.h"

#include "common/base/alloc.h"
#include "server/referee/recording/destination.h"
#include "server/referee/recording/recorder.h"

struct TrialOutputs {
  EventLoop *loop;
  Viewer *viewer;          /* or NULL */
  Destination destination; /* without a path if nothing is recorded */
  size_t failures;
};

static Viewer *open_viewer_at(EventLoop *loop, const char *place, Error *error) {
  if (!place)
    return viewer_open(loop, NULL, VIEWER_PORT_UNSET, error);
  const char *colon = strrchr(place, ':');
  Span digits = span_of(colon ? colon + 1 : place);
  int64_t port = 0;
  if (!span_integer(&digits, &port) || port < 0 || port > UINT16_MAX) {
    error_set(error, "--view-at needs PORT or ADDRESS:PORT, not %s",
              span_quote(span_of(place)).text);
    return NULL;
  }
  int bracket = *place == '[';
  char *address =
      colon ? alloc_format("%.*s", (int)(colon - place) - 2 * bracket, place + bracket) : NULL;
  Viewer *viewer = viewer_open(loop, address, (int)port, error);
  free(address);
  return viewer;
}

TrialOutputs *trial_outputs_open(EventLoop *loop, const OutputOptions *options, bool single_trial,
                                 Error *error) {
  Viewer *viewer = NULL;
  if (output_options_view(options)) {
    viewer = open_viewer_at(loop, options->view_at, error);
    if (!viewer)
      return NULL;
  }
  TrialOutputs *outputs =
      trial_outputs_open_with(loop, viewer, options->record, single_trial, error);
  if (outputs && viewer)
    fprintf(stderr, "watch at %s\n", viewer_url(viewer));
  return outputs;
}

TrialOutputs *trial_outputs_open_with(EventLoop *loop, Viewer *viewer, const char *record,
                                      bool single_trial, Error *error) {
  Destination destination = {0};
  if (record && !destination_open(&destination, record, !single_trial, error)) {
    if (viewer)
      viewer_close(viewer);
    return NULL;
  }
  TrialOutputs *outputs = NEW(TrialOutputs, 1);
  *outputs = (TrialOutputs){.loop = loop, .viewer = viewer, .destination = destination};
  return outputs;
}

static bool seat_in_lobby(void *lobby, Connection *connection, const char *label, int shown_id,
                          Error *error) {
  (void)shown_id, (void)error;
  lobby_admit(lobby, connection, label);
  return true;
}

static const Game *next_game_in_lobby(void *lobby) {
  return lobby_next_game(lobby);
}

void trial_outputs_offer_seats(TrialOutputs *outputs, Lobby *lobby) {
  static const SeatOffer offer = {seat_in_lobby, next_game_in_lobby};
  if (outputs->viewer)
    viewer_offer_seats(outputs->viewer, lobby ? &offer : NULL, lobby);
}

static void on_recording_failure(void *context, const Error *error) {
  ((TrialOutputs *)context)->failures++;
  fprintf(stderr, "syrtis: %s\n", error->message);
}

void trial_outputs_watch(TrialOutputs *outputs, Trial *trial) {
  if (outputs->viewer)
    viewer_watch(outputs->viewer, trial);
  if (outputs->destination.path)
    free(recorder_start_at(event_loop_uv(outputs->loop), trial, &outputs->destination,
                           on_recording_failure, outputs));
}

JobOutputs trial_outputs_for_jobs(TrialOutputs *outputs) {
  return (JobOutputs){.destination = outputs->destination,
                      .on_recording_failure = on_recording_failure,
                      .context = outputs,
                      .viewer = outputs->viewer
                                    ? trial_catalog_sink(viewer_catalog(outputs->viewer))
                                    : (TranscriptSink){0}};
}

bool trial_outputs_close(TrialOutputs *outputs, Error *error) {
  if (outputs->viewer && trial_catalog_has_shown_any(viewer_catalog(outputs->viewer)))
    viewer_linger(outputs->viewer);
  if (outputs->viewer)
    viewer_close(outputs->viewer);
  size_t failures = outputs->failures;
  free(outputs);
  return !failures || FAIL(error, "%zu recording%s not written whole; the scores are not affected",
                           failures, failures > 1 ? "s were" : " was");
}
