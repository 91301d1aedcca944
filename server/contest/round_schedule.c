#include "server/contest/round_schedule.h"

#include "common/base/alloc.h"

static bool is_duel(const Board *board) {
  return board->setup.map->facts.seats > 1;
}

static bool count_results(const Schedule *schedule, const Board *board, const Team *team,
                          int64_t *count, Error *error) {
  return teams_count_results(schedule->store, board->map_id, board->setup.seed, team->entry,
                             is_duel(board), count, error);
}

static bool add_team(Schedule *schedule, const TeamLookup *found, Error *error) {
  Team *team = NEW(Team, 1);
  *team = (Team){.entry = found->entry,
                 .name = alloc_string(found->name),
                 .taken = NEW(uint16_t, schedule->board_count),
                 .delays = NEW(uint8_t, schedule->board_count),
                 .field = found->field,
                 .turnout = found->turnout,
                 .waited_in_vain = found->turnout == TURNOUT_WAITED};
  RESERVE(schedule->teams, schedule->seen_capacity, schedule->seen_count + 1);
  schedule->teams[schedule->seen_count++] = team;
  for (size_t i = 0; i < schedule->board_count; i++) {
    int64_t count = 0;
    if (!count_results(schedule, &schedule->boards[i], team, &count, error))
      return false;
    team->taken[i] = (uint16_t)count;
  }
  return true;
}

bool schedule_recount(Schedule *schedule, Team *team, Error *error) {
  for (size_t i = 0; team->field != schedule->field && i < schedule->board_count; i++) {
    int64_t count = 0;
    if (!is_duel(&schedule->boards[i]))
      continue;
    if (!count_results(schedule, &schedule->boards[i], team, &count, error))
      return false;
    for (size_t k = 0; k < schedule->duel_count; k++) {
      const Booking *duel = &schedule->duels[k];
      count += duel->board == i && (duel->teams[0] == team || duel->teams[1] == team);
    }
    team->taken[i] = (uint16_t)count;
  }
  /* One that is under way may be against a removed team, so the count is not yet for good. */
  if (!team->connections)
    team->field = schedule->field;
  return true;
}

/* Asks the store each time, since teams are added and removed, and tokens renewed, while a round is
 * on. */
bool schedule_find_team(Schedule *schedule, Span token, Team **team, Error *error) {
  TeamLookup found;
  *team = NULL;
  if (!teams_find(schedule->store, token, &found, error))
    return false;
  schedule->team_count = found.team_count;
  schedule->field = found.field;
  if (!found.entry)
    return true;
  size_t index = 0;
  while (index < schedule->seen_count && schedule->teams[index]->entry != found.entry)
    index++;
  if (index == schedule->seen_count && !add_team(schedule, &found, error))
    return false;
  *team = schedule->teams[index];
  return schedule_recount(schedule, *team, error);
}

bool schedule_refresh(Schedule *schedule, Error *error) {
  Team *nobody = NULL;
  return schedule_find_team(schedule, span_of(""), &nobody, error);
}

/* Counted from 0; `attempts` once all are used. */
static int64_t present_attempt(const Schedule *schedule, const Team *team) {
  int64_t least = schedule->attempts;
  for (size_t i = 0; i < schedule->board_count; i++)
    if (!is_duel(&schedule->boards[i]) && team->taken[i] < least)
      least = team->taken[i];
  return least;
}

static bool solo_is_due(const Schedule *schedule, const Team *team, size_t board, int64_t attempt) {
  return !is_duel(&schedule->boards[board]) && attempt < schedule->attempts &&
         team->taken[board] == attempt;
}

static int64_t duels_left(const Schedule *schedule, const Team *team, size_t board) {
  int64_t left = SEAT_LIMIT * (schedule->team_count - 1) - team->taken[board];
  return is_duel(&schedule->boards[board]) && left > 0 ? left : 0;
}

int64_t schedule_trials_left(const Schedule *schedule, const Team *team) {
  int64_t attempt = present_attempt(schedule, team);
  int64_t left = 0;
  for (size_t i = 0; i < schedule->board_count; i++)
    left += solo_is_due(schedule, team, i, attempt) + duels_left(schedule, team, i);
  return left;
}

bool schedule_book_solo(Schedule *schedule, Team *team, Booking *booking) {
  int64_t attempt = present_attempt(schedule, team);
  for (size_t i = 0; i < schedule->board_count; i++) {
    if (solo_is_due(schedule, team, i, attempt)) {
      team->taken[i]++;
      *booking = (Booking){i, {team}};
      return true;
    }
  }
  return false;
}

static TrialKey key_of(const Schedule *schedule, const Booking *booking) {
  const Board *board = &schedule->boards[booking->board];
  TrialKey key = {.map = board->map_id, .seed = board->setup.seed};
  for (int seat = 0; seat < SEAT_LIMIT && booking->teams[seat]; seat++)
    key.entries[seat] = booking->teams[seat]->entry;
  return key;
}

/* `duel_count` if it is not under way. */
static size_t duel_index(const Schedule *schedule, const Booking *booking) {
  size_t index = 0;
  while (index < schedule->duel_count &&
         memcmp(&schedule->duels[index], booking, sizeof *booking) != 0)
    index++;
  return index;
}

bool schedule_book_duel(Schedule *schedule, Team *first, Team *second, Booking *booking,
                        Error *error) {
  *booking = (Booking){0};
  for (size_t i = 0; first != second && i < SEAT_LIMIT * schedule->board_count; i++) {
    Booking duel = {i / SEAT_LIMIT, {i % 2 ? second : first, i % 2 ? first : second}};
    if (!duels_left(schedule, first, duel.board) || !duels_left(schedule, second, duel.board) ||
        duel_index(schedule, &duel) < schedule->duel_count)
      continue;
    TrialKey key = key_of(schedule, &duel);
    TrialState state;
    if (!store_find_trial(schedule->store, &key, &state, error))
      return false;
    if (!state.played || state.delayed) {
      first->taken[duel.board]++;
      second->taken[duel.board]++;
      RESERVE(schedule->duels, schedule->duel_capacity, schedule->duel_count + 1);
      *booking = schedule->duels[schedule->duel_count++] = duel;
      break;
    }
  }
  return true;
}

/* Attempts are numbered as they are stored, so that one lost to a restart leaves no gap. */
TrialKey schedule_key(const Schedule *schedule, const Booking *booking) {
  TrialKey key = key_of(schedule, booking);
  key.attempt = is_duel(&schedule->boards[booking->board]) ? 0 : NEXT_ATTEMPT;
  return key;
}

void schedule_settle(Schedule *schedule, const Booking *booking, bool used_attempt) {
  size_t index = duel_index(schedule, booking);
  if (index < schedule->duel_count)
    schedule->duels[index] = schedule->duels[--schedule->duel_count];
  for (int seat = 0; !used_attempt && seat < SEAT_LIMIT && booking->teams[seat]; seat++)
    booking->teams[seat]->taken[booking->board]--;
}

void schedule_free(Schedule *schedule) {
  for (size_t i = 0; i < schedule->seen_count; i++) {
    free(schedule->teams[i]->name);
    free(schedule->teams[i]->taken);
    free(schedule->teams[i]->delays);
    free(schedule->teams[i]);
  }
  free((void *)schedule->teams);
  free(schedule->duels);
}
