/* Trials for a person who drives in `syrtis view`: a recording's map, rules and seed, in real
 * time, one at a time. In a game of two seats the built-in champion takes the other. */
#pragma once

#include "server/web/viewer/viewer.h"

typedef struct Practice Practice;

/* Called before each trial starts. */
typedef void PracticeWatcher(void *context, Trial *trial);

/* Offers seats through the viewer. */
Practice *practice_open(EventLoop *loop, Viewer *viewer, PracticeWatcher *watcher, void *context);
void practice_close(Practice *practice);
