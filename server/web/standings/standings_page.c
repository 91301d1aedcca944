#include "server/web/standings/standings_page.h"

#include "common/base/alloc.h"
#include "server/maps/svg.h"
#include "server/net/secret.h"
#include "server/results/formats.h"
#include "server/web/standings/html.h"
#include "server/web/standings/overview.h"
#include "server/web/standings/trial_table.h"
#include "server/web/viewer/trial_catalog.h"

/* Visitors share the loop with the trials, so reading the store gets at most this share of it. */
enum { READING_SHARE_DIVISOR = 20 };

#define TEAM_PAGE "team"

enum { HTML, CSV, JSON, JSON_LINES, FORMAT_COUNT };

static const struct {
  const char *path, *type;
} formats[FORMAT_COUNT] = {
    {"/", HTTP_HTML},
    {"/standings.csv", "text/csv; charset=utf-8"},
    {"/standings.json", HTTP_JSON},
    {"/standings.jsonl", HTTP_TEXT},
};

typedef struct Document {
  Text body; /* empty until it is asked for */
  char tag[sizeof(Fingerprint) + 2];
} Document;

struct StandingsPage {
  PageContents contents;
  HttpServer *server;
  TrialCatalog *catalog; /* or NULL */
  Secret key;
  Standings standings;
  Document *documents; /* one for each format, then for each team; NULL until the store is read */
  uint64_t fresh_until_ns;
};

static void begin_html(const StandingsPage *page, const char *links, Text *out) {
  html_begin_page(out, page->standings.title, page->standings.open);
  text_add(out, "<p>");
  page->contents.add_status(page->contents.context, out);
  text_format(out, " %s</p>\n", links);
}

static void add_map_links(const PageContents *contents, Text *out) {
  text_add(out, "<h2>Maps</h2>\n");
  for (size_t i = 0; i < contents->map_count; i++) {
    html_add_element(out, "<p><bdi>", contents->maps[i]->name, "</bdi>: ");
    text_format(out,
                "<a href=\"maps/%zu/picture.svg\">picture</a>, "
                "<a href=\"maps/%zu/map.json\">map</a></p>\n",
                i + 1, i + 1);
  }
}

static bool add_front_page(const StandingsPage *page, Text *out, Error *error) {
  begin_html(
      page,
      "Standings as <a href=\"standings.csv\">CSV</a> or <a href=\"standings.json\">JSON</a>.",
      out);
  bool ok = overview_add(out, &page->standings, page->contents.store, TEAM_PAGE "?id=", error);
  if (page->contents.map_count)
    add_map_links(&page->contents, out);
  html_end_page(out);
  return ok;
}

static bool add_trial(void *table, const StoredResult *result, Error *error) {
  (void)error;
  trial_table_add_row(table, result);
  return true;
}

static bool add_team_page(const StandingsPage *page, const Standing *team, Text *out,
                          Error *error) {
  TrialTable table = {.standings = &page->standings, .limit = TRIAL_ROW_LIMIT};
  bool ok =
      store_visit_results(page->contents.store, &page->standings, team, add_trial, &table, error);
  begin_html(page, "<a href=\"./\">All standings</a>.", out);
  trial_table_add_with_heading(out, &table, team);
  html_end_page(out);
  trial_table_free(&table);
  return ok;
}

static bool add_body(const StandingsPage *page, size_t document, Text *out, Error *error) {
  const Standings *standings = &page->standings;
  if (document >= FORMAT_COUNT)
    return add_team_page(page, &standings->entries[document - FORMAT_COUNT], out, error);
  if (document == HTML)
    return add_front_page(page, out, error);
  (document == CSV    ? standings_add_csv
   : document == JSON ? standings_add_json_array
                      : standings_add_json)(out, standings);
  return true;
}

static void forget_standings(StandingsPage *page) {
  for (size_t i = 0; page->documents && i < FORMAT_COUNT + page->standings.count; i++)
    text_free(&page->documents[i].body);
  free(page->documents);
  standings_free(&page->standings);
}

static void charge_reading(StandingsPage *page, uint64_t start_ns) {
  page->fresh_until_ns += (uv_hrtime() - start_ns) * READING_SHARE_DIVISOR;
}

/* If the store cannot be read, the last standings stay. */
static void refresh(StandingsPage *page) {
  uint64_t start_ns = uv_hrtime();
  if (start_ns < page->fresh_until_ns)
    return;
  Standings standings;
  Error error;
  if (standings_read(&standings, page->contents.store, AS_STORED, &error)) {
    if (standings.open)
      standings_conceal(&standings);
    forget_standings(page);
    page->standings = standings;
    page->documents = NEW(Document, FORMAT_COUNT + standings.count);
  } else {
    fprintf(stderr, "syrtis: %s\n", error.message);
    standings_free(&standings);
  }
  page->fresh_until_ns = start_ns;
  charge_reading(page, start_ns);
}

/* NULL if the store cannot be read. */
static const Document *provide_document(StandingsPage *page, size_t index) {
  Document *document = page->documents ? &page->documents[index] : NULL;
  if (!document || document->body.length)
    return document;
  uint64_t start_ns = uv_hrtime();
  Error error;
  bool ok = add_body(page, index, &document->body, &error);
  Digest digest = digest_start();
  digest_add(&digest, text_span(&document->body));
  snprintf(document->tag, sizeof document->tag, "\"%s\"", digest_finish(&digest).hex);
  charge_reading(page, start_ns);
  if (ok)
    return document;
  fprintf(stderr, "syrtis: %s\n", error.message);
  text_free(&document->body);
  return NULL;
}

/* A page asks every few seconds, so a connection that it kept would never be free for another. */
static void show_document(StandingsPage *page, HttpRequest *request, size_t index) {
  const Document *document = provide_document(page, index);
  const char *known = http_header(request, "If-None-Match");
  http_add_header(request, "Connection", "close");
  if (!document) {
    http_refuse(request, HTTP_UNAVAILABLE, "the results cannot be read just now");
    return;
  }
  bool is_known = known && strstr(known, document->tag);
  http_add_header(request, "ETag", document->tag);
  http_reply(request, is_known ? HTTP_NOT_MODIFIED : HTTP_OK,
             formats[index < FORMAT_COUNT ? index : HTML].type,
             is_known ? span_of("") : text_span(&document->body));
}

static void show_team(StandingsPage *page, HttpRequest *request) {
  refresh(page);
  const Standing *team = standings_find(&page->standings, http_query_integer(request, "id"));
  if (team)
    show_document(page, request, FORMAT_COUNT + (size_t)(team - page->standings.entries));
}

static void show_map(const PageContents *contents, HttpRequest *request, Span number, Span file) {
  int64_t place = 0;
  if (!span_integer(&number, &place) || place < 1 || (size_t)place > contents->map_count)
    return;
  const Map *map = contents->maps[place - 1];
  if (span_is(file, "map.json")) {
    http_reply(request, HTTP_OK, HTTP_TEXT, text_span(&map->source));
  } else if (span_is(file, "picture.svg")) {
    Text picture = {0};
    svg_render_map(map, &picture);
    http_reply(request, HTTP_OK, "image/svg+xml", text_span(&picture));
    text_free(&picture);
  }
}

static bool is_key(const StandingsPage *page, Span given) {
  Fingerprint hash = secret_hash(given);
  return secret_hash_matches(&hash, secret_hash(span_of(page->key.hex)).hex);
}

static void route(void *context, HttpRequest *request) {
  StandingsPage *page = context;
  for (size_t format = 0; format < FORMAT_COUNT; format++) {
    if (!strcmp(request->path, formats[format].path)) {
      refresh(page);
      show_document(page, request, format);
      return;
    }
  }
  if (!strcmp(request->path, "/" TEAM_PAGE)) {
    show_team(page, request);
    return;
  }
  Span rest = span_of(request->path);
  Span root, section, item;
  if (!span_cut(&rest, '/', &root) || !span_cut(&rest, '/', &section) ||
      !span_cut(&rest, '/', &item))
    return;
  if (span_is(section, "maps"))
    show_map(&page->contents, request, item, rest);
  else if (span_is(section, "organiser") && page->catalog && is_key(page, item))
    trial_catalog_route(page->catalog, request, rest.data);
}

StandingsPage *standings_page_open(uv_loop_t *loop, const char *address, int port,
                                   const PageContents *contents, Error *error) {
  StandingsPage *page = NEW(StandingsPage, 1);
  page->contents = *contents;
  if (!secret_create(&page->key, error) ||
      !(page->server = http_open(loop, address, port, route, page, error))) {
    free(page);
    return NULL;
  }
  if (contents->watched)
    page->catalog = trial_catalog_create(page->server);
  return page;
}

void standings_page_add_addresses(const StandingsPage *page, Text *out) {
  text_format(out, "standings at %s\n", http_url(page->server));
  if (page->catalog)
    text_format(out, "for the organiser only: %sorganiser/%s/\n", http_url(page->server),
                page->key.hex);
}

TranscriptSink standings_page_viewer(StandingsPage *page) {
  return page->catalog ? trial_catalog_sink(page->catalog) : (TranscriptSink){0};
}

void standings_page_close(StandingsPage *page) {
  if (!page)
    return;
  http_close(page->server);
  if (page->catalog)
    trial_catalog_free(page->catalog);
  forget_standings(page);
  free(page);
}
