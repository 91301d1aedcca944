#include "server/contest/season/fixtures.h"

#include "common/base/alloc.h"

void fixtures_init(Fixtures *fixtures, Scheduler *scheduler) {
  fixtures->scheduler = scheduler;
  TAILQ_INIT(&fixtures->waiting);
  TAILQ_INIT(&fixtures->started);
}

void fixtures_clear(Fixtures *fixtures) {
  TAILQ_CONCAT(&fixtures->started, &fixtures->waiting, link);
  for (Fixture *each = TAILQ_FIRST(&fixtures->started), *next; each; each = next) {
    next = TAILQ_NEXT(each, link);
    fixtures_end(fixtures, each);
  }
}

Heat *fixtures_open_heat(Purpose purpose, const MapPool *pool, uint64_t turn, uint64_t seed,
                         Error *error) {
  SeasonStage stage = purpose == PURPOSE_RATING  ? STAGE_RATED
                      : purpose == PURPOSE_FINAL ? STAGE_FINAL
                                                 : STAGE_UNRATED;
  DrawnMap drawn;
  if (!map_pool_draw(pool, turn, seed, stage, &drawn, error))
    return NULL;
  Heat *heat = NEW(Heat, 1);
  *heat = (Heat){.purpose = purpose, .drawn = drawn, .seed = seed, .users = 1};
  return heat;
}

void fixtures_leave_heat(Fixtures *fixtures, Heat *heat) {
  if (--heat->users)
    return;
  if (heat->challenger) {
    heat->challenger->challenging = false;
    heat->challenger->users--;
  }
  if (heat->drawn.generated) {
    scheduler_forget_map(fixtures->scheduler, heat->drawn.map);
    map_free(heat->drawn.map);
  }
  free(heat);
}

void fixtures_add(Fixtures *fixtures, Heat *heat, Player *first, Player *second) {
  Fixture *fixture = NEW(Fixture, 1);
  *fixture = (Fixture){.heat = heat, .seats = {first, second}};
  heat->users++;
  first->users++;
  if (second)
    second->users++;
  if (heat->purpose == PURPOSE_CHECK || heat->purpose == PURPOSE_RATING)
    TAILQ_INSERT_HEAD(&fixtures->waiting, fixture, link);
  else
    TAILQ_INSERT_TAIL(&fixtures->waiting, fixture, link);
}

Fixture *fixtures_start(Fixtures *fixtures) {
  Fixture *fixture = TAILQ_FIRST(&fixtures->waiting);
  if (fixture) {
    TAILQ_REMOVE(&fixtures->waiting, fixture, link);
    TAILQ_INSERT_TAIL(&fixtures->started, fixture, link);
  }
  return fixture;
}

void fixtures_end(Fixtures *fixtures, Fixture *fixture) {
  TAILQ_REMOVE(&fixtures->started, fixture, link);
  for (int seat = 0; seat < SEAT_LIMIT && fixture->seats[seat]; seat++)
    fixture->seats[seat]->users--;
  fixtures_leave_heat(fixtures, fixture->heat);
  free(fixture);
}

TrialKey heat_trial_key(const Heat *heat, const Player *first, const Player *second) {
  return (TrialKey){.map = heat->drawn.id,
                    .seed = heat->seed,
                    .entries = {first->entry, second ? second->entry : 0}};
}
