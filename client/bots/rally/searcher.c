#include "client/bots/rally/searcher.h"

#include "client/bots/rally/planner.h"
#include "client/bots/rally/scene.h"
#include "common/base/alloc.h"
#include "common/models/rally/tracker.h"

/* Batches of rollouts for each `T`, at an effort of 1. */
static const double CHAMPION_BATCHES = 128, RACER_BATCHES = 16;

typedef struct Searcher {
  bool alone; /* it plans as if the other team were not there */
  RallyMessage message;
  RallyTracker tracker;
  Routes routes;
  Planner planner;
} Searcher;

static void *create_champion(void) {
  return NEW(Searcher, 1);
}

static void *create_racer(void) {
  Searcher *searcher = NEW(Searcher, 1);
  searcher->alone = true;
  return searcher;
}

static void drive(Searcher *searcher, Link *link) {
  RallyTracker *tracker = &searcher->tracker;
  RallyRace outlook = rally_tracker_outlook(tracker);
  RaceScene scene;
  race_scene_make(&scene, &tracker->course, &searcher->routes, &outlook);
  if (searcher->alone)
    race_scene_forget_rivals(&scene);
  double batches = (searcher->alone ? RACER_BATCHES : CHAMPION_BATCHES) * link_effort(link);
  RoverControls controls[RALLY_TEAM_SIZE];
  planner_decide(&searcher->planner, &scene, tracker->race.time_ms / ROVER_TELEMETRY_MS, batches,
                 controls);
  rally_tracker_drive(tracker, &outlook, controls, &link->out);
}

static bool receive(void *bot, Span text, Link *link, Error *error) {
  Searcher *searcher = bot;
  RallyMessage *message = &searcher->message;
  if (!rally_message_parse(message, text, error))
    return false;
  rally_tracker_receive(&searcher->tracker, message);
  if (message->kind == ROVER_INIT) {
    routes_make(&searcher->routes, &message->course);
    searcher->planner = (Planner){.random = random_seeded(link->seed, 0)};
  } else if (message->kind == ROVER_TELEMETRY && !link->behind) {
    drive(searcher, link);
  }
  return true;
}

const Strategy rally_champion = {
    .name = "champion",
    .summary = "searches against a model of its opponent: one rover races and one blocks",
    .create = create_champion,
    .receive = receive,
    .destroy = free,
};

const Strategy rally_racer = {
    .name = "racer",
    .summary = "drives both rovers as fast as it can, and ignores its opponent",
    .create = create_racer,
    .receive = receive,
    .destroy = free,
};
