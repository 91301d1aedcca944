#include "server/contest/round_setup.h"

#include "common/base/alloc.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>
#include <unistd.h>

/* Two hosts would each let a team use all its attempts. */
static bool lock_store(RoundPlan *plan, const char *path, Error *error) {
  plan->lock_fd = open(path, O_RDONLY | O_CLOEXEC);
  return !flock(plan->lock_fd, LOCK_EX | LOCK_NB) || errno != EWOULDBLOCK ||
         FAIL(error, "%s: another host is serving this round", path);
}

static bool add_boards(RoundPlan *plan, const PlayOptions *play, const MapList *maps, size_t index,
                       Error *error) {
  const Map *map = maps->maps[index];
  Enrolled enrolled;
  if (!play_options_enrol_map(play, map, index, plan->store, &enrolled, error))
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

/* Closing is for good, and a map that is new or changed would have no results. */
static bool check_same_maps(Store *store, const MapList *maps, bool was_closed, Error *error) {
  Text differing = {0};
  bool ok = store_compare_maps(store, maps->maps, maps->count, &differing, error);
  if (ok && differing.length)
    ok = FAIL(error, "%s. These are new, changed or left out: %s",
              was_closed
                  ? "the round is closed, so its maps can no longer change"
                  : "--close cannot also change the maps; name those that were played, or none",
              differing.data);
  text_free(&differing);
  return ok;
}

bool round_set_up(RoundPlan *plan, const char *path, PlayOptions *play, const MapList *maps,
                  Error *error) {
  bool was_closed = false;
  if (!lock_store(plan, path, error) ||
      !teams_settle_terms(plan->store, &plan->terms, &was_closed, error))
    return false;
  if (!maps->count)
    return true;
  if (plan->terms.closed && !check_same_maps(plan->store, maps, was_closed, error))
    return false;
  if (was_closed)
    return play_options_agree(play, maps->maps, maps->count, plan->store, error);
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
