#include "client/bots/lander/search.h"

#include "client/bots/lander/first_guess.h"
#include "common/base/alloc.h"

enum { SITES_TRIED = 4, SITES_AT_MOST = 12 };

/* A way to start the solver. Soft barriers make virtual force cheap, which favours haste. */
typedef struct Attempt {
  double slowness; /* the time allowed, against a rough estimate */
  double first_softness;
} Attempt;

/* A plan that cannot be flown may be a dead end, with a slower or a quicker way still open. */
static const Attempt ATTEMPTS[] = {{1, 0.5}, {2, 0.02}, {0.6, 0.1}, {3.5, 0.01}};

/* How far inside a wide pad the first guess aims, in metres. */
static const double AIM_INSET = 150;

typedef struct Site {
  LanderPad pad;
  Vec aim;
  double remoteness;
} Site;

/* Where the rocket would most easily come down. From orbit, a long glide is the cheapest. */
static double natural_x(const Task *task) {
  const LanderPhysics *physics = &task->physics;
  double speed = task->start.velocity.x, reach = speed * speed / (2 * lander_spare_push(task));
  if (physics->radius > 0 && task->mission->goal == LANDER_LEAST_FUEL)
    reach += 2 * speed * speed / physics->gravity;
  if (physics->radius > 0)
    reach = lesser(reach, lander_lap(physics) / 2);
  return task->start.position.x + copysign(reach, speed);
}

static int compare_sites(const void *a, const void *b) {
  const Site *first = a, *second = b;
  if (first->remoteness != second->remoteness)
    return first->remoteness < second->remoteness ? -1 : 1;
  return (first->aim.x > second->aim.x) - (first->aim.x < second->aim.x);
}

/* The nearest first. The caller frees them. */
static Site *list_sites(const Task *task, size_t *count) {
  const LanderMission *mission = task->mission;
  double lap = lander_lap(&task->physics), x = natural_x(task);
  int laps = lap > 0 ? 2 : 1;
  Site *sites = NEW(Site, mission->pad_count * laps);
  *count = 0;
  for (size_t i = 0; i < mission->pad_count; i++)
    for (int turn = 0; turn < laps; turn++) {
      LanderPad pad = mission->pads[i];
      double shift = lap > 0 ? lap * (floor((x - pad.left) / lap) + turn) : 0;
      pad = (LanderPad){pad.left + shift, pad.right + shift, pad.y};
      double inset = lesser((pad.right - pad.left) / 2, AIM_INSET);
      Vec aim = {clamp(x, pad.left + inset, pad.right - inset),
                 pad.y - lander_rounding_slack(mission)};
      sites[(*count)++] = (Site){pad, aim, fabs(aim.x - x)};
    }
  qsort(sites, *count, sizeof *sites, compare_sites);
  return sites;
}

/* Keeps in `best` whatever costs less than `least`, and gives the least cost. */
static double try_sites(Solver *solver, Task *task, double softness, Attempt attempt, double least,
                        Plan *best) {
  size_t count, tried = 0;
  Site *sites = list_sites(task, &count);
  Plan *plan = NEW(Plan, 1);
  for (size_t i = 0; i < count && i < SITES_AT_MOST && tried < SITES_TRIED && task->work_left > 0;
       i++) {
    if (!lander_first_guess(&solver->costing, task, sites[i].pad, sites[i].aim, attempt.slowness,
                            plan))
      continue;
    tried++;
    lander_solver_harden(solver, task, plan, attempt.first_softness, softness);
    if (lander_solver_score(solver, plan) < least) {
      least = lander_solver_score(solver, plan);
      lander_plan_copy(best, plan);
    }
  }
  free(plan);
  free(sites);
  return least;
}

double lander_search(Solver *solver, Task *task, double softness, Plan *best) {
  double least = INFINITY;
  for (size_t i = 0;
       i < COUNT_OF(ATTEMPTS) && !(least < INFINITY && lander_solver_is_flyable(best, softness));
       i++)
    least = try_sites(solver, task, softness, ATTEMPTS[i], least, best);
  return least;
}
