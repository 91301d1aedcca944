#include "tests/fuzz/recording_targets.h"

#include "common/base/alloc.h"
#include "server/games/games.h"
#include "server/referee/recording/last_second.h"
#include "server/referee/recording/line.h"
#include "server/referee/recording/telemetry_replay.h"
#include "server/referee/recording/transcript.h"
#include "server/referee/recording/verify.h"
#include "server/support/gzip.h"
#include "server/support/json_writer.h"
#include "server/web/viewer/listing.h"
#include "tests/support/play.h"
#include "tests/support/small_maps.h"

bool run_recording(Span input, Error *error) {
  Recording recording;
  bool accepted = recording_parse(&recording, input, error);
  /* Else the checksum would keep every change from reaching what lies behind it. */
  recording.state = RECORDING_WHOLE;
  accepted = accepted && recording_verify(&recording, error);
  recording_free(&recording);
  return accepted;
}

static void check_listing(Span lines) {
  Listing listing = {0};
  Text json = {0};
  listing_add_lines(&listing, lines);
  json_begin_object(&json, NULL);
  listing_write(&listing, "a.jsonl.gz", &json);
  json_end_object(&json);
  cJSON *parsed = line_parse(text_span(&json), &(Error){0});
  if (!parsed)
    abort();
  cJSON_Delete(parsed);
  text_free(&json);
  listing_free(&listing);
}

/* The recording's own lines stand in for what the bot answers. */
static bool send_telemetry(const Recording *recording, int seat, Text *out, Error *error) {
  TelemetryReplay *telemetry = telemetry_replay_create(recording, seat, recording->lockstep, error);
  if (!telemetry)
    return false;
  Span rest = text_span(&recording->lines);
  for (Span piece; telemetry_replay_has_more(telemetry) && span_cut(&rest, '"', &piece);) {
    telemetry_replay_advance(telemetry, telemetry_replay_next_ms(telemetry), out);
    if (memchr(piece.data, ';', piece.length) && *piece.data >= 'a')
      telemetry_replay_receive(telemetry, piece);
  }
  telemetry_replay_conclude(telemetry);
  telemetry_replay_free(telemetry);
  return true;
}

bool run_replay(Span input, Error *error) {
  Recording recording;
  Text out = {0};
  bool accepted = recording_parse(&recording, input, error);
  if (accepted)
    check_listing(text_span(&recording.lines));
  for (int seat = 0; accepted && seat < recording.seats; seat++)
    accepted = last_seconds_add(&out, &recording, seat, error) &&
               send_telemetry(&recording, seat, &out, error);
  text_free(&out);
  recording_free(&recording);
  return accepted;
}

static void transcribe(void *transcript, const Trial *trial, const TrialEvent *event) {
  transcript_add(transcript, trial, event);
}

void sample_recordings(SampleSink *sink, void *context) {
  const Map *rally =
      play_map_json("{'game': 'rally', 'timeLimit': 200, 'beacons': [{'x': -38, 'y': -28}, "
                    "{'x': 38, 'y': -28}, {'x': 38, 'y': 28}, {'x': -38, 'y': 28}]}");
  const Map *const maps[] = {rally, play_map(dash_map()), play_map("tictactoe/standard"),
                             play_map("ladders/pets"), play_map("lander/first-landing")};
  for (size_t i = 0; i < COUNT_OF(maps); i++) {
    TrialSetup setup = {.map = maps[i],
                        .rules = game_rules(maps[i]->game, NULL, &(Error){""}),
                        .seed = 1,
                        .lockstep = true,
                        .labels = {"champion", maps[i] == rally ? "novice" : "random"}};
    Transcript transcript;
    transcript_open(&transcript, &setup);
    play_free(play_bout(&(Bout){.setup = setup, .observer = transcribe, .context = &transcript}));
    sink(context, text_span(&transcript.lines));
    Text packed = {0};
    gzip_deflate(text_span(&transcript.lines), &packed);
    sink(context, text_span(&packed));
    text_free(&packed);
    transcript_free(&transcript);
  }
}
