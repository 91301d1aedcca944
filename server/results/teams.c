#include "server/results/teams.h"

#include "common/base/alloc.h"
#include "common/base/random.h"
#include "server/net/secret.h"
#include "server/results/query.h"

#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

enum { DEFAULT_ATTEMPTS = 1, DEFAULT_CONNECTIONS = 4 };

Store *teams_open(const char *path, const char *format, Error *error) {
  int created = open(path, O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, 0600);
  if (created >= 0)
    close(created);
  Store *store = store_open(path, STORE_WRITE, error);
  if (!store)
    return NULL;
  if (store_agree(store, FORMAT_RULE, format, error))
    return store;
  store_close(store);
  return NULL;
}

/* A removed team keeps its row, without a token. */
#define IS_IN "token_hash != ''"

typedef enum Change { RENEW, REMOVE, ADD, ADD_FROM_ROSTER } Change;

typedef struct Register {
  Store *store;
  /* Each team's name as it is stored, which in an old store may be any form, and its normal form.
   */
  Strings stored, normal;
  bool closed;
  Text *tokens;
} Register;

static bool give_token(Register *teams, const char *name, Error *error) {
  Secret token;
  if (!secret_create(&token, error))
    return false;
  QUERY(teams->store,
        "INSERT INTO teams (name, token_hash) VALUES (?1, ?2) ON CONFLICT DO UPDATE SET token_hash "
        "= ?2",
        "ss", name, secret_hash(span_of(token.hex)).hex);
  text_format(teams->tokens, "token %s %s\n", token.hex, name);
  if (QUERY(teams->store, "SELECT count(*) FROM teams WHERE " IS_IN, "") > TEAM_LIMIT)
    return FAIL(error, "that is more teams than the limit of %d", TEAM_LIMIT);
  return store_enrol_entry(teams->store, name, "", &(Enrolled){0}, error);
}

static void remove_team(Store *store, const char *name) {
  QUERY(store, "UPDATE teams SET token_hash = '' WHERE name = ?", "s", name);
  QUERY(store, "UPDATE entries SET counts = 0, since_ms = ?2 WHERE name = ?1", "si", name,
        query_now_ms());
}

/* The very spelling comes first, since an old store may hold two forms of one name. */
static const char *stored_name(const Register *teams, const char *given, const char *normal) {
  if (strings_have(&teams->stored, given))
    return given;
  for (size_t i = 0; i < teams->normal.count; i++)
    if (!strcmp(teams->normal.items[i], normal))
      return teams->stored.items[i];
  return NULL;
}

static bool change_team(Register *teams, const char *given, const char *normal, Change change,
                        Error *error) {
  const char *name = stored_name(teams, given, normal);
  bool is_in = name && QUERY(teams->store, "SELECT " IS_IN " FROM teams WHERE name = ?", "s", name);
  if (name && !is_in && change == ADD_FROM_ROSTER) {
    fprintf(stderr, "\"%s\" was removed and stays out; --team brings it back\n", name);
    return true;
  }
  if (change >= ADD ? is_in : change == REMOVE && name && !is_in)
    return true;
  if (!name && !team_name_check(normal, error))
    return false;
  if (change < ADD && !is_in)
    return FAIL(error, "there is no team named \"%s\"", normal);
  if (teams->closed)
    return FAIL(error, "the round is closed, so its teams can no longer change: \"%s\"", normal);
  if (change == REMOVE) {
    remove_team(teams->store, name);
    return true;
  }
  if (!name) {
    strings_add(&teams->normal, normal);
    name = strings_add(&teams->stored, normal);
  }
  return give_token(teams, name, error);
}

static bool change_each(Register *teams, const char *const *names, size_t count, Change change,
                        Error *error) {
  bool ok = true;
  for (size_t i = 0; ok && i < count; i++) {
    char *normal = team_name_normal(names[i]);
    ok = change_team(teams, names[i], normal, change, error);
    free(normal);
  }
  return ok;
}

bool teams_change(Store *store, const TeamChanges *changes, Text *tokens, Error *error) {
  store_begin(store);
  Register teams = {
      .store = store, .closed = QUERY(store, "SELECT closed FROM terms", ""), .tokens = tokens};
  for (sqlite3_stmt *row = query_start(store, "SELECT name FROM teams", "");
       query_next(store, row);)
    strings_take(&teams.normal, team_name_normal(strings_add(&teams.stored, query_text(row, 0))));
  bool ok = change_each(&teams, changes->removed.items, changes->removed.count, REMOVE, error) &&
            change_each(&teams, changes->renewed.items, changes->renewed.count, RENEW, error) &&
            change_each(&teams, changes->added.items, changes->added.count, ADD, error) &&
            change_each(&teams, (const char *const *)changes->roster.items, changes->roster.count,
                        ADD_FROM_ROSTER, error);
  strings_free(&teams.stored);
  strings_free(&teams.normal);
  return store_end(store, ok, error);
}

bool teams_enrol(Store *store, Error *error) {
  store_begin(store);
  bool ok = true;
  sqlite3_stmt *row = query_start(store, "SELECT name FROM teams WHERE " IS_IN, "");
  while (query_next(store, row))
    ok = ok && store_enrol_entry(store, query_text(row, 0), "", &(Enrolled){0}, error);
  /* Version 1 kept no turnout. */
  QUERY(store,
        "UPDATE teams SET turnout = ?1 WHERE turnout < ?1 AND "
        "name IN (SELECT name FROM entries WHERE id IN (SELECT entry FROM seats))",
        "i", (int64_t)TURNOUT_CAME);
  return store_end(store, ok, error);
}

bool teams_set_turnout(Store *store, const char *name, Turnout turnout, Error *error) {
  QUERY(store, "UPDATE teams SET turnout = ?2 WHERE name = ?1", "si", name, (int64_t)turnout);
  return query_ok(store, error);
}

bool teams_find(Store *store, Span token, TeamLookup *found, Error *error) {
  enum { HASH, ENTRY, NAME, TURNOUT };
  *found = (TeamLookup){0};
  Fingerprint hash = secret_hash(token);
  sqlite3_stmt *row = query_start(
      store,
      "SELECT token_hash, id, name, turnout FROM teams JOIN entries USING (name) WHERE counts", "");
  for (; query_next(store, row); found->team_count++) {
    found->field += random_next(&(Random){(uint64_t)sqlite3_column_int64(row, ENTRY)});
    if (secret_hash_matches(&hash, query_text(row, HASH))) {
      found->turnout = (Turnout)sqlite3_column_int(row, TURNOUT);
      found->entry = sqlite3_column_int64(row, ENTRY);
      snprintf(found->name, sizeof found->name, "%s", query_text(row, NAME));
    }
  }
  return query_ok(store, error);
}

static Terms read_terms(Store *store) {
  enum { SEED, SEEDS, ATTEMPTS, CONNECTIONS, CLOSED };
  Terms terms = {.seeds = 1, .attempts = DEFAULT_ATTEMPTS, .connections = DEFAULT_CONNECTIONS};
  sqlite3_stmt *row =
      query_start(store, "SELECT seed, seeds, attempts, connections, closed FROM terms", "");
  while (query_next(store, row))
    terms = (Terms){.seed = {(uint64_t)sqlite3_column_int64(row, SEED), true},
                    .seeds = sqlite3_column_int64(row, SEEDS),
                    .attempts = sqlite3_column_int64(row, ATTEMPTS),
                    .connections = sqlite3_column_int64(row, CONNECTIONS),
                    .closed = sqlite3_column_int(row, CLOSED)};
  return terms;
}

static bool settle_seed(Seed *seed, Seed stored, Error *error) {
  if (stored.given && seed->given && stored.value != seed->value)
    return FAIL(error, "this round was begun with another seed; leave out --seed to keep it");
  if (stored.given)
    *seed = stored;
  bool ok = seed->given || secret_fill(&seed->value, sizeof seed->value, error);
  seed->given = true;
  return ok;
}

static bool differs(int64_t given, int64_t stored) {
  return given && given != stored;
}

/* Closing is for good, so it may not add or withdraw seeds that nobody could then play. */
static bool check_finality(const Terms *given, const Terms *stored, Error *error) {
  if (stored->closed &&
      (differs(given->seeds, stored->seeds) || differs(given->attempts, stored->attempts) ||
       differs(given->connections, stored->connections)))
    return FAIL(
        error,
        "the round is closed, so --seeds, --attempts and --connections can no longer change");
  if (given->closed && stored->seed.given && differs(given->seeds, stored->seeds))
    return FAIL(error,
                "--close cannot also change --seeds; first open the round with the new value");
  return true;
}

bool teams_settle_terms(Store *store, Terms *terms, bool *was_closed, Error *error) {
  store_begin(store);
  Terms stored = read_terms(store);
  *was_closed = stored.closed;
  bool ok = check_finality(terms, &stored, error) && settle_seed(&terms->seed, stored.seed, error);
  if (ok && !stored.seed.given)
    store_make_private(store);
  terms->seeds = terms->seeds ? terms->seeds : stored.seeds;
  terms->attempts = terms->attempts ? terms->attempts : stored.attempts;
  terms->connections = terms->connections ? terms->connections : stored.connections;
  terms->closed |= stored.closed;
  if (!stored.closed)
    QUERY(store, "INSERT OR REPLACE INTO terms VALUES (1, ?, ?, ?, ?, ?)", "iiiii",
          (int64_t)terms->seed.value, terms->seeds, terms->attempts, terms->connections,
          (int64_t)terms->closed);
  return store_end(store, ok, error);
}

bool teams_list_dropped_maps(Store *store, Text *names, Error *error) {
  sqlite3_stmt *row = query_start(store,
                                  "SELECT name FROM maps WHERE id IN (SELECT map FROM trials) "
                                  "EXCEPT SELECT name FROM maps WHERE counts",
                                  "");
  while (query_next(store, row))
    text_add_listed(names, query_text(row, 0));
  return query_ok(store, error);
}

bool teams_count_results(Store *store, int64_t map, uint64_t seed, int64_t entry, bool two_seats,
                         int64_t *count, Error *error) {
  *count =
      two_seats
          ? QUERY(store,
                  "SELECT count(*) FROM trials WHERE map = ?1 AND seed = ?2 AND NOT delayed AND "
                  "?3 IN (first_entry, second_entry) AND (SELECT counts FROM entries "
                  "WHERE entries.id = iif(first_entry = ?3, second_entry, first_entry))",
                  "iii", map, (int64_t)seed, entry)
          : QUERY(store,
                  "SELECT count(*) FROM trials WHERE map = ? AND seed = ? AND first_entry = ? AND "
                  "NOT delayed",
                  "iii", map, (int64_t)seed, entry);
  return query_ok(store, error);
}

bool teams_has(Store *store, int64_t entry, bool *is_in, Error *error) {
  *is_in = QUERY(store, "SELECT counts FROM entries WHERE id = ?", "i", entry);
  return query_ok(store, error);
}
