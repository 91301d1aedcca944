/* Trials for a person who drives in `syrtis view`: a recording's map, rules and seed, in real
 * time, one at a time. */
#pragma once

#include "server/process/bots.h"
#include "server/web/viewer/viewer.h"

typedef struct Practice Practice;

/* Called before each trial starts. */
typedef void PracticeWatcher(void *context, Trial *trial);

/* Offers seats through the viewer. In a game of two seats `opponent`, which is borrowed, takes the
 * other. */
Practice *practice_open(EventLoop *loop, Viewer *viewer, const Bot *opponent,
                        PracticeWatcher *watcher, void *context);
void practice_close(Practice *practice);
