#include "tests/contest/arena.h"

#include "server/support/file.h"

#include <sqlite3.h>
#include <stdlib.h>
#include <sys/stat.h>

#define FORMAT_COMMAND()                                                                           \
  va_list arguments;                                                                               \
  va_start(arguments, format);                                                                     \
  const char *command = formatted_list(format, arguments);                                         \
  va_end(arguments)

void arena_write_maps(void) {
  scratch_file("noughts.json", "{\"game\": \"tictactoe\"}");
  scratch_file(
      "pegs.json",
      "{\"game\": \"mastermind\", \"pegs\": 3, \"colours\": 4, \"guesses\": 10, \"secrets\": 3}");
  scratch_file(
      "more-pegs.json",
      "{\"game\": \"mastermind\", \"pegs\": 3, \"colours\": 5, \"guesses\": 10, \"secrets\": 3}");
  const char *vehicle =
      "{\"maxSpeed\": 20, \"accel\": 20, \"brake\": 3, \"turn\": 20, \"hardTurn\": 60, "
      "\"rotAccel\": 120, \"frontView\": 60, \"rearView\": 30}";
  scratch_file(
      "dash.json",
      formatted(
          "{\"size\": 200, \"timeLimit\": 4000, \"vehicleParams\": %s, \"martianParams\": %s, "
          "\"craters\": [], \"boulders\": [], \"runs\": [{\"vehicle\": {\"x\": -15, \"y\": 0, "
          "\"dir\": 0}, \"enemies\": []}]}",
          vehicle, vehicle));
}

Finished arena_run(const char *format, ...) {
  FORMAT_COMMAND();
  return shell_run("cd %s && %s", scratch_path("."), command);
}

Started arena_start(const char *format, ...) {
  FORMAT_COMMAND();
  return shell_start("env -C %s %s", scratch_path("."), command);
}

Finished arena_do(const char *format, ...) {
  FORMAT_COMMAND();
  Finished finished = arena_run("%s", command);
  ck_assert_msg(!finished.status, "%.500s: status %d: %.1500s", command, finished.status,
                finished.err);
  return finished;
}

void arena_write_script(const char *name, const char *body) {
  ck_assert(!chmod(scratch_file(name, formatted("#!/bin/bash\n%s\n", body)), 0755));
}

void arena_write_driver(const char *name, const char *prelude) {
  arena_write_script(name, formatted("%s\nexec 3<>\"/dev/tcp/${@: -2:1}/${@: -1}\"\n"
                                     "while read -r -d ';' message <&3; do\n"
                                     "  [[ $message != T* ]] || printf 'a;ok;' >&3\n"
                                     "done",
                                     prelude));
}

const char *arena_standing(const char *store, const char *bot) {
  const char *out = arena_do("syrtis standings --json %s", store).out;
  const char *found = strstr(out, formatted("\"bot\":\"%s\"", bot));
  ck_assert_msg(found != NULL, "no %s in %.1500s", bot, out);
  while (found > out && found[-1] != '\n')
    found--;
  return formatted("%.*s", (int)strcspn(found, "\n"), found);
}

double arena_number(const char *json, const char *key) {
  const char *member = formatted("\"%s\":", key);
  ASSERT_CONTAINS(json, member);
  return strtod(strstr(json, member) + strlen(member), NULL);
}

static int keep_first_column(void *last, int count, char **values, char **names) {
  (void)count, (void)names;
  *(const char **)last = formatted("%s", values[0] ? values[0] : "");
  return 0;
}

const char *arena_query(const char *store, const char *sql) {
  sqlite3 *database = NULL;
  const char *last = "";
  sqlite3_open(scratch_path(store), &database);
  int status = sqlite3_exec(database, sql, keep_first_column, (void *)&last, NULL);
  ck_assert_msg(!status, "%.200s: %s", sql, sqlite3_errmsg(database));
  sqlite3_close(database);
  return last;
}

int arena_count_processes(const char *mark) {
  int count = 0;
  for (const char *const *path = paths_matching("/proc/[0-9]*/cmdline"); *path; path++) {
    Text line = {0};
    file_read(*path, TEXT_FILE_LIMIT, &line, &(Error){0});
    count += memmem(text_string(&line), line.length, mark, strlen(mark)) != NULL;
    text_free(&line);
  }
  return count;
}
