#include "server/results/teams.h"

#include "server/net/secret.h"
#include "server/results/query.h"

#include <ctype.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

enum { DEFAULT_ATTEMPTS = 1, DEFAULT_CONNECTIONS = 4 };

Store *teams_open(const char *path, Error *error) {
  int created = open(path, O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, 0600);
  if (created >= 0)
    close(created);
  Store *store = store_open(path, STORE_WRITE, error);
  if (!store)
    return NULL;
  if (store_agree(store, "format", "hosted", error))
    return store;
  store_close(store);
  return NULL;
}

static bool read_name(const char *given, char *name, Error *error) {
  Span trimmed = span_trim(span_of(given));
  bool is_text = span_utf8_length(trimmed) == trimmed.length;
  for (size_t i = 0; i < trimmed.length; i++)
    is_text &= !iscntrl((unsigned char)trimmed.data[i]);
  if (!trimmed.length || trimmed.length > TEAM_NAME_LIMIT || !is_text)
    return FAIL(error,
                "a team's name is 1 to %d bytes of UTF-8 without tabs or other control "
                "characters, not %s",
                TEAM_NAME_LIMIT, span_quote(span_of(given)).text);
  snprintf(name, TEAM_NAME_LIMIT + 1, "%.*s", (int)trimmed.length, trimmed.data);
  return true;
}

static bool give_token(Store *store, const char *given, bool renewing, Text *tokens, Error *error) {
  char name[TEAM_NAME_LIMIT + 1];
  if (!read_name(given, name, error))
    return false;
  bool known = QUERY(store, "SELECT count(*) FROM teams WHERE name = ?", "s", name);
  if (known != renewing)
    return known || FAIL(error, "there is no team named \"%s\"", name);
  Secret token;
  if (!secret_create(&token, error))
    return false;
  QUERY(store, "INSERT OR REPLACE INTO teams VALUES (?, ?)", "ss", name,
        secret_hash(span_of(token.hex)).hex);
  text_format(tokens, "token %s %s\n", token.hex, name);
  if (QUERY(store, "SELECT count(*) FROM teams", "") > TEAM_LIMIT)
    return FAIL(error, "that is more teams than the limit of %d", TEAM_LIMIT);
  return store_enrol_entry(store, name, "", &(Enrolled){0}, error);
}

bool teams_register(Store *store, const StringList *names, const StringList *renewed, Text *tokens,
                    Error *error) {
  store_begin(store);
  bool ok = true;
  for (size_t i = 0; ok && i < renewed->count; i++)
    ok = give_token(store, renewed->items[i], true, tokens, error);
  for (size_t i = 0; ok && i < names->count; i++)
    ok = give_token(store, names->items[i], false, tokens, error);
  return store_end(store, ok, error);
}

bool teams_enrol(Store *store, Error *error) {
  store_begin(store);
  bool ok = true;
  sqlite3_stmt *row = query_start(store, "SELECT name FROM teams", "");
  while (query_next(store, row))
    ok = ok && store_enrol_entry(store, query_text(row, 0), "", &(Enrolled){0}, error);
  return store_end(store, ok, error);
}

bool teams_find(Store *store, Span token, TeamLookup *found, Error *error) {
  enum { HASH, ENTRY, NAME };
  *found = (TeamLookup){0};
  Fingerprint hash = secret_hash(token);
  sqlite3_stmt *row = query_start(
      store, "SELECT token_hash, id, name FROM teams JOIN entries USING (name) WHERE counts", "");
  for (; query_next(store, row); found->team_count++) {
    if (secret_hash_matches(&hash, query_text(row, HASH))) {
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

bool teams_settle_terms(Store *store, Terms *terms, Error *error) {
  store_begin(store);
  Terms stored = read_terms(store);
  bool ok = settle_seed(&terms->seed, stored.seed, error);
  terms->seeds = terms->seeds ? terms->seeds : stored.seeds;
  terms->attempts = terms->attempts ? terms->attempts : stored.attempts;
  terms->connections = terms->connections ? terms->connections : stored.connections;
  terms->closed |= stored.closed;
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
  *count = QUERY(
      store,
      "SELECT (SELECT count(*) FROM trials WHERE map = ?1 AND seed = ?2 AND first_entry = ?3) + "
      "(SELECT count(*) FROM trials WHERE ?4 AND map = ?1 AND seed = ?2 AND second_entry = ?3)",
      "iiii", map, (int64_t)seed, entry, (int64_t)two_seats);
  return query_ok(store, error);
}
