#include "server/web/season/team_api.h"

#include "common/base/alloc.h"
#include "server/support/json_writer.h"
#include "server/web/season/team_documents.h"

#include <inttypes.h>

/* A broken connection lingers for a while, and should not keep its team from trying again. */
enum { UPLOADS_AT_ONCE = 2 };

#define SUBMISSIONS "/api/submissions"

/* Answers the request unless it has a team's token. */
static bool sign_in(const Site *site, HttpRequest *request, TeamLookup *team) {
  const char *header = http_header(request, "Authorization");
  Span rest = span_of(header ? header : "");
  Span scheme = span_word(&rest);
  bool is_bearer =
      scheme.length == strlen("Bearer") && !strncasecmp(scheme.data, "Bearer", scheme.length);
  Error error;
  if (!teams_find(site->plan->results.store, span_trim(rest), team, &error)) {
    api_deny(request, DENIAL_FAILURE, &error);
    return false;
  }
  if (is_bearer && team->entry)
    return true;
  http_add_header(request, "WWW-Authenticate", "Bearer");
  api_refuse(request, HTTP_UNAUTHORIZED,
             is_bearer ? "that is not the token of any team"
                       : "send your team's token, as \"Authorization: Bearer TOKEN\"");
  return false;
}

static const char *query_text(const HttpRequest *request, const char *key) {
  const char *value = http_query(request, key);
  return value ? value : "";
}

void team_api_screen(Site *site, HttpRequest *request) {
  TeamLookup team;
  if (strcmp(request->path, SUBMISSIONS) != 0 || !sign_in(site, request, &team))
    return;
  const char *length = http_header(request, "Content-Length");
  const char *type = http_header(request, "Content-Type");
  Upload upload = {team.name, query_text(request, "name"), length ? strtoll(length, NULL, 10) : 0,
                   NULL};
  Error error;
  Denial denial = uploads_judge(&site->plan->uploads, &upload, &error);
  if (!denial && type && !strncasecmp(type, "multipart/", strlen("multipart/")))
    denial = DENY(DENIAL_INVALID, &error,
                  "send the file itself and not a form; curl does that with --data-binary @FILE");
  if (!denial && http_count_uploads(site->server, team.entry) >= UPLOADS_AT_ONCE)
    denial =
        DENY(DENIAL_TOO_SOON, &error, "your team is sending %d files already", UPLOADS_AT_ONCE);
  if (denial)
    api_deny(request, denial, &error);
  else
    http_receive_file(request, site->plan->uploads.folder, (int64_t)UPLOAD_LIMIT_MB << 20,
                      team.entry);
}

static void submit(Site *site, HttpRequest *request, const Upload *upload) {
  int64_t id = 0;
  Error error;
  Denial denial = request->upload && request->upload->failure
                      ? uploads_deny_write(request->upload->failure, &error)
                      : uploads_keep(&site->plan->uploads, upload, &id, &error);
  if (denial) {
    api_deny(request, denial, &error);
    return;
  }
  season_notice_upload(site->season);
  char *body = alloc_format("{\"id\":%" PRId64 "}\n", id);
  http_reply(request, HTTP_CREATED, HTTP_JSON, span_of(body));
  free(body);
}

/* Going back is sending the same file again, which has the rating that it had. */
static void restore(Site *site, HttpRequest *request, const Submission *old) {
  char *path = uploads_path(&site->plan->uploads, old->id, old->file);
  if (old->bytes)
    submit(site, request, &(Upload){old->team, old->file, old->bytes, path});
  else
    api_refuse(request, HTTP_GONE, "that version's file was deleted to make room for later ones");
  free(path);
}

static void route_submission(Site *site, HttpRequest *request, const char *team, int64_t id) {
  Submissions sent;
  Error error;
  bool ok = submissions_of_team(site->plan->results.store, team, &sent, &error);
  const Submission *found = NULL;
  for (size_t i = 0; i < sent.count; i++)
    found = sent.items[i].id == id ? &sent.items[i] : found;
  Text body = {0};
  if (!ok)
    api_deny(request, DENIAL_FAILURE, &error);
  else if (!found)
    api_refuse(request, HTTP_NOT_FOUND, "your team has no such submission");
  else if (request->post)
    restore(site, request, found);
  else
    api_reply(request, HTTP_JSON, &body,
              team_documents_add_submission(&body, &site->plan->results, found, &error), &error);
  submissions_free(&sent);
}

static void challenge(Site *site, HttpRequest *request, const char *team) {
  Error error;
  Denial denial = season_challenge(site->season, team, query_text(request, "rival"), &error);
  if (denial)
    api_deny(request, denial, &error);
  else
    http_reply(request, HTTP_ACCEPTED, HTTP_JSON, span_of("{}\n"));
}

static void send_output(const Site *site, HttpRequest *request, const char *team, int64_t trial) {
  Text body = {0};
  bool is_own = false;
  Error error;
  bool ok = team_documents_add_output(&body, &site->plan->results, team, trial, &is_own, &error);
  if (ok && !is_own)
    api_refuse(request, HTTP_NOT_FOUND, "your team has played no such trial");
  else
    api_reply(request, HTTP_TEXT, &body, ok, &error);
}

static bool route_post(Site *site, HttpRequest *request, const char *team) {
  int64_t id = 0;
  if (request->upload)
    submit(site, request,
           &(Upload){team, query_text(request, "name"), request->upload->bytes,
                     request->upload->path});
  else if (api_path_has_id(request, SUBMISSIONS "/", &id, "/restore"))
    route_submission(site, request, team, id);
  else if (!strcmp(request->path, "/api/challenges"))
    challenge(site, request, team);
  else
    return false;
  return true;
}

static bool route_get(Site *site, HttpRequest *request, const char *team) {
  const SeasonPlan *plan = site->plan;
  int64_t id = 0;
  Text body = {0};
  Error error;
  if (!strcmp(request->path, "/api/team"))
    api_reply(request, HTTP_JSON, &body, team_documents_add_team(&body, plan, team, &error),
              &error);
  else if (!strcmp(request->path, "/api/games"))
    api_reply(request, HTTP_JSON, &body,
              team_documents_add_games(&body, &plan->results, team,
                                       http_query_integer(request, "before"),
                                       http_query_integer(request, "unrated"), &error),
              &error);
  else if (api_path_has_id(request, "/api/games/", &id, "/output"))
    send_output(site, request, team, id);
  else if (api_path_has_id(request, SUBMISSIONS "/", &id, ""))
    route_submission(site, request, team, id);
  else
    return false;
  return true;
}

void team_api_route(Site *site, HttpRequest *request) {
  TeamLookup team;
  if (sign_in(site, request, &team) &&
      !(request->post ? route_post : route_get)(site, request, team.name))
    api_refuse(request, HTTP_NOT_FOUND, "there is no such request");
}
