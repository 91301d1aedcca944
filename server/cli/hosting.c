#include "server/cli/hosting.h"

#include "common/base/alloc.h"
#include "server/contest/round.h"
#include "server/maps/map_source.h"
#include "server/net/listener.h"
#include "server/support/file.h"
#include "server/web/standings/standings_page.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

typedef struct Host {
  HostOptions *options;
  MapList maps;
  Store *store;
  int lock_fd;
  Board *boards;
  size_t board_count;
  EventLoop *loop;
  Listener *listener;
  StandingsPage *page;
  TrialOutputs *outputs;
  Round *round;
  bool failed;
  Error *error;
} Host;

static bool add_listed_teams(Host *host, Text *tokens) {
  const char *path = host->options->teams_file;
  Text contents = {0};
  bool ok =
      file_read_text(path, &contents, host->error) &&
      (span_trim(text_span(&contents)).length || FAIL(host->error, "%s: names no team", path));
  Span rest = text_span(&contents);
  Span line;
  for (size_t number = 1; ok && span_line(&rest, &line); number++) {
    const char *name = alloc_format("%.*s", (int)line.length, line.data);
    ok = !span_trim(line).length ||
         teams_register(host->store, &(StringList){.items = &name, .count = 1}, &(StringList){0},
                        tokens, host->error);
    if (!ok)
      error_prefix(host->error, "%s: line %zu", path, number);
    free((void *)name);
  }
  text_free(&contents);
  return ok;
}

static bool add_teams(Host *host, Text *tokens) {
  const HostOptions *options = host->options;
  return teams_register(host->store, &options->teams, &options->renewed, tokens, host->error) &&
         (!options->teams_file || add_listed_teams(host, tokens));
}

/* Two hosts would each let a team use all its attempts. */
static bool lock_store(Host *host) {
  const char *path = host->options->store;
  host->lock_fd = open(path, O_RDONLY | O_CLOEXEC);
  return !flock(host->lock_fd, LOCK_EX | LOCK_NB) || errno != EWOULDBLOCK ||
         FAIL(host->error, "%s: another host is serving this round", path);
}

static bool add_boards(Host *host, size_t index) {
  const PlayOptions *play = &host->options->serve.play;
  const Map *map = host->maps.maps[index];
  for (size_t earlier = 0; earlier < index; earlier++)
    if (!strcmp(host->maps.maps[earlier]->name, map->name))
      return FAIL(host->error, "%s and %s have the same name", host->maps.operands[earlier],
                  host->maps.operands[index]);
  Enrolled enrolled;
  if (!store_enrol_map(host->store, map, index, play->seed.value, play->seeds, &enrolled,
                       host->error))
    return false;
  if (enrolled.changed)
    fprintf(stderr, "syrtis host: %s has changed, so every team plays it again\n",
            host->maps.operands[index]);
  for (int64_t seed = 0; seed < play->seeds; seed++)
    host->boards[host->board_count++] =
        (Board){play_options_setup(play, map, (uint64_t)seed), enrolled.id};
  return true;
}

static bool mention_dropped_maps(Host *host) {
  Text names = {0};
  bool ok = teams_list_dropped_maps(host->store, &names, host->error);
  if (names.length)
    fprintf(stderr, "syrtis host: out of the standings until they are named again: %s\n",
            names.data);
  text_free(&names);
  return ok;
}

static bool set_up_round(Host *host) {
  Terms *terms = &host->options->terms;
  PlayOptions *play = &host->options->serve.play;
  if (!lock_store(host) || !teams_settle_terms(host->store, terms, host->error))
    return false;
  play->seed = terms->seed;
  play->seeds = terms->seeds;
  size_t board_count = host->maps.count * (size_t)play->seeds;
  if (board_count > BOARD_LIMIT)
    return FAIL(host->error, "maps times seeds is more than the limit of %d", BOARD_LIMIT);
  bool ok = play_options_agree(play, host->maps.maps, host->maps.count, host->store, host->error) &&
            store_withdraw_all(host->store, host->error) && teams_enrol(host->store, host->error);
  host->boards = NEW(Board, board_count);
  for (size_t i = 0; ok && i < host->maps.count; i++)
    ok = add_boards(host, i);
  return ok && mention_dropped_maps(host);
}

static void on_connection(void *context, Connection *connection) {
  round_enter(((Host *)context)->round, connection);
}

static bool open_doors(Host *host, Text *addresses) {
  const HostOptions *options = host->options;
  const ServeOptions *serve = &options->serve;
  int64_t next_port = serve->port && serve->port < UINT16_MAX ? serve->port + 1 : 0;
  int64_t page_port = options->page_port == PAGE_PORT_UNSET ? next_port : options->page_port;
  const char *page_address = options->page_address ? options->page_address : serve->address;
  Notice notice = {.title = options->title,
                   .store = host->store,
                   .maps = host->maps.maps,
                   .map_count = host->maps.count,
                   .terms = &options->terms,
                   .measure = options->by_place ? BY_PLACE : BY_SCORE,
                   .watched = serve->outputs.view};
  host->listener =
      listener_open(host->loop, serve->address, (int)serve->port, on_connection, host, host->error);
  if (host->listener)
    host->page = standings_page_open(event_loop_uv(host->loop), page_address, (int)page_port,
                                     &notice, host->error);
  if (host->page)
    host->outputs = trial_outputs_open(
        host->loop, &(OutputOptions){.record = serve->outputs.record}, false, host->error);
  if (!host->outputs)
    return false;
  text_format(addresses, "waiting for client connection on port %d\n",
              listener_port(host->listener));
  standings_page_add_addresses(host->page, addresses);
  return true;
}

/* All or nothing, so that no team is ever left with a token that was not printed. */
static bool prepare(Host *host) {
  Text news = {0};
  store_begin(host->store);
  bool ok = (!host->maps.count || (set_up_round(host) && open_doors(host, &news))) &&
            add_teams(host, &news) && file_print(text_span(&news), host->error);
  text_free(&news);
  return store_end(host->store, ok, host->error);
}

static const char *on_start(void *context, Trial *trial) {
  Host *host = context;
  standings_page_watch(host->page, trial);
  return trial_outputs_watch(host->outputs, trial);
}

/* Unlike other commands' lines these have no seed, since a terminal is often on show. */
static void on_end(void *context, const Trial *trial) {
  (void)context;
  const TrialSetup *setup = trial_setup(trial);
  Text lines = {0};
  for (int seat = 0; seat < setup->map->facts.seats; seat++) {
    const SeatResult *result = trial_result(trial, seat);
    text_format(&lines, "%s on ", setup->labels[seat]);
    text_add_printable(&lines, span_of(setup->map->name));
    text_add(&lines, ": ");
    text_add_decimal(&lines, result->score, SCORE_DECIMALS);
    text_add(&lines, " (");
    result_add_outcomes(&lines, result, setup->map->facts.runs);
    text_add(&lines, result->fault ? "): " : ")");
    text_add_printable(&lines, span_of(result->fault ? result->fault->reason : ""));
    text_add_char(&lines, '\n');
  }
  fputs(lines.data, stdout);
  fflush(stdout);
  text_free(&lines);
}

static void stop(void *context) {
  uv_stop(event_loop_uv(((Host *)context)->loop));
}

static void on_failure(void *context, const Error *error) {
  Host *host = context;
  host->failed = true;
  *host->error = *error;
  stop(host);
}

static bool serve(Host *host) {
  static const RoundHooks hooks = {on_start, on_end, on_failure};
  RoundPlan plan = {host->store, host->boards, host->board_count, host->options->terms,
                    host->options->serve.play.pace};
  host->round = round_create(host->loop, &plan, &hooks, host);
  event_loop_run(host->loop);
  size_t dropped = round_free(host->round);
  if (dropped)
    fprintf(stderr, "syrtis host: trials cut short, which their teams may play again: %zu\n",
            dropped);
  return !host->failed;
}

static bool open_and_serve(Host *host) {
  host->store = teams_open(host->options->store, host->error);
  if (!host->store)
    return false;
  host->loop = event_loop_create();
  event_loop_on_signal(host->loop, stop, host);
  bool ok = prepare(host) && (!host->maps.count || serve(host));
  event_loop_on_signal(host->loop, NULL, NULL);
  listener_close(host->listener);
  standings_page_close(host->page);
  Error later;
  if (host->outputs && !trial_outputs_close(host->outputs, ok ? host->error : &later))
    ok = false;
  event_loop_free(host->loop);
  store_close(host->store);
  /* Closing it sooner would drop SQLite's locks too. */
  if (host->lock_fd >= 0)
    close(host->lock_fd);
  return ok;
}

static int open_maps(Host *host, const StringList *operands) {
  PlayOptions *play = &host->options->serve.play;
  if (!map_list_open(&host->maps, operands, host->error))
    return EXIT_FAILED;
  host->options->terms.seed = play->seed;
  host->options->terms.seeds = play->seeds;
  return play_options_settle(play, host->maps.maps, host->maps.count, host->error) ? EXIT_DONE
                                                                                   : EXIT_USAGE;
}

int hosting_run(HostOptions *options, const StringList *maps, Error *error) {
  Host host = {.options = options, .lock_fd = -1, .error = error};
  int status = maps->count ? open_maps(&host, maps) : EXIT_DONE;
  if (status == EXIT_DONE && !open_and_serve(&host))
    status = EXIT_FAILED;
  free(host.boards);
  map_list_free(&host.maps);
  return status;
}
