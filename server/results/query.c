#include "server/results/query.h"

#include "common/base/alloc.h"

#include <stdarg.h>
#include <stdio.h>
#include <time.h>

void query_fail(Store *store, const char *format, ...) {
  if (store->failed)
    return;
  store->failed = true;
  store->failure_code = 0;
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(store->failure.message, sizeof store->failure.message, format, arguments);
  va_end(arguments);
  error_prefix(&store->failure, "%s", store->path);
}

static void fail_in_sqlite(Store *store) {
  int code = sqlite3_errcode(store->database);
  int cause = sqlite3_system_errno(store->database);
  if (code == SQLITE_NOTADB)
    query_fail(store, "this is not a results store");
  else if ((code == SQLITE_IOERR || code == SQLITE_CANTOPEN) && cause)
    query_fail(store, "%s: %s", sqlite3_errmsg(store->database), strerror(cause));
  else
    query_fail(store, "%s", sqlite3_errmsg(store->database));
  store->failure_code = code;
}

bool query_ok(Store *store, Error *error) {
  if (!store->failed)
    return true;
  *error = store->failure;
  store->failed = false;
  for (size_t i = 0; i < store->prepared_count; i++)
    sqlite3_reset(store->prepared[i].statement);
  return false;
}

static sqlite3_stmt *prepare(Store *store, const char *sql) {
  for (size_t i = 0; i < store->prepared_count; i++)
    if (store->prepared[i].sql == sql)
      return store->prepared[i].statement;
  sqlite3_stmt *statement = NULL;
  if (sqlite3_prepare_v2(store->database, sql, -1, &statement, NULL)) {
    fail_in_sqlite(store);
    return NULL;
  }
  RESERVE(store->prepared, store->prepared_capacity, store->prepared_count + 1);
  store->prepared[store->prepared_count++] = (Prepared){sql, statement};
  return statement;
}

sqlite3_stmt *query_start(Store *store, const char *sql, const char *types, ...) {
  sqlite3_stmt *statement = store->failed ? NULL : prepare(store, sql);
  va_list arguments;
  va_start(arguments, types);
  for (int i = 0; statement && types[i]; i++) {
    if (types[i] == 'i')
      sqlite3_bind_int64(statement, i + 1, va_arg(arguments, int64_t));
    else if (types[i] == 'd')
      sqlite3_bind_double(statement, i + 1, va_arg(arguments, double));
    else /* NOLINTNEXTLINE(performance-no-int-to-ptr): SQLite's own constant */
      sqlite3_bind_text(statement, i + 1, va_arg(arguments, const char *), -1, SQLITE_TRANSIENT);
  }
  va_end(arguments);
  return statement;
}

bool query_next(Store *store, sqlite3_stmt *statement) {
  int status = store->failed ? SQLITE_DONE : sqlite3_step(statement);
  if (status == SQLITE_ROW)
    return true;
  if (status != SQLITE_DONE)
    fail_in_sqlite(store);
  sqlite3_reset(statement);
  return false;
}

int64_t query_finish(Store *store, sqlite3_stmt *statement) {
  int64_t value = 0;
  while (query_next(store, statement))
    value = sqlite3_column_int64(statement, 0);
  return value;
}

void query_script(Store *store, const char *sql) {
  if (!store->failed && sqlite3_exec(store->database, sql, NULL, NULL, NULL))
    fail_in_sqlite(store);
}

const char *query_text(sqlite3_stmt *statement, int column) {
  const unsigned char *text = sqlite3_column_text(statement, column);
  return text ? (const char *)text : "";
}

int64_t query_now_ms(void) {
  struct timespec now;
  clock_gettime(CLOCK_REALTIME, &now);
  return now.tv_sec * INT64_C(1000) + now.tv_nsec / 1000000;
}
