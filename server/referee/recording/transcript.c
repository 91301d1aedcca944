#include "server/referee/recording/transcript.h"

#include "server/games/games.h"
#include "server/referee/recording/format.h"
#include "server/support/base64.h"
#include "server/support/json_writer.h"

#include <inttypes.h>
#include <zlib.h>

static unsigned long checksum_of(unsigned long checksum, Span bytes) {
  return crc32_z(checksum, (const Bytef *)bytes.data, bytes.length);
}

static void add_header(Text *out, const TrialSetup *setup) {
  const Map *map = setup->map;
  text_format(out, RECORDING_SIGNATURE "\"version\":%d", RECORDING_VERSION);
  json_write_string(out, "program", SYRTIS_VERSION);
  json_write_string(out, "game", map->game->name);
  json_write_string(out, "map", map->name);
  json_write_key(out, "map_crc32");
  text_format(out, "\"%08lx\"", checksum_of(0, text_span(&map->source)));
  json_write_string(out, "rules", setup->rules->name);
  json_write_integer(out, "rules_version", game_rules_version(map->game));
  json_write_seed(out, "seed", setup->seed);
  json_write_bool(out, "lockstep", setup->lockstep || game_is_turn_based(map->game));
  json_write_bool(out, "turn_based", game_is_turn_based(map->game));
  json_write_integer(out, "latency_ms", setup->latency_ms);
  json_write_integer(out, "runs", map->facts.runs);
  if (map->only_run)
    json_write_integer(out, "only_run", map->only_run);
  json_begin_array(out, "bots");
  for (int seat = 0; seat < map->facts.seats; seat++)
    json_write_string(out, NULL, setup->labels[seat] ? setup->labels[seat] : "");
  json_end_array(out);
  json_end_line(out);
}

static void add_map(Text *out, const Map *map) {
  json_begin_object(out, NULL);
  json_write_span(out, "source", text_span(&map->source));
  json_begin_object(out, "files");
  for (size_t i = 0; i < map->files.count; i++)
    json_write_span(out, map->files.attachments[i].path,
                    text_span(&map->files.attachments[i].contents));
  json_end_object(out);
  json_end_line(out);
}

static void add_stage(Text *out, const Game *game, const Stage *stage) {
  text_format(out, "{\"stage\":[%.12g,%.12g,%.12g,%.12g]", stage->low.x, stage->low.y,
              stage->high.x, stage->high.y);
  json_write_string(out, "background", stage->background);
  game_write_keys(out, game);
  json_begin_object(out, "events");
  for (const EventName *event = game->events; event && event->token; event++)
    json_write_string(out, event->token, event->name);
  json_end_object(out);
  json_end_line(out);
}

static void add_scene(Transcript *transcript, const char *opening) {
  text_add(&transcript->lines, opening);
  scene_encode(transcript->encoder, &transcript->scene, &transcript->lines);
  text_add(&transcript->lines, "}\n");
  scene_clear(&transcript->scene);
}

/* Counts the lines from `start` on, or takes them back if no reader would open the result. */
static void commit(Transcript *transcript, size_t start) {
  Span added = {text_string(&transcript->lines) + start, transcript->lines.length - start};
  if (transcript->written + added.length > RECORDING_SIZE_LIMIT) {
    text_truncate(&transcript->lines, start);
    transcript->overflowed = true;
    return;
  }
  transcript->written += added.length;
  transcript->checksum = checksum_of(transcript->checksum, added);
}

void transcript_open(Transcript *transcript, const TrialSetup *setup) {
  *transcript = (Transcript){.run = -1};
  const Map *map = setup->map;
  map->game->draw_backdrop(map->data, &transcript->scene);
  transcript->encoder = scene_encoder_create(transcript->scene.stage.resolution);
  add_header(&transcript->lines, setup);
  add_map(&transcript->lines, map);
  add_stage(&transcript->lines, map->game, &transcript->scene.stage);
  add_scene(transcript, "{\"backdrop\":");
  commit(transcript, 0);
}

void transcript_free(Transcript *transcript) {
  text_free(&transcript->lines);
  scene_free(&transcript->scene);
  scene_encoder_free(transcript->encoder);
}

static void begin_line(Transcript *transcript, Moment at) {
  if (at.run != transcript->run) {
    transcript->run = at.run;
    text_format(&transcript->lines, "{\"run\":%d}\n", at.run + 1);
    scene_encoder_restart(transcript->encoder);
  }
  text_add(&transcript->lines, "{\"t\":");
  text_add_integer(&transcript->lines, at.time_ms);
}

static void add_message(Transcript *transcript, const TrialEvent *event, const char *seat_key) {
  Text *out = &transcript->lines;
  begin_line(transcript, event->at);
  text_add(out, seat_key);
  text_add_integer(out, event->seat);
  if (event->prompt)
    text_add(out, ",\"prompt\":true");
  if (event->kind == TRIAL_FAULT)
    json_write_string(out, "outcome", event->outcome);
  if (span_utf8_length(event->text) < event->text.length) {
    text_add(out, ",\"base64\":\"");
    base64_encode(out, event->text);
    text_add_char(out, '"');
  }
  text_add(out, ",\"text\":");
  text_add_json_string(out, event->text);
  text_add(out, "}\n");
}

static void add_received(Transcript *transcript, const TrialEvent *event) {
  Span message = {event->text.data, event->text.length - 1};
  if (transcript->written < RECORDING_DRAWING_LIMIT || wire_classify(message) != BOT_DRAWING) {
    add_message(transcript, event, ",\"from\":");
  } else if (!transcript->omits_drawings) {
    transcript->omits_drawings = true;
    text_add(&transcript->lines, "{\"omitted\":\"drawings\"}\n");
  }
}

static void add_results(Transcript *transcript, const Trial *trial, Moment at) {
  begin_line(transcript, at);
  json_begin_array(&transcript->lines, "results");
  for (int seat = 0; seat < trial_setup(trial)->map->facts.seats; seat++)
    result_add_run_json(&transcript->lines, &trial_result(trial, seat)->runs[at.run]);
  text_add(&transcript->lines, "]}\n");
}

static void add_scores(Text *out, const Trial *trial) {
  for (int seat = 0; seat < trial_setup(trial)->map->facts.seats; seat++) {
    text_add(out, seat ? "," : "{\"scores\":[");
    text_add_decimal(out, trial_result(trial, seat)->score, 3);
  }
  text_add(out, "]}\n");
}

void transcript_add(Transcript *transcript, const Trial *trial, const TrialEvent *event) {
  if (transcript->overflowed)
    return;
  size_t start = transcript->lines.length;
  switch (event->kind) {
  case TRIAL_SENT:
    add_message(transcript, event, ",\"to\":");
    break;
  case TRIAL_RECEIVED:
    add_received(transcript, event);
    break;
  case TRIAL_FAULT:
    add_message(transcript, event, ",\"fault\":");
    break;
  case TRIAL_CHANGED:
    begin_line(transcript, event->at);
    trial_draw_frame(trial, &transcript->scene);
    add_scene(transcript, ",\"frame\":");
    break;
  case TRIAL_RUN_ENDED:
    add_results(transcript, trial, event->at);
    break;
  case TRIAL_ENDED:
    add_scores(&transcript->lines, trial);
    commit(transcript, start);
    start = transcript->lines.length;
    if (!transcript->overflowed)
      text_format(&transcript->lines, RECORDING_SEAL, transcript->checksum);
    break;
  case TRIAL_CLOSED:
    break;
  }
  commit(transcript, start);
}
