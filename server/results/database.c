/* Opening, closing and transactions. A store keeps SQLite's plain rollback journal, which unlike a
 * write-ahead log needs no shared memory, and so works on network file systems. */
#include "common/base/alloc.h"
#include "server/results/schema.h"
#include "server/support/file.h"
#include "server/support/paths.h"
#include "server/support/signatures.h"

#include <errno.h>
#include <unistd.h>
#include <uv.h>

static void disconnect(Store *store) {
  for (size_t i = 0; i < store->prepared_count; i++)
    sqlite3_finalize(store->prepared[i].statement);
  store->prepared_count = 0;
  sqlite3_close(store->database);
  store->database = NULL;
}

static void connect_to(Store *store, const char *path, int flags) {
  if (sqlite3_open_v2(path, &store->database, flags | SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX,
                      NULL))
    query_fail(store, "cannot open it: %s", strerror(sqlite3_system_errno(store->database)));
  store_set_patience(store, STORE_PATIENCE_MS);
  query_script(store, "PRAGMA trusted_schema = OFF");
}

/* Syrtis 0.1.0 left a write-ahead log when it was killed. Under an exclusive lock, SQLite can take
 * that in without shared memory. */
static void take_in_log(Store *store) {
  query_script(store, "PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = DELETE; "
                      "PRAGMA locking_mode = NORMAL");
}

/* Carries on with a private copy, which SQLite removes when it is closed. */
static void take_snapshot(Store *store) {
  if (store->failed)
    return;
  Store copy = {.path = store->path};
  connect_to(&copy, "", 0);
  sqlite3_backup *backup = sqlite3_backup_init(copy.database, "main", store->database, "main");
  int status = backup ? sqlite3_backup_step(backup, -1) : SQLITE_ERROR;
  sqlite3_backup_finish(backup);
  if (status != SQLITE_DONE)
    query_fail(store, "cannot make a temporary copy of it: %s", sqlite3_errstr(status));
  disconnect(store);
  store->database = copy.database;
}

static bool copy_file(const char *from, const char *to) {
  uv_fs_t request;
  int status = uv_fs_copyfile(NULL, &request, from, to, UV_FS_COPYFILE_FICLONE, NULL);
  uv_fs_req_cleanup(&request);
  errno = -status;
  return status ? status == UV_ENOENT : !chmod(to, S_IRUSR | S_IWUSR);
}

/* Tidying up after a writer that was killed means writing, so where the store cannot be written it
 * is done on a copy. */
static void recover_elsewhere(Store *store, const char *path) {
  static const char *const endings[] = {"", "-journal", "-wal"};
  disconnect(store);
  store->failed = false;
  char *real = path_resolve(path);
  char *folder = path_make_temporary_folder();
  bool copied = folder != NULL;
  for (size_t i = 0; copied && i < COUNT_OF(endings); i++) {
    char *from = alloc_format("%s%s", real, endings[i]);
    char *to = alloc_format("%s/store%s", folder, endings[i]);
    copied = copy_file(from, to);
    free(from);
    free(to);
  }
  if (copied) {
    char *copy = alloc_format("%s/store", folder);
    connect_to(store, copy, 0);
    take_in_log(store);
    take_snapshot(store);
    free(copy);
  } else {
    query_fail(store, "cannot make a temporary copy of it: %s", strerror(errno));
  }
  if (folder)
    path_remove(folder);
  free(folder);
  free(real);
}

/* A reader never changes a store's version: the Syrtis that wrote it may still be at work. */
static void open_to_read(Store *store, const char *path, StoreAccess mode) {
  connect_to(store, path, 0);
  int64_t version = schema_version(store);
  if (store->failed &&
      (store->failure_code == SQLITE_READONLY || store->failure_code == SQLITE_CANTOPEN ||
       store->failure_code == SQLITE_IOERR)) {
    recover_elsewhere(store, path);
    version = schema_version(store);
  } else if (version < STORE_VERSION || mode == STORE_SNAPSHOT) {
    take_snapshot(store);
  }
  if (!version)
    query_fail(store, "this is not a results store");
  if (version < STORE_VERSION)
    schema_upgrade(store);
  query_script(store, "PRAGMA query_only = ON");
}

static void open_to_write(Store *store, const char *path) {
  bool has_log = store_keeps_log(path);
  connect_to(store, path, SQLITE_OPEN_CREATE);
  if (has_log)
    take_in_log(store);
  if (schema_version(store) < STORE_VERSION)
    schema_upgrade(store);
}

Store *store_open(const char *given, StoreAccess mode, Error *error) {
  Store *store = NEW(Store, 1);
  store->path = alloc_string(given);
  /* SQLite gives "", ":memory:" and "file:..." meanings of their own. */
  char *path = alloc_format("%s%s", *given == '/' ? "" : "./", given);
  char *folder = file_folder(path);
  char *real = path_resolve(path);
  store->folder = file_folder(real);
  free(real);
  /* SQLite would try again read-only, and report only that the file is missing. */
  if (mode == STORE_WRITE ? access(folder, W_OK) : access(path, R_OK))
    query_fail(store, "%s", strerror(errno));
  else if (mode == STORE_WRITE)
    open_to_write(store, path);
  else
    open_to_read(store, path, mode);
  free(folder);
  free(path);
  if (query_ok(store, error))
    return store;
  store_close(store);
  return NULL;
}

void store_close(Store *store) {
  if (!store)
    return;
  disconnect(store);
  free(store->prepared);
  free(store->path);
  free(store->folder);
  free(store);
}

void store_make_private(Store *store) {
  if (!store->failed && chmod(sqlite3_db_filename(store->database, "main"), S_IRUSR | S_IWUSR))
    query_fail(store, "cannot make it private, as a secret seed needs: %s", strerror(errno));
}

void store_set_patience(Store *store, int wait_ms) {
  if (store->database)
    sqlite3_busy_timeout(store->database, wait_ms);
}

bool store_was_busy(const Store *store) {
  return store->failure_code == SQLITE_BUSY;
}

void store_begin(Store *store) {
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
