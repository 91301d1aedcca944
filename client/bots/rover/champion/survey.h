/* All that the champion knows of the map, kept from run to run. Start with {0}. */
#pragma once

#include "client/bots/rover/champion/caution.h"
#include "client/bots/rover/champion/homing.h"

typedef struct Survey {
  RoverObstacles obstacles;
  Ground ground;
  Homing homing;
  Caution caution;
  bool homing_ready;
  bool busy; /* the last refresh took much of a reply's time, or did not finish */
  int64_t refreshed_ms;
} Survey;

void survey_start_trial(Survey *survey, const RoverInit *init);
void survey_free(Survey *survey);

void survey_observe(Survey *survey, const RoverMessage *telemetry, bool rules_2008);

/* Brings the homing field and the tolls of unseen ground up to date, when they are due. */
void survey_refresh(Survey *survey, const RoverMessage *telemetry, const RoverVehicle *vehicle,
                    CautionSetting setting);

/* `has_pause` says that there is time to spare before the next run. */
void survey_end_run(Survey *survey, const RoverVehicle *vehicle, int runs_played, bool has_pause);
