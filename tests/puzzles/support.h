/* Helpers that the puzzles' tests and benchmark share. */
#pragma once

#include "client/bots/garden/tile_reader.h"
#include "common/base/alloc.h"
#include "server/games/games.h"
#include "server/games/garden/world.h"
#include "tests/support/play.h"

/* `settings` is KEY=VALUE pairs with spaces between. NULL, with the error, if they are refused. */
static inline const Map *try_generate(const char *game, const char *style, uint64_t seed,
                                      const char *settings, Error *error) {
  StringList list = {0};
  Span rest = span_of(settings);
  for (Span word = span_word(&rest); word.length; word = span_word(&rest))
    string_list_add(&list, formatted("%.*s", (int)word.length, word.data));
  Text source = {0};
  bool made = map_generate(game_named(game, error), style, seed, &list, &source, error);
  const Map *map = made ? play_map_json(source.data) : NULL;
  text_free(&source);
  keep(list.items);
  return map;
}

static inline const Map *generated(const char *game, const char *style, uint64_t seed,
                                   const char *settings) {
  Error error;
  const Map *map = try_generate(game, style, seed, settings, &error);
  if (!map)
    give_up("%s", error.message);
  return map;
}

/* "" if the settings are accepted. */
static inline const char *generator_error(const char *game, const char *settings) {
  Error error;
  return try_generate(game, NULL, 1, settings, &error) ? "" : formatted("%s", error.message);
}

/* What `map check` reports, as JSON in which ' stands for ". */
static inline const char *report_of(const Map *map) {
  cJSON *report = cJSON_CreateObject();
  map->game->describe(map->data, report);
  char *text = keep(cJSON_PrintUnformatted(report));
  cJSON_Delete(report);
  for (char *quote = strchr(text, '"'); quote; quote = strchr(quote, '"'))
    *quote = '\'';
  return text;
}

/* The first seat's first run, after it has sent these moves. */
static inline const RunResult *run_after(const Map *map, const char *moves) {
  Trial *trial = play_start(map, NULL, 1);
  play_send(trial, 0, moves);
  return trial_result(trial, 0)->runs;
}

static inline int count_successes(const Trial *trial) {
  int count = 0;
  for (int run = 0; run < trial_setup(trial)->map->facts.runs; run++)
    count += trial_result(trial, 0)->runs[run].success;
  return count;
}

/* The cells of a garden map's first board that the bots misread in the messages that show it. */
static inline int count_misread(const Map *map, Span messages) {
  TileReader reader = {0};
  BoardText seen = {{0}};
  Error error;
  for (Span message; span_cut(&messages, ';', &message);) {
    Span kind = span_word(&message);
    if ((span_is(kind, "S") && !tile_reader_learn(&reader, message, &error)) ||
        (span_is(kind, "P") && !tile_reader_read(&reader, message, &seen, &error)))
      give_up("%s", error.message);
  }
  BoardText truth = garden_text(((const GardenMap *)map->data)->boards);
  int misread = 0;
  for (int cell = 0; cell < GARDEN_CELLS; cell++)
    misread += seen.cells[cell] != truth.cells[cell];
  return misread;
}

/* A word-ladder map on Alan Beale's 2of12inf list. */
static inline const char *beale_map_path(void) {
  const char *list = keep(realpath(SHARED "puzzles/2of12inf.txt", NULL));
  return scratch_file("beale.json",
                      formatted("{\"game\": \"ladders\", \"words\": \"%s\", "
                                "\"puzzles\": [{\"from\": \"cold\", \"to\": \"warm\"}]}",
                                list));
}
