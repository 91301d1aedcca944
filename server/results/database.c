/* Opening, closing and transactions. */
#include "common/base/alloc.h"
#include "server/results/query.h"
#include "server/support/file.h"

#include <endian.h>
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

enum { APPLICATION_ID = 0x53797274 /* "Syrt" */, BUSY_TIMEOUT_MS = 60000 };

static const char schema[] =
    "CREATE TABLE rules (name TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;\n"
    "CREATE TABLE entries (\n"
    "  id INTEGER PRIMARY KEY, name TEXT NOT NULL, fingerprint TEXT NOT NULL,\n"
    "  counts INTEGER NOT NULL, since_ms INTEGER NOT NULL, UNIQUE (name, fingerprint));\n"
    "CREATE TABLE maps (\n"
    "  id INTEGER PRIMARY KEY, name TEXT NOT NULL, fingerprint TEXT NOT NULL,\n"
    "  counts INTEGER NOT NULL, since_ms INTEGER NOT NULL, position INTEGER NOT NULL,\n"
    "  game TEXT NOT NULL, seats INTEGER NOT NULL, worst_score REAL NOT NULL,\n"
    "  UNIQUE (name, fingerprint));\n"
    "CREATE TABLE seeds (\n"
    "  map_name TEXT NOT NULL, seed INTEGER NOT NULL, PRIMARY KEY (map_name, seed)) WITHOUT "
    "ROWID;\n"
    "CREATE TABLE results (\n"
    "  map INTEGER NOT NULL, seed INTEGER NOT NULL, entry INTEGER NOT NULL,\n"
    "  opponent INTEGER NOT NULL, seat INTEGER NOT NULL, attempt INTEGER NOT NULL,\n"
    "  score REAL NOT NULL, runs INTEGER NOT NULL, failures TEXT NOT NULL, fault TEXT,\n"
    "  delayed INTEGER NOT NULL, ended_ms INTEGER NOT NULL, cpu_s REAL, recording TEXT,\n"
    "  runs_json TEXT NOT NULL, log TEXT,\n"
    "  PRIMARY KEY (map, seed, entry, opponent, seat, attempt)) WITHOUT ROWID;\n";

static bool is_blank(Store *store) {
  return !QUERY(store, "SELECT count(*) FROM sqlite_master", "") &&
         !QUERY(store, "PRAGMA application_id", "");
}

static void check_version(Store *store) {
  int64_t version = QUERY(store, "PRAGMA user_version", "");
  if (QUERY(store, "PRAGMA application_id", "") != APPLICATION_ID)
    query_fail(store, "this is not a results store");
  else if (version > STORE_VERSION)
    query_fail(store,
               "this store has schema version %" PRId64 ", and this Syrtis reads up to version %d; "
               "use a later Syrtis",
               version, STORE_VERSION);
}

static void create_schema(Store *store) {
  char *marks = alloc_format("PRAGMA application_id = %d; PRAGMA user_version = %d", APPLICATION_ID,
                             STORE_VERSION);
  query_script(store, "BEGIN IMMEDIATE");
  /* Another process may have been quicker. */
  if (is_blank(store)) {
    query_script(store, schema);
    query_script(store, marks);
  }
  query_script(store, "COMMIT");
  free(marks);
}

/* Even a reader asks to write, where it may: it must tidy up after a writer that was killed. */
static void connect_to_file(Store *store, StoreAccess mode) {
  /* SQLite gives "", ":memory:" and "file:..." meanings of their own. */
  char *path = alloc_format("%s%s", *store->path == '/' ? "" : "./", store->path);
  int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX;
  char *folder = file_folder(path);
  /* SQLite would try again read-only, and report only that the file is missing. */
  if (mode == STORE_READ ? access(path, R_OK) : access(folder, W_OK))
    query_fail(store, "%s", strerror(errno));
  else if (sqlite3_open_v2(path, &store->database,
                           flags | (mode == STORE_WRITE ? SQLITE_OPEN_CREATE : 0), NULL))
    query_fail(store, "cannot open it: %s", strerror(sqlite3_system_errno(store->database)));
  else
    sqlite3_busy_timeout(store->database, BUSY_TIMEOUT_MS);
  free(folder);
  free(path);
  query_script(store, "PRAGMA trusted_schema = OFF");
}

Store *store_open(const char *path, StoreAccess access, Error *error) {
  Store *store = NEW(Store, 1);
  store->path = alloc_string(path);
  connect_to_file(store, access);
  if (access == STORE_WRITE && is_blank(store))
    create_schema(store);
  check_version(store);
  if (access == STORE_READ)
    query_script(store, "PRAGMA query_only = ON");
  if (query_ok(store, error))
    return store;
  store_close(store);
  return NULL;
}

void store_close(Store *store) {
  if (!store)
    return;
  for (size_t i = 0; i < store->prepared_count; i++)
    sqlite3_finalize(store->prepared[i].statement);
  /* At rest a store is one plain file, which opens on read-only media too. This fails, without
   * harm, while another process has it open. */
  if (store->logging_ahead) {
    sqlite3_busy_timeout(store->database, 0);
    sqlite3_exec(store->database, "PRAGMA journal_mode = DELETE", NULL, NULL, NULL);
  }
  sqlite3_close(store->database);
  free(store->prepared);
  free(store->path);
  free(store);
}

bool store_has_signature(const char *path) {
  enum { APPLICATION_ID_OFFSET = 68 };
  uint32_t header[APPLICATION_ID_OFFSET / 4 + 1];
  FILE *file = fopen(path, "rbe");
  bool found = file && fread(header, sizeof header, 1, file) &&
               be32toh(header[APPLICATION_ID_OFFSET / 4]) == APPLICATION_ID;
  if (file)
    fclose(file);
  return found;
}

void store_begin(Store *store) {
  /* With a write-ahead log, storing a trial waits neither for the disk nor for readers. SQLite does
   * not wait for the lock that the switch needs, so a failed one is tried again next time. */
  if (!store->logging_ahead && !store->depth)
    store->logging_ahead =
        !sqlite3_exec(store->database, "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL",
                      NULL, NULL, NULL);
  if (!store->depth++)
    QUERY(store, "BEGIN IMMEDIATE", "");
}

bool store_end(Store *store, bool ok, Error *error) {
  bool outermost = !--store->depth;
  if (ok && outermost)
    QUERY(store, "COMMIT", "");
  ok = query_ok(store, error) && ok;
  if (!ok && outermost)
    sqlite3_exec(store->database, "ROLLBACK", NULL, NULL, NULL);
  return ok;
}
