#include "server/contest/round_setup.h"

#include "common/base/alloc.h"
#include "server/support/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>
#include <unistd.h>

bool round_add_listed_teams(Store *store, const char *path, Text *tokens, Error *error) {
  Text contents = {0};
  bool ok = file_read_text(path, &contents, error) &&
            (span_trim(text_span(&contents)).length || FAIL(error, "%s: names no team", path));
  Span rest = text_span(&contents);
  Span line;
  for (size_t number = 1; ok && span_line(&rest, &line); number++) {
    const char *name = alloc_format("%.*s", (int)line.length, line.data);
    ok = !span_trim(line).length || teams_register(store, &(StringList){.items = &name, .count = 1},
                                                   &(StringList){0}, tokens, error);
    if (!ok)
      error_prefix(error, "%s: line %zu", path, number);
    free((void *)name);
  }
  text_free(&contents);
  return ok;
}

/* Two hosts would each let a team use all its attempts. */
static bool lock_store(RoundPlan *plan, const char *path, Error *error) {
  plan->lock_fd = open(path, O_RDONLY | O_CLOEXEC);
  return !flock(plan->lock_fd, LOCK_EX | LOCK_NB) || errno != EWOULDBLOCK ||
         FAIL(error, "%s: another host is serving this round", path);
}

static bool add_boards(RoundPlan *plan, const PlayOptions *play, const MapList *maps, size_t index,
                       Error *error) {
  const Map *map = maps->maps[index];
  for (size_t earlier = 0; earlier < index; earlier++)
    if (!strcmp(maps->maps[earlier]->name, map->name))
      return FAIL(error, "%s and %s have the same name", maps->operands[earlier],
                  maps->operands[index]);
  Enrolled enrolled;
  if (!store_enrol_map(plan->store, map, index, play->seed.value, play->seeds, &enrolled, error))
    return false;
  if (enrolled.changed)
    fprintf(stderr, "syrtis host: %s has changed, so every team plays it again\n",
            maps->operands[index]);
  for (int64_t seed = 0; seed < play->seeds; seed++)
    plan->boards[plan->board_count++] =
        (Board){play_options_setup(play, map, (uint64_t)seed), enrolled.id};
  return true;
}

static bool mention_dropped_maps(Store *store, Error *error) {
  Text names = {0};
  bool ok = teams_list_dropped_maps(store, &names, error);
  if (names.length)
    fprintf(stderr, "syrtis host: out of the standings until they are named again: %s\n",
            names.data);
  text_free(&names);
  return ok;
}

bool round_set_up(RoundPlan *plan, const char *path, PlayOptions *play, const MapList *maps,
                  Error *error) {
  if (!lock_store(plan, path, error) || !teams_settle_terms(plan->store, &plan->terms, error))
    return false;
  play->seed = plan->terms.seed;
  play->seeds = plan->terms.seeds;
  plan->pace = play->pace;
  size_t board_count = maps->count * (size_t)play->seeds;
  if (board_count > BOARD_LIMIT)
    return FAIL(error, "maps times seeds is more than the limit of %d", BOARD_LIMIT);
  bool ok = play_options_agree(play, maps->maps, maps->count, plan->store, error) &&
            store_withdraw_all(plan->store, error) && teams_enrol(plan->store, error);
  plan->boards = NEW(Board, board_count);
  for (size_t i = 0; ok && i < maps->count; i++)
    ok = add_boards(plan, play, maps, i, error);
  return ok && mention_dropped_maps(plan->store, error);
}

void round_plan_free(RoundPlan *plan) {
  if (plan->lock_fd > 0)
    close(plan->lock_fd);
  free(plan->boards);
}
