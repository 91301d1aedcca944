#include "client/bots/platformer/search.h"

/* In frames of physics. A slice is one reply's share, and takes up to about 10 ms. The rest are the
 * budgets of whole phases. */
enum {
  PREPARATION_SLICE = 150000,
  BEAM_SLICE = 80000,
  GREEDY_SLICE = 20000, /* its large tables make a frame dearer */
  HASTY_GREEDY_WORK = 200000,
  GREEDY_WORK = 3000000,
  NARROW_WORK = 500000,
  WIDE_WORK = 8000000,
  CHASE_WORK = 3000000, /* more found no faster catch on 130 hard chases */
  PROVISIONAL_WORK = 1000000,
  NOVELTY_WORK = 4000000,
};

/* Keeps only `best` and the problem's distance estimates. */
static void stop(Search *search) {
  search->phase = PHASE_IDLE;
  platformer_greedy_free(&search->greedy);
  platformer_beam_free(&search->beam);
}

/* A route that reaches a guessed top speed will show that the guess is wrong, and be replaced. */
static bool is_provisional(const Search *search) {
  const SearchProblem *problem = &search->problem;
  return problem->wary && platformer_reaches_top_speed(problem->level, problem->start.body,
                                                       problem->start_frame, &search->best);
}

/* The greedy search keeps the first way to each state, not the fastest. So it may run out of time
 * on a level that can be won, if the estimate is anywhere near the time that is left. */
static bool is_short_of_time(const Search *search) {
  const SearchProblem *problem = &search->problem;
  int left = problem->level->frame_limit - problem->start_frame;
  int needed = platformer_problem_estimate(problem, &problem->start, problem->start_frame) /
               DISTANCE_PER_FRAME;
  return needed > left / 2 && needed < 2 * left;
}

/* With a route in hand, only the order of the coins is left for a greedy search to find out. */
static bool is_hasty(const Search *search) {
  return search->hasty || (search->best.count && !search->problem.stop_count);
}

static bool is_worthwhile(const Search *search, SearchPhase phase) {
  if (phase == PHASE_UNTIMED)
    return search->gave_up && !is_hasty(search) && search->problem.level->part_count &&
           search->problem.level->goal != GOAL_CATCH;
  if (phase == PHASE_NARROW && !search->best.count)
    return is_short_of_time(search);
  if (phase > search->last_phase || search->exact)
    return false;
  /* Being first in a place means little where the time or the coins in hand matter. */
  if (phase == PHASE_NOVELTY &&
      (search->problem.timed || search->problem.stop_count || is_provisional(search)))
    return false;
  return phase == PHASE_GREEDY || search->best.count;
}

static int beam_work(const Search *search) {
  if (search->phase != PHASE_WIDE)
    return search->phase == PHASE_NARROW ? NARROW_WORK : NOVELTY_WORK;
  if (is_provisional(search))
    return PROVISIONAL_WORK;
  /* The top speed has been corrected after a whole wide search before, and may be again. */
  if (search->wary && search->finished_wary_beam)
    return WIDE_WORK / 2;
  return search->problem.level->goal == GOAL_CATCH ? CHASE_WORK : WIDE_WORK;
}

static void enter(Search *search, SearchPhase phase) {
  int frame_to_beat =
      search->best.count ? route_end(&search->best) : search->problem.level->frame_limit + 1;
  if (phase == PHASE_UNTIMED && !is_worthwhile(search, phase))
    phase = PHASE_NARROW;
  /* Only a timed problem gets to that phase, and it is timed again afterwards. */
  if (phase == PHASE_UNTIMED || search->phase == PHASE_UNTIMED)
    search->problem.timed = phase != PHASE_UNTIMED;
  search->phase = phase;
  platformer_beam_free(&search->beam);
  if (!is_worthwhile(search, phase))
    stop(search);
  else if (phase < PHASE_NARROW)
    platformer_greedy_start(&search->greedy, &search->problem,
                            is_hasty(search) ? HASTY_GREEDY_WORK : GREEDY_WORK);
  else
    platformer_beam_start(&search->beam, &search->problem,
                          phase == PHASE_NOVELTY ? BEAM_NEWEST_FIRST : BEAM_NEAREST_FIRST,
                          frame_to_beat, beam_work(search));
}

void platformer_search_offer(Search *search, const Level *level, const Attempt *from,
                             const Route *route) {
  Attempt end = *from;
  platformer_follow(level, &end, route, route_end(route));
  if (!end.won || (search->best.count && end.frame >= route_end(&search->best)))
    return;
  route_restart(&search->best, from->frame);
  for (int frame = from->frame; frame < end.frame; frame++)
    platformer_route_add(&search->best, route_keys(route, frame), 1);
}

void platformer_search_start(Search *search, const Level *level, const Attempt *from,
                             const Route *known, SearchPhase first, SearchPhase last) {
  stop(search);
  search->last_phase = last;
  search->exact = false;
  route_restart(&search->best, from->frame);
  platformer_search_offer(search, level, from, known);
  platformer_problem_start(&search->problem, level, from);
  search->problem.wary = search->wary;
  search->phase = first;
  search->is_preparing = true;
}

void platformer_search_slice(Search *search) {
  if (search->phase == PHASE_IDLE)
    return;
  if (search->is_preparing) {
    if (!platformer_problem_prepare(&search->problem, PREPARATION_SLICE))
      return;
    search->is_preparing = false;
    enter(search, search->phase);
    if (search->phase == PHASE_IDLE)
      return;
  }
  bool is_greedy = search->phase < PHASE_NARROW;
  SearchStatus status = is_greedy
                            ? platformer_greedy_work(&search->greedy, GREEDY_SLICE, &search->found)
                            : platformer_beam_work(&search->beam, BEAM_SLICE, &search->found);
  if (status == SEARCH_WORKING)
    return;
  if (status == SEARCH_FOUND && (!search->best.count || search->found.count < search->best.count))
    platformer_route_copy(&search->best, &search->found);
  if (is_greedy)
    search->gave_up = status == SEARCH_FAILED && search->greedy.open.count;
  search->finished_wary_beam |= search->phase == PHASE_WIDE && search->wary;
  search->exact = !is_greedy && search->beam.exact;
  enter(search, search->phase + 1);
}

void platformer_search_free(Search *search) {
  stop(search);
  platformer_problem_free(&search->problem);
  free(search->best.keys);
  free(search->found.keys);
}
