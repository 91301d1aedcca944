/* SQL on a store, for the code that knows its schema. The first failure sticks: later queries do
 * nothing and give no rows, until query_ok() reports it. */
#pragma once

#include "server/results/store.h"

#include <sqlite3.h>

typedef struct Prepared {
  const char *sql;
  sqlite3_stmt *statement;
} Prepared;

struct Store {
  sqlite3 *database;
  char *path;
  char *folder; /* resolved */
  int depth;    /* of store_begin() */
  Prepared *prepared;
  size_t prepared_count, prepared_capacity;
  bool failed;
  Error failure;
  int failure_code; /* SQLite's, of the last failure; otherwise 0 */
};

/* `sql` is a string constant. `types` has a letter for each argument, bound from ?1 on: "i" for
 * int64_t, "d" for double, "s" for a string or NULL. Strings are copied. */
sqlite3_stmt *query_start(Store *store, const char *sql, const char *types, ...);

/* False after the last row. Always read to the end, or the store stays locked. */
bool query_next(Store *store, sqlite3_stmt *statement);

/* Runs it to its end, and gives the first column of its last row, or 0. */
int64_t query_finish(Store *store, sqlite3_stmt *statement);
#define QUERY(store, ...) query_finish((store), query_start((store), __VA_ARGS__))

/* Several statements, without arguments. */
void query_script(Store *store, const char *sql);

/* Never NULL; valid until the next row. */
const char *query_text(sqlite3_stmt *statement, int column);

__attribute__((format(printf, 2, 3))) void query_fail(Store *store, const char *format, ...);

/* Entries, maps, settings and trials carry this time, so that a merge can keep the newer of two. */
int64_t query_now_ms(void);

/* Before a secret is written: only its owner may then read the file. */
void store_make_private(Store *store);

/* Reports a failure since the last call, and forgets it. */
bool query_ok(Store *store, Error *error);
