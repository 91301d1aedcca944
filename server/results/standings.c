#include "server/results/standings.h"

#include "common/base/alloc.h"
#include "server/results/ranking.h"
#include "server/results/settings.h"
#include "server/results/trial_rows.h"
#include "server/results/twins.h"

#include <math.h>

/* With this many maps, each is one sample. With fewer, each of their seeds is. */
enum { MAPS_FOR_SAMPLES = 10, FINALISTS = 2 };

/* One contender on the map and seed that is being read. */
typedef struct SeedTotal {
  int64_t id;
  Contender *contender;
  double score; /* in SCORE_UNITS */
  int64_t played;
  int64_t met[TURNOUT_KINDS]; /* of those, against entries with each turnout */
} SeedTotal;

typedef struct Reader {
  Store *store;
  Standings *standings;
  Contender *field;  /* those still in */
  SeedTotal *totals; /* theirs, by id */
  size_t count;
  int64_t samples;
  int64_t turnouts[TURNOUT_KINDS]; /* how many of them have each */
} Reader;

static void read_rules(Store *store, Standings *standings) {
  sqlite3_stmt *row = query_start(store, "SELECT name, value FROM rules ORDER BY name", "");
  while (query_next(store, row)) {
    text_add_listed(&standings->rules, query_text(row, 0));
    text_format(&standings->rules, ": %s", query_text(row, 1));
    if (!strcmp(query_text(row, 0), CUT_RULE))
      standings->cut = fmin(fmax(sqlite3_column_double(row, 1), 0), 1);
  }
}

static void read_settings(Store *store, Standings *standings) {
  sqlite3_stmt *row = query_start(
      store, "SELECT value FROM settings WHERE name = '" TITLE_SETTING "' AND value != ''", "");
  while (query_next(store, row)) {
    free(standings->title);
    standings->title = alloc_string(query_text(row, 0));
  }
  if (standings->measure == AS_STORED)
    standings->measure = QUERY(store,
                               "SELECT value = '" RANKING_BY_PLACE
                               "' FROM settings WHERE name = '" RANKING_SETTING "'",
                               "")
                             ? BY_PLACE
                             : BY_SCORE;
  standings->has_teams =
      QUERY(store, "SELECT EXISTS (SELECT * FROM terms) OR EXISTS (SELECT * FROM teams)", "");
  standings->open = standings->has_teams && !QUERY(store, "SELECT closed FROM terms", "");
}

static void read_field(Store *store, Standings *standings) {
  size_t capacity = 0;
  sqlite3_stmt *row = query_start(store,
                                  "SELECT name, game, id, seats, worst_score FROM maps "
                                  "WHERE counts ORDER BY position, name",
                                  "");
  while (query_next(store, row)) {
    RESERVE(standings->maps, capacity, standings->map_count + 1);
    standings->maps[standings->map_count++] =
        (StandingsMap){.name = alloc_string(query_text(row, 0)),
                       .stored_name = alloc_string(query_text(row, 0)),
                       .game = alloc_string(query_text(row, 1)),
                       .id = sqlite3_column_int64(row, 2),
                       .seats = sqlite3_column_int(row, 3),
                       .worst_score = sqlite3_column_double(row, 4)};
    standings->has_duels |= sqlite3_column_int(row, 3) > 1;
  }
  capacity = 0;
  row = query_start(store,
                    "SELECT name, id, ifnull(turnout, 0) FROM entries LEFT JOIN teams USING (name) "
                    "WHERE counts ORDER BY name",
                    "");
  while (query_next(store, row)) {
    RESERVE(standings->entries, capacity, standings->count + 1);
    standings->entries[standings->count++] =
        (Standing){.name = alloc_string(query_text(row, 0)),
                   .id = sqlite3_column_int64(row, 1),
                   .turnout = (unsigned)sqlite3_column_int(row, 2) % TURNOUT_KINDS,
                   .by_map = NEW(MapScore, standings->map_count)};
    if (standings->count > ENTRY_LIMIT ||
        standings->count * standings->map_count > STANDINGS_CELL_LIMIT)
      query_fail(store, "it is past the limit of %d entries, or of %d entries times maps",
                 ENTRY_LIMIT, STANDINGS_CELL_LIMIT);
  }
}

static int by_id(const void *left, const void *right) {
  int64_t a = ((const SeedTotal *)left)->id;
  int64_t b = ((const SeedTotal *)right)->id;
  return (a > b) - (a < b);
}

static int by_score(const void *left, const void *right) {
  double a = ((const SeedTotal *)left)->score;
  double b = ((const SeedTotal *)right)->score;
  return (a > b) - (a < b);
}

static SeedTotal *find_total(const Reader *reader, int64_t id) {
  return bsearch(&(SeedTotal){.id = id}, reader->totals, reader->count, sizeof(SeedTotal), by_id);
}

#define SEAT_ROWS                                                                                  \
  "runs, failures, fault, delayed, seat, runs_crc FROM trials "                                    \
  "CROSS JOIN seats INDEXED BY seats_for_standings ON trial = id WHERE map = ? AND seed = ?"

/* Beside min(), SQLite takes the other columns from the row of the best attempt. Only a solo map
 * has several attempts, and there the rows come in their groups without sorting. A trial's first
 * seat comes just before its second. */
static void read_results(Reader *reader, const StandingsMap *map, int64_t seed) {
  enum { ENTRY, OPPONENT, SCORE, ATTEMPTS, RUNS, FAILURES, FAULT, DELAYED, SEAT, RUNS_CRC };
  sqlite3_stmt *row = query_start(
      reader->store,
      map->seats > 1 ? "SELECT entry, iif(seat, first_entry, second_entry), score, 1, " SEAT_ROWS
                     : "SELECT entry, 0, min(score), count(*), " SEAT_ROWS " GROUP BY first_entry",
      "ii", map->id, seed);
  double previous_score = 0;
  while (query_next(reader->store, row)) {
    SeedTotal *total = find_total(reader, sqlite3_column_int64(row, ENTRY));
    SeedTotal *opponent =
        map->seats > 1 ? find_total(reader, sqlite3_column_int64(row, OPPONENT)) : total;
    if (!total || !opponent)
      continue;
    Standing *standing = total->contender->standing;
    total->met[opponent->contender->standing->turnout]++;
    standing->results_hash += twins_hash(map->id, seed, sqlite3_column_int(row, SEAT),
                                         sqlite3_column_int64(row, RUNS_CRC));
    double score = sqlite3_column_double(row, SCORE);
    if (sqlite3_column_int(row, SEAT))
      records_add_game(&standing->record, score, &opponent->contender->standing->record,
                       previous_score);
    previous_score = score;
    reader->standings->has_attempts |= sqlite3_column_int(row, ATTEMPTS) > 1;
    total->score += round(score * SCORE_UNITS);
    total->played++;
    standing->runs += sqlite3_column_int(row, RUNS);
    standing->successes += sqlite3_column_int(row, RUNS) -
                           causes_count(&standing->causes, span_of(query_text(row, FAILURES)));
    standing->delayed += sqlite3_column_int(row, DELAYED);
    if (sqlite3_column_type(row, FAULT) != SQLITE_NULL && !standing->faults++)
      standing->fault = alloc_string(query_text(row, FAULT));
  }
}

/* Those who tie share the mean of their places. */
static void turn_scores_into_places(Reader *reader) {
  SeedTotal *totals = reader->totals;
  qsort(totals, reader->count, sizeof(SeedTotal), by_score);
  for (size_t first = 0, end = 0; first < reader->count;) {
    for (end = first + 1; end < reader->count && totals[end].score == totals[first].score;)
      end++;
    for (double place = (double)(first + 1 + end) / 2; first < end; first++)
      totals[first].score = place * SCORE_UNITS;
  }
  qsort(totals, reader->count, sizeof(SeedTotal), by_id);
}

/* Gives how many of its unplayed trials the entry wins or shares, and adds their score. */
static int64_t award_walkovers(const Reader *reader, const StandingsMap *map, SeedTotal *total) {
  Standing *standing = total->contender->standing;
  int64_t awarded = 0;
  for (Turnout other = TURNOUT_NONE; other < standing->turnout; other++)
    awarded += map->seats * reader->turnouts[other] - total->met[other];
  if (standing->turnout == TURNOUT_WAITED) {
    int64_t shared =
        map->seats * (reader->turnouts[TURNOUT_WAITED] - 1) - total->met[TURNOUT_WAITED];
    total->score += (double)shared * round(map->worst_score * SCORE_UNITS / 2);
    awarded += shared;
  }
  standing->walkovers += awarded;
  standing->by_map[map - reader->standings->maps].played += awarded;
  return awarded;
}

static void read_seed(Reader *reader, size_t map_index, int64_t seed) {
  Standings *standings = reader->standings;
  const StandingsMap *map = &standings->maps[map_index];
  int64_t planned = map->seats > 1 ? 2 * ((int64_t)reader->count - 1) : 1;
  read_results(reader, map, seed);
  for (SeedTotal *total = reader->totals; total < reader->totals + reader->count; total++) {
    int64_t settled = total->played + (map->seats > 1 ? award_walkovers(reader, map, total) : 0);
    int64_t missing = planned > settled ? planned - settled : 0;
    total->score += (double)missing * round(map->worst_score * SCORE_UNITS);
    standings->missing += missing;
  }
  if (standings->measure == BY_PLACE)
    turn_scores_into_places(reader);
  for (SeedTotal *total = reader->totals; total < reader->totals + reader->count; total++) {
    Standing *standing = total->contender->standing;
    total->contender->samples[reader->samples % SAMPLE_LIMIT] += total->score;
    standing->by_map[map_index].score += total->score;
    standing->by_map[map_index].played += total->played;
    standing->played += total->played;
    standing->planned += planned;
    *total = (SeedTotal){.id = total->id, .contender = total->contender};
  }
}

static void read_map(Reader *reader, size_t index, bool is_one_sample) {
  StandingsMap *map = &reader->standings->maps[index];
  sqlite3_stmt *row = query_start(reader->store, SELECT_SEEDS, "s", map->stored_name);
  for (; query_next(reader->store, row); map->seeds++) {
    read_seed(reader, index, sqlite3_column_int64(row, 0));
    reader->samples += !is_one_sample;
  }
  reader->samples += is_one_sample;
  for (size_t i = 0; i < reader->count; i++) {
    reader->field[i].standing->by_map[index].score /= SCORE_UNITS;
    reader->field[i].standing->maps = index + 1;
  }
}

/* Ranks those who are still in on the maps from `first` up to `end`. */
static void rank_on_maps(Reader *reader, size_t first, size_t end) {
  reader->samples = 0;
  for (size_t i = 0; i < reader->count; i++) {
    reader->field[i] = (Contender){.standing = reader->field[i].standing};
    reader->totals[i] =
        (SeedTotal){.id = reader->field[i].standing->id, .contender = &reader->field[i]};
  }
  qsort(reader->totals, reader->count, sizeof(SeedTotal), by_id);
  for (size_t map = first; map < end; map++)
    read_map(reader, map, end - first >= MAPS_FOR_SAMPLES);
  ranking_settle(reader->field, reader->count, reader->samples);
}

/* Whoever ties with the last to go through goes through too. */
static size_t survivors(const Reader *reader) {
  size_t leaving = (size_t)fmax(1, floor((double)reader->count * reader->standings->cut + 1e-9));
  size_t staying = reader->count >= leaving + FINALISTS ? reader->count - leaving : FINALISTS;
  size_t count = 0;
  while (count < reader->count && (size_t)reader->field[count].standing->rank <= staying)
    count++;
  return count;
}

static void rank(Reader *reader) {
  const Standings *standings = reader->standings;
  if (!standings->cut || !standings->map_count) {
    rank_on_maps(reader, 0, standings->map_count);
    return;
  }
  for (size_t heat = 0; heat < standings->map_count && !standings->missing; heat++) {
    rank_on_maps(reader, heat, heat + 1);
    reader->count = survivors(reader);
  }
}

static int best_first(const void *left, const void *right) {
  const Standing *a = left;
  const Standing *b = right;
  return a->rank != b->rank ? a->rank - b->rank : strcmp(a->name, b->name);
}

static Fate fate_of(const Standings *standings, const Standing *entry) {
  if (!standings->cut)
    return FATE_NONE;
  if (entry->maps < standings->entries->maps)
    return FATE_OUT;
  return standings->missing ? FATE_PLAYING : entry->rank == 1 ? FATE_WINNER : FATE_FINALIST;
}

static void rank_and_sort(Store *store, Standings *standings) {
  Reader reader = {.store = store,
                   .standings = standings,
                   .field = NEW(Contender, standings->count),
                   .totals = NEW(SeedTotal, standings->count),
                   .count = standings->count};
  for (size_t i = 0; i < standings->count; i++) {
    reader.field[i].standing = &standings->entries[i];
    reader.turnouts[standings->entries[i].turnout]++;
  }
  rank(&reader);
  free(reader.field);
  free(reader.totals);
  qsort(standings->entries, standings->count, sizeof(Standing), best_first);
  for (size_t i = 0; i < standings->count; i++) {
    causes_sort(&standings->entries[i].causes);
    standings->entries[i].fate = fate_of(standings, &standings->entries[i]);
    *hash_map_at(&standings->places, (uint64_t)standings->entries[i].id) = i + 1;
  }
  twins_link(standings);
}

bool standings_read(Standings *standings, Store *store, Measure measure, Error *error) {
  *standings = (Standings){.measure = measure, .title = alloc_string("Standings")};
  /* One snapshot, though a tournament may be writing. */
  query_script(store, "SAVEPOINT standings");
  read_rules(store, standings);
  read_settings(store, standings);
  /* Heats were decided by scores. */
  if (standings->cut)
    standings->measure = BY_SCORE;
  read_field(store, standings);
  if (standings->count && !store->failed)
    rank_and_sort(store, standings);
  standings->open |= !standings->has_teams && standings->missing;
  bool ok = query_ok(store, error);
  sqlite3_exec(store->database, "RELEASE standings", NULL, NULL, NULL);
  return ok;
}

const Standing *standings_find(const Standings *standings, int64_t id) {
  const HashMap *places = &standings->places;
  uint64_t place = places->count ? hash_map_find(places, (uint64_t)id)->value : 0;
  return place ? &standings->entries[place - 1] : NULL;
}

void standings_conceal(Standings *standings) {
  standings->concealed = true;
  for (size_t i = 0; i < standings->map_count; i++) {
    free(standings->maps[i].name);
    standings->maps[i].name = alloc_format("%s %zu", standings->maps[i].game, i + 1);
  }
  for (size_t i = 0; i < standings->count; i++) {
    free(standings->entries[i].fault);
    standings->entries[i].fault = NULL;
  }
}

void standings_free(Standings *standings) {
  for (size_t i = 0; i < standings->count; i++) {
    Standing *standing = &standings->entries[i];
    causes_free(&standing->causes);
    free(standing->by_map);
    free(standing->name);
    free(standing->fault);
  }
  for (size_t i = 0; i < standings->map_count; i++) {
    free(standings->maps[i].name);
    free(standings->maps[i].stored_name);
    free(standings->maps[i].game);
  }
  free(standings->entries);
  free(standings->places.entries);
  free(standings->maps);
  free(standings->title);
  text_free(&standings->rules);
  *standings = (Standings){0};
}
