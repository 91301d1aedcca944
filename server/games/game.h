/* The contract between a game and the arena. server/games/NAME/game.c defines `NAME_game`, and
 * make adds it to the list. A game sees no socket, clock or file, and keeps no mutable globals:
 * the map, the rules, the seed and the commands fix a trial completely. */
#pragma once

#include "common/base/error.h"
#include "common/base/options.h"
#include "common/wire/messages.h"
#include "server/games/checks.h"
#include "server/games/scene/scene.h"
#include "server/games/table.h"
#include "server/support/json.h"

/* Simulated time that each turn of a turn-based game takes. It only paces the viewer. */
enum { TURN_MS = 1000 };

enum { COUNTDOWN_STEP_MS = 1000 };

typedef struct TurnRules TurnRules;

/* A rule set, chosen with --rules. */
typedef struct Rules {
  const char *name;
  const char *summary;
  bool strict_whitespace; /* commands reach the game untrimmed */
  bool carries_commands;  /* waiting commands outlive a run; otherwise they are dropped */
  const void *detail;     /* the game's own */
} Rules;

/* What the referee must know of a map. `load` finds runs and seats set to 1. */
typedef struct MapFacts {
  int runs;
  int seats;
  double worst_score;     /* of a run that a fault cut short; its opponents score 0 */
  int64_t think_ms;       /* for each reply in lockstep; 0 for the default */
  int64_t first_think_ms; /* for a run's first reply; 0 for the same */
  double cpu_s; /* for a bot's trial, unless an option says otherwise; 0 for the default */
} MapFacts;

/* The text of a file that a map names, such as a word list; a relative path starts at the map's
 * folder. The text lives as long as the map, and travels with it in recordings. On failure this
 * notes an error at `where` and gives an empty span. */
typedef struct MapFiles MapFiles;
Span map_file(MapFiles *files, Json where, const char *path);
/* The same, for a file that may be missed. */
bool map_find_file(MapFiles *files, const char *path, Span *text, Error *error);

/* A setting's value. Text that is not JSON is a string, so `--set words=list.txt` needs no quotes.
 */
cJSON *map_setting_value(const char *text);

typedef struct MapStyle {
  const char *name;
  const char *summary;
} MapStyle;

typedef struct GenerateRequest {
  int style; /* an index into `styles` */
  uint64_t seed;
  Json settings; /* an object of the --set KEY=VALUE pairs; a key never asked for is refused */
  MapFiles *files;
} GenerateRequest;

typedef struct ImportRequest {
  Span text;       /* UTF-8 */
  Json settings;   /* as in a GenerateRequest */
  MapFiles *files; /* for those that the text names */
  Text *notes;     /* takes lines that tell the user what was changed or left out */
} ImportRequest;

typedef struct Importer {
  const char *format; /* for --from */
  const char *summary;
  /* Appends a map's JSON. Errors name the line; the caller adds the file. */
  bool (*convert)(const ImportRequest *request, Text *map, Error *error);
} Importer;

/* A key with which a person plays. Commands include their ";". */
typedef struct KeyBinding {
  const char *key; /* as in a browser's KeyboardEvent.key: "ArrowLeft", " ", "a" */
  const char *label;
  const char *press;
  const char *release; /* or NULL */
} KeyBinding;

/* For a seat that is more than one person can play, so that a built-in bot shares it. */
typedef struct Teamwork {
  const char *teammate; /* the bot's strategy */
  size_t state_size;    /* zeroed memory, for one trial */
  /* Takes a command of the person's or the bot's, without its ";", and appends the seat's whole
   * command if one is needed. False leaves it to go to the game as it is. */
  bool (*merge)(void *state, bool from_person, Span command, Text *commands);
} Teamwork;

/* A message that the viewer marks on its timeline. */
typedef struct EventName {
  const char *token; /* the message's first: "B" */
  const char *name;  /* "bounce" */
} EventName;

/* Another arena's stdin/stdout protocol, so that its bots play unchanged (--stdio NAME). */
typedef struct Dialect {
  const char *name;
  const char *summary;
  size_t state_size; /* zeroed memory, for one trial */
  /* Takes each server message from `G` on, without its ";". Appends lines for the bot's stdin,
   * and any commands that the server is owed without the bot's help. */
  bool (*to_bot)(void *state, Span message, Text *lines, Text *commands, Error *error);
  /* Takes each line of the bot's stdout, and appends whole commands, `ok;` included. */
  bool (*from_bot)(void *state, Span line, Text *commands, Error *error);
  const char *reply;      /* what such a line holds, for advice */
  const char *javascript; /* optional: a module with the globals that the arena gives a script */
  /* Optional: the arena's limits, which are reported but not enforced. A turn is a message that
   * gives the bot any lines, and ends with its next line. */
  int64_t first_turn_ms, turn_ms;
} Dialect;

/* Lists end with a row of zeros. Members marked "optional" may be NULL. */
typedef struct Game {
  const char *name;
  const char *summary;
  const char *guide; /* the rules in a few sentences, for a person who is about to play */
  const char *roles[SEAT_LIMIT]; /* what the seats are called, such as "X"; optional */
  /* Counts the changes to its rules or physics since its first release: results under different
   * ones never mix. */
  int revision;
  bool unannounced; /* outside lockstep no `G` is sent */
  int64_t pause_ms; /* before each run, outside lockstep */
  /* The pause is whole COUNTDOWN_STEP_MS, and a frame is drawn at each, before start_run(). */
  bool counts_down;
  const TurnRules *turn_rules; /* NULL in a timed game; see turns.h */
  const Rules *rules;          /* the first is the default; optional */
  const MapStyle *styles;      /* the first is the default */
  const Importer *importers;   /* optional */
  const KeyBinding *keys;      /* optional */
  const Teamwork *teamwork;    /* optional */
  const EventName *events;     /* optional */
  const Dialect *dialects;     /* optional */
  GameChecks checks;           /* optional */
  PromptTest *is_prompt;       /* optional, where not every `T` is a regular one */

  /* Reads a map, which many trials then share unchanged. Errors are noted in `root`; whatever is
   * returned, unless NULL, later goes to free_map. */
  void *(*load)(Json root, MapFiles *files, MapFacts *facts);
  void (*free_map)(void *map);
  /* Adds what `map check` reports: numbers, strings, arrays of strings, and arrays of flat
   * objects, which are shown as tables. */
  void (*describe)(const void *map, cJSON *report);
  /* Appends a map's JSON. */
  bool (*generate)(const GenerateRequest *request, Text *map, Error *error);

  /* Makes a trial's state, `world` below, and sends `I` to each seat. */
  void *(*open)(const void *map, const Rules *rules, uint64_t seed, Table *table);
  void (*close)(void *world);
  /* Sets up a run, counted from 0. Its first step follows, at time 0. */
  void (*start_run)(void *world, int run);
  /* Does what is due at table_now(), and gives the time of the next step: the same or later.
   * A run ends only through table_end_run(), so every game needs a limit of time or turns. */
  int64_t (*step)(void *world);
  /* Optional, for a game with many steps between messages: the first step, from `next_ms` on, that
   * might send one. A real-time server may sleep until then, and make the steps together. */
  int64_t (*quiet_until)(const void *world, int64_t next_ms);
  /* One seat's score for the trial; optional, for the sum of its runs. */
  double (*trial_score)(const RunResult *runs, int count);
  /* Optional: a score that no bot can beat, of which `match` shows each score as a multiple. It is
   * for the whole trial if `only_run` is 0, and need not be finite. */
  double (*score_bound)(const void *map, int only_run);
  const char *bound_name; /* "Path" */

  /* What never changes, starting with scene_stage(). */
  void (*draw_backdrop)(const void *map, Scene *scene);
  /* The rest, as it stands. Called only when someone watches or records, after each step that
   * sent a message. */
  void (*draw_frame)(const void *world, Scene *scene);
} Game;

static inline int game_rules_version(const Game *game) {
  return game->revision + 1;
}

static inline bool game_is_turn_based(const Game *game) {
  return game->turn_rules != NULL;
}
