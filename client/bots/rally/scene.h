/* Turns a race into what a rollout starts from. */
#pragma once

#include "client/bots/rally/rollout.h"
#include "common/games/rally/race.h"

/* Keeps a pointer to `routes`. The course's vehicle must have all its constants. */
void race_scene_make(RaceScene *scene, const RallyCourse *course, const Routes *routes,
                     const RallyRace *race);

/* Takes the other team off the ground. */
void race_scene_forget_rivals(RaceScene *scene);
