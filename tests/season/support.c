#include "tests/season/support.h"

#include "common/base/alloc.h"

#include <signal.h>
#include <unistd.h>

enum { PATIENCE_S = 120, PAUSE_US = 20000, OK = 200, CREATED = 201 };

Finished run_beside(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const char *command = formatted_list(format, arguments);
  va_end(arguments);
  return shell_run("cd %s && %s", scratch_path("."), command);
}

const char *add_team(const char *name) {
  Finished added = run_beside("syrtis season --store season.db --team '%s'", name);
  if (added.status)
    give_up("cannot add %s: %s", name, added.err);
  return formatted("%.32s", added.out + strlen("token "));
}

Served serve_season(const char *options) {
  Started process = shell_start("syrtis season --store %s -p 0 --upload-gap 0 %s",
                                scratch_path("season.db"), options);
  const char *port = shell_await_text(process.out_path, "season at http://127.0.0.1:");
  return (Served){process, (int)strtol(port, NULL, 10)};
}

void stop_season(Served season) {
  Finished stopped = shell_stop(season.process, SIGTERM);
  if (stopped.status)
    give_up("the season ended with status %d: %s", stopped.status, stopped.err);
}

Answer ask(Served season, const char *token, const char *line, const char *body) {
  const char *headers = token ? formatted("Authorization: Bearer %s\r\n", token) : "";
  return page_read(page_send(season.port, line, headers, body));
}

static void delete_json(int status, void *json) {
  (void)status;
  cJSON_Delete(json);
}

static const cJSON *parse(const char *text) {
  cJSON *json = cJSON_Parse(text);
  if (!json)
    give_up("this is not JSON: %s", text);
  on_exit(delete_json, json);
  return json;
}

const cJSON *ask_json(Served season, const char *token, const char *path) {
  Answer answer = ask(season, token, formatted("GET %s", path), "");
  if (answer.status != OK)
    give_up("%s: %d %s", path, answer.status, answer.body);
  return parse(answer.body);
}

static void pause_or_give_up(double start, const char *awaited, const char *last) {
  if (seconds_now() - start > PATIENCE_S)
    give_up("waited in vain for %s: %s", awaited, last);
  usleep(PAUSE_US);
}

const char *await_answer(Served season, const char *token, const char *path, const char *wanted) {
  for (double start = seconds_now();;) {
    const char *body = ask(season, token, formatted("GET %s", path), "").body;
    if (strstr(body, wanted))
      return body;
    pause_or_give_up(start, wanted, body);
  }
}

static int id_of(Answer answer) {
  if (answer.status != CREATED)
    give_up("an upload got %d %s", answer.status, answer.body);
  return (int)number_at(parse(answer.body), "id");
}

int upload(Served season, const char *token, const char *name, const char *contents) {
  return id_of(ask(season, token, formatted("POST /api/submissions?name=%s", name), contents));
}

int upload_file(Served season, const char *token, const char *path) {
  Finished sent = run_beside("curl -sSf --noproxy '*' -H 'Authorization: Bearer %s' --data-binary "
                             "@%s 'http://127.0.0.1:%d/api/submissions?name=%s'",
                             token, path, season.port, basename(path));
  return id_of((Answer){sent.status ? 0 : CREATED, "", sent.status ? sent.err : sent.out});
}

const cJSON *await_verdict(Served season, const char *token, int id) {
  for (double start = seconds_now();;) {
    const cJSON *submission = ask_json(season, token, formatted("/api/submissions/%d", id));
    const char *state = string_at(submission, "state");
    if (strcmp(state, "queued") != 0 && strcmp(state, "checking") != 0)
      return submission;
    pause_or_give_up(start, "a verdict", string_at(submission, "log"));
  }
}

const cJSON *await_trials(Served season, const char *bot, int trials) {
  for (double start = seconds_now();; pause_or_give_up(start, "trials", bot))
    for (const cJSON *row = ask_json(season, NULL, "/api/standings")->child; row; row = row->next)
      if (!strcmp(string_at(row, "bot"), bot) && number_at(row, "trials") >= trials)
        return row;
}

double number_at(const cJSON *object, const char *key) {
  return cJSON_GetNumberValue(cJSON_GetObjectItem(object, key));
}

const char *string_at(const cJSON *object, const char *key) {
  const char *value = cJSON_GetStringValue(cJSON_GetObjectItem(object, key));
  return value ? value : "";
}

const char *tictactoe_bot(const char *each_turn) {
  return formatted("import os, socket, sys, time\n"
                   "server = socket.create_connection((sys.argv[1], int(sys.argv[2])))\n"
                   "rest = b''\n"
                   "while data := server.recv(4096):\n"
                   "    *messages, rest = (rest + data).split(b';')\n"
                   "    for words in map(bytes.split, messages):\n"
                   "        if words[0] == b'T':\n"
                   "            %s\n"
                   "            server.sendall(b'mark %%d;' %% words[2].index(b'.'))\n",
                   each_turn);
}
