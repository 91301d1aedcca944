#include "server/web/viewer/practice.h"

#include "common/base/alloc.h"
#include "server/net/lobby.h"
#include "server/process/bot_launch.h"
#include "server/referee/recording/recorded_map.h"
#include "server/web/viewer/bot_complaint.h"

#include <stdio.h>

/* What the opponent is allowed for connecting, and for exiting after its trial. */
enum { START_S = 15, EXIT_S = 1 };

struct Practice {
  EventLoop *loop;
  Viewer *viewer;
  PracticeWatcher *watcher;
  void *context;
  char *path;     /* of the last map played */
  unsigned games; /* two-seat ones, in which the seats alternate */
  Map *map;
  Lobby *lobby;
  const Bot *bot;
  RunningBot *opponent;
  Alarm start_deadline;
  Connection *person; /* until the opponent connects */
  char *label;
};

static bool plan(void *context, uint64_t number, TrialSetup *setup) {
  const Map *map = ((Practice *)context)->map;
  *setup = (TrialSetup){.map = map, .rules = map->recorded_rules, .seed = map->recorded_seed.value};
  return number == 0;
}

static void on_start(void *context, Trial *trial) {
  Practice *practice = context;
  practice->watcher(practice->context, trial);
}

static void on_end(void *context, Trial *trial) {
  (void)trial;
  Practice *practice = context;
  if (practice->opponent)
    bot_stop(practice->opponent, EXIT_S);
}

static void on_start_deadline(void *context) {
  Practice *practice = context;
  fprintf(stderr, "syrtis: the opponent did not connect within %d s\n", START_S);
  bot_stop(practice->opponent, 0);
}

static void clear(Practice *practice) {
  if (practice->opponent)
    bot_stop(practice->opponent, 0);
  if (practice->person)
    connection_close(practice->person);
  lobby_free(practice->lobby);
  if (practice->map)
    map_free(practice->map);
  free(practice->label);
  practice->person = NULL;
  practice->lobby = NULL;
  practice->map = NULL;
  practice->label = NULL;
}

static void on_opponent(void *context, Connection *opponent) {
  Practice *practice = context;
  alarm_cancel(practice->loop, &practice->start_deadline);
  bool person_first = practice->games++ % 2 == 0;
  if (person_first)
    lobby_admit(practice->lobby, practice->person, practice->label);
  /* The viewer finds a person's seat by their label. */
  const char *label = practice->bot->label;
  lobby_admit(practice->lobby, opponent, strcmp(label, practice->label) ? label : "opponent");
  if (!person_first)
    lobby_admit(practice->lobby, practice->person, practice->label);
  practice->person = NULL;
}

static void on_opponent_exit(void *context, BotExit exit) {
  Practice *practice = context;
  alarm_cancel(practice->loop, &practice->start_deadline);
  bot_exit_complain("the opponent", &exit);
  text_free(&exit.log);
  practice->opponent = NULL;
  if (practice->person)
    clear(practice);
}

static bool call_opponent(Practice *practice, Error *error) {
  static const LaunchHooks hooks = {on_opponent, on_opponent_exit};
  int seat = practice->games % 2 == 0;
  LaunchOptions options = {.script_seed = script_seed(practice->map->recorded_seed.value, seat)};
  practice->opponent = bot_launch(practice->loop, practice->bot, &options, &hooks, practice, error);
  if (practice->opponent)
    alarm_set_after(practice->loop, &practice->start_deadline, START_S);
  return practice->opponent != NULL;
}

static bool find_seat(void *context, Connection *person, const char *label, int shown_id,
                      Error *error) {
  static const LobbyHooks hooks = {plan, on_start, on_end, NULL};
  Practice *practice = context;
  if (practice->opponent || (practice->lobby && lobby_playing(practice->lobby)))
    return FAIL(error, "Someone is driving already.");
  clear(practice);
  const char *path = trial_catalog_path(viewer_catalog(practice->viewer), shown_id);
  if (path) {
    free(practice->path);
    practice->path = alloc_string(path);
  }
  if (!practice->path)
    return FAIL(error, "Pick a recording first.");
  practice->map = recording_open_map(practice->path, error);
  if (!practice->map)
    return false;
  practice->lobby = lobby_create(practice->loop, (Pace){.speed = 1}, &hooks, practice);
  if (practice->map->facts.seats == 1) {
    lobby_admit(practice->lobby, person, label);
    return true;
  }
  if (!call_opponent(practice, error)) {
    clear(practice);
    return false;
  }
  practice->person = person;
  practice->label = alloc_string(label);
  return true;
}

Practice *practice_open(EventLoop *loop, Viewer *viewer, const Bot *opponent,
                        PracticeWatcher *watcher, void *context) {
  Practice *practice = NEW(Practice, 1);
  *practice = (Practice){.loop = loop,
                         .viewer = viewer,
                         .watcher = watcher,
                         .context = context,
                         .bot = opponent,
                         .start_deadline = {.ring = on_start_deadline, .context = practice}};
  static const SeatOffer offer = {.seat = find_seat};
  viewer_offer_seats(viewer, &offer, practice);
  return practice;
}

void practice_close(Practice *practice) {
  viewer_offer_seats(practice->viewer, NULL, NULL);
  clear(practice);
  while (practice->opponent)
    uv_run(event_loop_uv(practice->loop), UV_RUN_ONCE);
  free(practice->path);
  free(practice);
}
