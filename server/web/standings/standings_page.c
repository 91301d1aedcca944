#include "server/web/standings/standings_page.h"

#include "common/base/alloc.h"
#include "server/maps/svg.h"
#include "server/net/secret.h"
#include "server/results/formats.h"
#include "server/web/standings/html.h"
#include "server/web/viewer/trial_catalog.h"

/* Visitors share the loop with the trials, so reading the store gets at most this share of it. */
enum { REFRESH_S = 5, READING_SHARE_DIVISOR = 20 };

enum { HTML, CSV, JSON, JSON_LINES, FORMAT_COUNT };

static const struct {
  const char *path, *type;
} formats[FORMAT_COUNT] = {
    {"/", HTTP_HTML},
    {"/standings.csv", "text/csv; charset=utf-8"},
    {"/standings.json", HTTP_JSON},
    {"/standings.jsonl", HTTP_TEXT},
};

struct StandingsPage {
  PageContents contents;
  HttpServer *server;
  TrialCatalog *catalog; /* or NULL */
  Secret key;
  Text bodies[FORMAT_COUNT];
  uint64_t fresh_until_ns;
};

static void add_map_links(const PageContents *contents, Text *out) {
  text_add(out, "<h2>Maps</h2>\n<table>\n");
  for (size_t i = 0; i < contents->map_count; i++) {
    text_add(out, "<tr>");
    html_add_text_cell(out, contents->maps[i]->name);
    text_format(out,
                "<td><a href=\"maps/%zu/picture.svg\">picture</a>"
                "<td><a href=\"maps/%zu/map.json\">map</a>\n",
                i + 1, i + 1);
  }
  text_add(out, "</table>\n");
}

static void add_html(const StandingsPage *page, const Standings *standings, Text *out) {
  html_begin_page(out, standings->title, standings->open ? REFRESH_S : 0);
  text_add(out, "<p>");
  page->contents.add_status(page->contents.context, out);
  text_add(out, " Standings as <a href=\"standings.csv\">CSV</a> or "
                "<a href=\"standings.json\">JSON</a>.</p>\n");
  html_add_standings(out, standings);
  if (page->contents.map_count)
    add_map_links(&page->contents, out);
  html_end_page(out);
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
    for (int format = 0; format < FORMAT_COUNT; format++)
      text_truncate(&page->bodies[format], 0);
    add_html(page, &standings, &page->bodies[HTML]);
    standings_add_csv(&page->bodies[CSV], &standings);
    standings_add_json_array(&page->bodies[JSON], &standings);
    standings_add_json(&page->bodies[JSON_LINES], &standings);
  } else {
    fprintf(stderr, "syrtis: %s\n", error.message);
  }
  standings_free(&standings);
  page->fresh_until_ns = start_ns + (uv_hrtime() - start_ns) * READING_SHARE_DIVISOR;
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
  for (int format = 0; format < FORMAT_COUNT; format++) {
    if (!strcmp(request->path, formats[format].path)) {
      refresh(page);
      http_reply(request, HTTP_OK, formats[format].type, text_span(&page->bodies[format]));
      return;
    }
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
  for (int format = 0; format < FORMAT_COUNT; format++)
    text_free(&page->bodies[format]);
  free(page);
}
