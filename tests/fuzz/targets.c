#include "tests/fuzz/targets.h"

#include "client/runtime/player.h"
#include "client/runtime/roster.h"
#include "common/base/alloc.h"
#include "common/games/lander/messages.h"
#include "common/games/platformer/messages.h"
#include "common/games/rally/messages.h"
#include "common/games/rover/messages.h"
#include "server/games/games.h"
#include "server/maps/map_report.h"
#include "server/maps/svg.h"
#include "server/net/relay_translator.h"
#include "server/referee/rehearsal.h"
#include "server/support/file.h"
#include "server/support/timestamp.h"
#include "tests/fuzz/contest_targets.h"
#include "tests/fuzz/entry_targets.h"
#include "tests/fuzz/model_targets.h"
#include "tests/fuzz/recording_targets.h"
#include "tests/fuzz/script_targets.h"
#include "tests/fuzz/socket_targets.h"
#include "tests/support/play.h"

#include <stdio.h>

enum { SAMPLE_LIMIT = 8 << 10, SAMPLE_PROMPTS = 6, GAME_LIMIT = 32, TYPED_LINE_LIMIT = 20 };

/* The first line of some inputs says where the rest goes, in one or two words. */
typedef struct Address {
  char first[32], second[32];
} Address;

static Address take_address(Span *input) {
  Address address = {"", ""};
  Span line = span_of("");
  span_cut(input, '\n', &line);
  Span first = span_word(&line);
  Span second = span_word(&line);
  snprintf(address.first, sizeof address.first, "%.*s", (int)first.length, first.data);
  snprintf(address.second, sizeof address.second, "%.*s", (int)second.length, second.data);
  return address;
}

static void give(SampleSink *sink, void *context, const char *address, const char *body) {
  sink(context, span_of(formatted("%s%s", address, body)));
}

/* The shortest of the game's shipped maps, loaded once. */
static const Map *small_map(const Game *game) {
  static const Map *maps[GAME_LIMIT];
  size_t index = 0;
  while (games[index] != game)
    index++;
  const char *shortest = NULL;
  for (const char *const *path = maps[index] ? NULL
                                             : paths_matching(formatted("maps/%s/*", game->name));
       path && *path; path++)
    if (!shortest || strlen(contents_of(*path)) < strlen(contents_of(shortest)))
      shortest = *path;
  return maps[index] ? maps[index] : (maps[index] = play_map(shortest));
}

static bool use_map(Span source, Error *error) {
  Map *map = map_parse("fuzz", source, (MapFiles){0}, error);
  if (!map)
    return false;
  Text out = {0};
  map_report(map, false, &out);
  svg_render_map(map, &out);
  text_free(&out);
  const Rules *rules = game_rules(map->game, NULL, error);
  for (; rules->name; rules++) {
    Trial *trial = play_start(map, rules->name, 1);
    for (int seat = 0; seat < map->facts.seats; seat++)
      play_send(trial, seat,
                map->facts.seats > 1 ? "drive aL a-;ok;ok;ok;ok;ok;ok;" : "ok;ok;a;ok;ok;ok;ok;");
    play_free(trial);
  }
  map_free(map);
  return true;
}

static bool run_map(Span input, Error *error) {
  Text text = {0};
  text_add_span(&text, input);
  bool accepted = file_decode_text(&text, error) && use_map(text_span(&text), error);
  text_free(&text);
  return accepted;
}

static void sample_maps(SampleSink *sink, void *context) {
  for (const char *const *path = paths_matching("{maps/*/*,tests/rover/data/*/*.wrld}"); *path;
       path++)
    if (strlen(contents_of(*path)) < SAMPLE_LIMIT)
      give(sink, context, "", contents_of(*path));
}

/* A form feed parts the input from each file that comes with it, whose first line is its name. */
static MapFiles take_attachments(Span *input) {
  MapFiles files = {0};
  Span rest = *input;
  for (bool more = span_cut(&rest, '\f', input); more;) {
    Span file = rest;
    more = span_cut(&rest, '\f', &file);
    Attachment attachment = {.path = alloc_string(take_address(&file).first)};
    text_add_span(&attachment.contents, (Span){file.data, span_utf8_length(file)});
    RESERVE(files.attachments, files.capacity, files.count + 1);
    files.attachments[files.count++] = attachment;
  }
  return files;
}

static bool run_import(Span input, Error *error) {
  const Importer *importer = game_importer(take_address(&input).first, error);
  Text text = {0};
  Text source = {0};
  text_add_span(&text, input);
  bool accepted = importer && file_decode_text(&text, error);
  if (accepted) {
    ImportSource from = {.text = text_span(&text)};
    from.files = take_attachments(&from.text);
    accepted =
        map_import(importer, from, NULL, &source, error) && use_map(text_span(&source), error);
  }
  text_free(&text);
  text_free(&source);
  return accepted;
}

#define TILED "tests/platformer/tiled/"

static void sample_imports(SampleSink *sink, void *context) {
  static const char *const files[][2] = {
      {"codingame\n", SHARED "lander/codingame/*.txt"},
      {"garden\n", SHARED "puzzles/garden/*"},
      {"smb\n", SHARED "platformer/levels/smb/mario-1-?.txt"},
      {"kid-icarus\n", SHARED "platformer/levels/kid-icarus/kidicarus_4.txt"},
      {"lode-runner\n", SHARED "platformer/levels/lode-runner/level-00?.txt"},
  };
  for (size_t i = 0; i < COUNT_OF(files); i++)
    for (const char *const *path = paths_matching(files[i][1]); *path; path++)
      give(sink, context, files[i][0], contents_of(*path));
  for (const char *format = "xj"; *format; format++) {
    const char *tileset = formatted("parts/rock.ts%c", *format);
    const char *template = formatted("parts/gem.t%c", *format);
    give(sink, context, "tiled\n",
         formatted("%s\f%s\n%s\f%s\n%s", contents_of(formatted(TILED "cave.tm%c", *format)),
                   tileset, contents_of(formatted(TILED "%s", tileset)), template,
                   contents_of(formatted(TILED "%s", template))));
  }
  give(sink, context, "tiled\n",
       "<map tilewidth='8' tileheight='8' infinite='1'><tileset firstgid='1' tilewidth='16' "
       "tileheight='24' objectalignment='top'><tileoffset x='1'/><tile id='0'>"
       "<image source='saw.png'/><objectgroup><object width='9' height='9'><ellipse/></object>"
       "</objectgroup></tile></tileset><layer><data><chunk x='-2' y='9' width='2' height='1'>"
       "<tile gid='2'/><tile gid='536870914'/></chunk></data></layer><objectgroup name='lava'>"
       "<object gid='1' x='40' rotation='30'/><object x='60'><polygon points='0,0 9,0 9,9'/>"
       "</object></objectgroup></map>");
  give(sink, context, "tiled\n",
       "{\"width\":2,\"height\":2,\"tilewidth\":8,\"tileheight\":8,\"tilesets\":[{\"firstgid\":1,"
       "\"tiles\":{\"0\":{\"type\":\"a\"}},\"tileproperties\":{\"0\":{\"solid\":true}}}],"
       "\"layers\":[{\"width\":2,\"height\":2,\"data\":[0,0,1,1]}]}");
  give(sink, context, "tiled\n",
       "{\"width\":4,\"height\":2,\"tilewidth\":16,\"tileheight\":16,\"tilesets\":[{\"firstgid\":1,"
       "\"tiles\":[{\"id\":0,\"class\":\"block\"}]}],\"layers\":[{\"type\":\"tilelayer\",\"width\":"
       "4,"
       "\"height\":2,\"data\":[0,0,0,0,1,1,1,1]},{\"name\":\"ladder\",\"encoding\":\"base64\","
       "\"compression\":\"\",\"chunks\":[{\"x\":1,\"y\":0,\"width\":1,\"height\":1,\"data\":"
       "\"AgAAAA==\"}]},"
       "{\"objects\":[{\"class\":\"start\",\"x\":1,\"y\":1},{\"class\":\"exit\",\"x\":50,\"y\":1},"
       "{\"class\":\"enemy\",\"x\":20,\"y\":1,\"polyline\":[{\"x\":0,\"y\":0},{\"x\":9,\"y\":0}]}]}"
       "]}");
}

static bool run_commands(Span input, Error *error) {
  Address address = take_address(&input);
  const Game *game = game_named(address.first, error);
  if (!game || !game_rules(game, address.second, error))
    return false;
  Trial *trial = play_start(small_map(game), address.second, 1);
  for (int seat = 0; seat < small_map(game)->facts.seats; seat++)
    trial_receive(trial, seat, input);
  const RunResult *fault = trial_result(trial, 0)->fault;
  bool accepted = !fault || FAIL(error, "%s", fault->reason);
  play_free(trial);
  return accepted;
}

static void follow(void *rehearsal, const Trial *trial, const TrialEvent *event) {
  rehearsal_follow(rehearsal, trial, event);
}

/* Each line is what a person types in the viewer. What the rehearsal lets through must be legal in
 * a turn-based game. */
static bool run_typed(Span input, Error *error) {
  const Game *game = game_named(take_address(&input).first, error);
  if (!game)
    return false;
  Trial *trial = trial_create(&(TrialSetup){
      .map = small_map(game), .rules = game_rules(game, NULL, error), .seed = 1, .lockstep = true});
  Rehearsal *rehearsal = rehearsal_create();
  trial_observe(trial, follow, rehearsal);
  trial_start(trial);
  bool accepted = true;
  Span line;
  for (int i = 0; i < TYPED_LINE_LIMIT && !trial_ended(trial) && span_line(&input, &line); i++) {
    int seat = !trial_awaits(trial, 0);
    Text commands = {0};
    accepted = rehearsal_check(rehearsal, trial, seat, line, &commands, error);
    if (accepted && game->turn_rules)
      trial_receive(trial, seat, text_span(&commands));
    if (trial_result(trial, seat)->fault)
      abort();
    text_free(&commands);
  }
  trial_free(trial);
  rehearsal_free(rehearsal);
  return accepted;
}

static bool run_bots(Span input, Error *error) {
  Address address = take_address(&input);
  Player player = {.strategy_name = address.first, .link = {.drawing = true}};
  bool accepted = player_receive(&player, input, error);
  player_free(&player);
  return accepted;
}

/* The start of a real trial: what the first seat was sent, and what it answered. */
typedef struct Dialogue {
  Text heard, said;
} Dialogue;

static Dialogue converse(const Map *map, const char *strategy) {
  Dialogue dialogue = {0};
  Trial *trial = play_start(map, NULL, 1);
  Player player = {.strategy_name = strategy};
  Error error;
  for (int turn = 0; turn < SAMPLE_PROMPTS; turn++) {
    const char *heard = play_read(trial, 0);
    text_add(&dialogue.heard, heard);
    player_receive(&player, span_of(heard), &error);
    text_add(&dialogue.said, text_string(&player.link.out));
    play_send(trial, 0, text_string(&player.link.out));
    if (map->facts.seats > 1 && !game_is_turn_based(map->game))
      play_send(trial, 1, "ok;");
    text_truncate(&player.link.out, 0);
  }
  player_free(&player);
  keep(dialogue.heard.data);
  keep(dialogue.said.data);
  return dialogue;
}

static void sample_commands(SampleSink *sink, void *context) {
  Error error;
  for (const Game *const *game = games; *game; game++) {
    Dialogue dialogue = converse(small_map(*game), "champion");
    for (const Rules *rules = game_rules(*game, NULL, &error); rules->name; rules++)
      give(sink, context, formatted("%s %s\n", (*game)->name, rules->name),
           text_string(&dialogue.said));
  }
}

static void sample_typed(SampleSink *sink, void *context) {
  for (const Game *const *game = games; *game; game++) {
    char *said = converse(small_map(*game), "champion").said.data;
    for (char *end = said; (end = strchr(end, ';'));)
      *end = '\n';
    give(sink, context, formatted("%s\n", (*game)->name), said);
  }
}

static void sample_bots(SampleSink *sink, void *context) {
  Error error;
  for (const GameBots *const *bots = roster; *bots; bots++) {
    const Map *map = small_map(game_named((*bots)->game, &error));
    for (const Strategy *const *strategy = (*bots)->strategies; *strategy; strategy++)
      give(sink, context, formatted("%s\n", (*strategy)->name),
           converse(map, (*strategy)->name).heard.data);
  }
  give(sink, context, "champion\n", converse(play_map("ladders/pets"), "champion").heard.data);
}

/* The readers alone, without the thinking that makes the bots slow to fuzz. Each message goes to
 * every game's, and is accepted if any takes it. */
static bool run_telemetry(Span input, Error *error) {
  RoverMessage rover = {0};
  RallyMessage rally = {0};
  Level level = {0};
  bool has_level = false;
  bool accepted = false;
  error_set(error, "no whole message");
  for (Span message; span_cut(&input, ';', &message);) {
    accepted = rover_message_parse(&rover, message, error);
    accepted |= rally_message_parse(&rally, message, error);
    if (span_is(span_word(&message), "I")) {
      LanderMission mission = {0};
      accepted |= lander_read_mission(message, &mission, error);
      lander_mission_free(&mission);
      platformer_level_free(&level);
      level = (Level){0};
      accepted |= has_level = platformer_read_level(message, &level, &(int){0}, error);
    } else {
      accepted |= lander_read_telemetry(message, &(LanderTelemetry){0}, error);
      accepted |= has_level && platformer_read_sighting(message, &level, &(Sighting){0});
      accepted |= platformer_read_receipt(message, &(Receipt){0});
    }
  }
  rover_message_free(&rover);
  platformer_level_free(&level);
  return accepted;
}

static void sample_telemetry(SampleSink *sink, void *context) {
  static const char *const bouts[][2] = {
      {"rover/sentinels", "field"},        {"rally:craters:1", "novice"},
      {"lander/first-landing", "soonest"}, {"lander/marble", "soonest"},
      {"platformer/patrol", "grid"},       {"platformer/tag", "grid"}};
  for (size_t i = 0; i < COUNT_OF(bouts); i++)
    give(sink, context, "", converse(play_map(bouts[i][0]), bouts[i][1]).heard.data);
}

/* Lines take turns to come from the server and from the bot. */
static bool run_dialect(Span input, Error *error) {
  const Dialect *dialect = relay_dialect_named(take_address(&input).first, error);
  if (!dialect)
    return false;
  Translator translator = translator_create(dialect);
  bool accepted = true;
  Span heard;
  Span said;
  while (accepted && span_cut(&input, '\n', &heard) && span_cut(&input, '\n', &said))
    accepted = translator_from_server(&translator, heard, error) &&
               translator_from_bot(&translator, (Span){said.data, said.length + 1}, error);
  translator_free(&translator);
  return accepted;
}

static void sample_dialects(SampleSink *sink, void *context) {
  const char *heard = converse(play_map("lander/whole-numbers"), "soonest").heard.data;
  give(sink, context, "codingame\n", formatted("%s\n-15 4\n", heard));
  give(sink, context, "plain\n", formatted("%s\na\n", heard));
}

static bool run_timestamp(Span input, Error *error) {
  Text text = {0};
  text_add_span(&text, input);
  bool accepted = timestamp_parse(text_string(&text), &(int64_t){0}, error);
  text_free(&text);
  return accepted;
}

static void sample_timestamps(SampleSink *sink, void *context) {
  give(sink, context, "", "2027-03-01T18:00Z");
  give(sink, context, "", "2027-03-01 18:00:59+01:00");
}

const FuzzTarget fuzz_targets[] = {
    {"map", run_map, sample_maps},
    {"import", run_import, sample_imports},
    {"commands", run_commands, sample_commands},
    {"telemetry", run_telemetry, sample_telemetry},
    {"bots", run_bots, sample_bots},
    {"dialect", run_dialect, sample_dialects},
    {"recording", run_recording, sample_recordings},
    {"replay", run_replay, sample_recordings},
    {"typed", run_typed, sample_typed},
    {"viewer", run_viewer, sample_requests},
    {"token", run_token, sample_tokens},
    {"greeting", run_greeting, sample_greetings},
    {"channel", run_channel, sample_messages},
    {"archive", run_archive, sample_archives},
    {"report", run_report, sample_reports},
    {"timestamp", run_timestamp, sample_timestamps},
    {"model", run_model, sample_trials},
    {"roster", run_roster, sample_rosters},
    {"contest", run_contest, sample_contests},
    {"script", run_script, sample_scripts},
    {"words", run_words, sample_words},
    {"player", run_player, sample_players},
    {0},
};
