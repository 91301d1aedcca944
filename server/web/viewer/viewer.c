#include "server/web/viewer/viewer.h"

#include "common/base/alloc.h"
#include "server/web/viewer/background.h"

#include <unistd.h>

/* An open page asks for the list more often than this, and finds a restarted server by itself. */
#define PAGE_POLL_S 1.2

/* Reading files takes a core, which a browser needs while it opens the page. So only the files at
 * the top of the list are read during that time. */
enum { PAGE_OPENING_MS = 600, FILES_AT_TOP = 30 };

struct Viewer {
  EventLoop *loop;
  HttpServer *server;
  TrialCatalog *catalog;
  HumanSeats *seats;
  Alarm browser_alarm, quiet_alarm, reading_alarm;
  bool page_seen;
  uint64_t page_opened_ns; /* when the last browser that asked for it should have it open */
  size_t files_read;
};

static void route(void *context, HttpRequest *request) {
  static const char drive[] = "/drive/";
  static const char lines[] = "/trials/";
  Viewer *viewer = context;
  viewer->page_seen = true;
  if (!strcmp(request->path, "/"))
    viewer->page_opened_ns =
        event_loop_now_ns(viewer->loop) + PAGE_OPENING_MS * (uint64_t)NS_PER_MS;
  if (viewer->quiet_alarm.place && !strncmp(request->path, lines, strlen(lines)))
    alarm_set_after(viewer->loop, &viewer->quiet_alarm, PAGE_POLL_S);
  if (!strncmp(request->path, drive, strlen(drive)))
    human_seats_route(viewer->seats, request, request->path + strlen(drive));
  else if (*request->path == '/')
    trial_catalog_route(viewer->catalog, request, request->path + 1);
}

static bool person_is_at_terminal(void) {
  return tcgetpgrp(STDERR_FILENO) == getpgrp();
}

static void open_browser(void *context) {
  Viewer *viewer = context;
  Error ignored; /* the address has been printed */
  if (!viewer->page_seen)
    background_start(viewer->loop, (const char *[]){"xdg-open", viewer_url(viewer), NULL},
                     &ignored);
}

static void stop(void *context) {
  uv_stop(event_loop_uv(((Viewer *)context)->loop));
}

/* One at a time, so that the page is served in between. */
static void read_next_file(void *context) {
  Viewer *viewer = context;
  if (trial_catalog_read_next_file(viewer->catalog))
    alarm_set(viewer->loop, &viewer->reading_alarm,
              ++viewer->files_read < FILES_AT_TOP ? 0 : viewer->page_opened_ns);
}

Viewer *viewer_open(EventLoop *loop, const char *address, int port, Error *error) {
  Viewer *viewer = NEW(Viewer, 1);
  uv_loop_t *uv = event_loop_uv(loop);
  bool unset = port == VIEWER_PORT_UNSET;
  HttpServer *server =
      http_open(uv, address, unset ? VIEWER_USUAL_PORT : port, route, viewer, error);
  if (!server && unset)
    server = http_open(uv, address, 0, route, viewer, error);
  if (!server) {
    free(viewer);
    return NULL;
  }
  *viewer = (Viewer){.loop = loop,
                     .server = server,
                     .catalog = trial_catalog_create(server),
                     .seats = human_seats_create(loop, server),
                     .browser_alarm = {.ring = open_browser, .context = viewer},
                     .quiet_alarm = {.ring = stop, .context = viewer},
                     .reading_alarm = {.ring = read_next_file, .context = viewer}};
  if (person_is_at_terminal())
    alarm_set_after(loop, &viewer->browser_alarm, PAGE_POLL_S / 2);
  return viewer;
}

const char *viewer_url(const Viewer *viewer) {
  return http_url(viewer->server);
}

TrialCatalog *viewer_catalog(Viewer *viewer) {
  return viewer->catalog;
}

bool viewer_add_files(Viewer *viewer, const StringList *paths, Error *error) {
  alarm_set_after(viewer->loop, &viewer->reading_alarm, 0);
  return trial_catalog_add_files(viewer->catalog, paths, error);
}

void viewer_offer_seats(Viewer *viewer, const SeatOffer *offer, void *context) {
  human_seats_offer_seats(viewer->seats, offer, context);
  trial_catalog_offer_driving(viewer->catalog, offer != NULL);
}

void viewer_watch(Viewer *viewer, Trial *trial) {
  human_seats_watch(viewer->seats, trial, trial_catalog_watch(viewer->catalog, trial));
}

void viewer_serve(Viewer *viewer) {
  event_loop_on_signal(viewer->loop, stop, viewer);
  fflush(stdout);
  event_loop_run(viewer->loop);
  event_loop_on_signal(viewer->loop, NULL, NULL);
}

void viewer_linger(Viewer *viewer) {
  bool attended = person_is_at_terminal();
  if (event_loop_was_interrupted(viewer->loop) || !(attended || viewer->page_seen))
    return;
  if (attended)
    fprintf(stderr, "the trials are over, and stay on show at %s until Ctrl-C\n",
            viewer_url(viewer));
  else
    alarm_set_after(viewer->loop, &viewer->quiet_alarm, PAGE_POLL_S);
  viewer_serve(viewer);
}

void viewer_close(Viewer *viewer) {
  alarm_cancel(viewer->loop, &viewer->reading_alarm);
  alarm_cancel(viewer->loop, &viewer->browser_alarm);
  alarm_cancel(viewer->loop, &viewer->quiet_alarm);
  http_close(viewer->server);
  human_seats_free(viewer->seats);
  trial_catalog_free(viewer->catalog);
  free(viewer);
}
