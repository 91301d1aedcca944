/* A server for the page: its catalog of trials, its drivers, and the browser that shows it. */
#pragma once

#include "server/web/viewer/human_seats.h"
#include "server/web/viewer/trial_catalog.h"

/* The usual port if it is free, or else any. */
enum { VIEWER_USUAL_PORT = 17677, VIEWER_PORT_UNSET = -1 };

typedef struct Viewer Viewer;

/* A NULL `address` is loopback. NULL on failure. */
Viewer *viewer_open(EventLoop *loop, const char *address, int port, Error *error);

const char *viewer_url(const Viewer *viewer);
TrialCatalog *viewer_catalog(Viewer *viewer);

/* Shows recordings. It fails only if none can be opened. */
bool viewer_add_files(Viewer *viewer, const StringList *paths, Error *error);

/* `offer` is a constant; NULL takes it back. */
void viewer_offer_seats(Viewer *viewer, const SeatOffer *offer, void *context);

/* Before the trial starts. */
void viewer_watch(Viewer *viewer, Trial *trial);

/* After the last trial. For a person at the terminal it serves until interrupted; otherwise only
 * until any open page has fetched what it shows. */
void viewer_linger(Viewer *viewer);

/* Runs the loop until a signal comes. */
void viewer_serve(Viewer *viewer);

/* Once every trial is freed. */
void viewer_close(Viewer *viewer);
