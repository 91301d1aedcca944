#include "server/web/viewer/page.h"

#include "common/base/alloc.h"
#include "server/support/base64.h"
#include "server/support/embed.h"
#include "server/support/gzip.h"
#include "server/support/json_writer.h"
#include "server/web/viewer/listing.h"
#include "server/web/viewer/shown_files.h"

/* Each is server/web/viewer/page/NAME.js. */
/* clang-format off */
#define MODULES(X) \
  X(backdrop) X(bodies) X(camera) X(dom) X(drawings) X(drive) X(field) X(fog) X(frames) X(guide) \
  X(input) X(library) X(link) X(main) X(messages) X(overlay) X(paint) X(playback) X(plots) \
  X(recording) X(run) X(runs) X(search) X(seat) X(stage) X(standings) X(tags) X(transport) X(trials)
/* clang-format on */

#define EMBED_MODULE(name) EMBED_TEXT(page_##name##_js, "server/web/viewer/page/" #name ".js");
MODULES(EMBED_MODULE)
EMBED_TEXT(page_layout_css, "server/web/viewer/page/layout.css");
EMBED_TEXT(page_parts_css, "server/web/viewer/page/parts.css");
EMBED_TEXT(page_screens_css, "server/web/viewer/page/screens.css");
EMBED_TEXT(page_body_html, "server/web/viewer/page/body.html");

/* An import map of data addresses lets the modules stay as they are written. */
void page_add_modules(Text *out, const PageModule *modules, size_t count, const char *first) {
  text_add(out, "<script type=\"importmap\">{\"imports\":{");
  for (size_t i = 0; i < count; i++) {
    char *source = alloc_format("%s//# sourceURL=%s", modules[i].source, basename(modules[i].name));
    text_format(out, "%s\n\"%s\":\"data:text/javascript;base64,", i ? "," : "", modules[i].name);
    base64_encode(out, span_of(source));
    text_add_char(out, '"');
    free(source);
  }
  text_format(out, "}}</script>\n<script type=\"module\">import \"%s\";</script>\n", first);
}

void page_add_head(Text *out) {
  text_add(out, "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
                "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
                "<title>Syrtis</title>\n<link rel=\"icon\" href=\"data:image/svg+xml,"
                "%3Csvg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 2 2'%3E"
                "%3Ccircle cx='1' cy='1' r='1' fill='coral'/%3E%3C/svg%3E\">\n");
}

void page_add(Text *out) {
#define MODULE_ROW(name) {"viewer/" #name ".js", page_##name##_js},
  static const PageModule modules[] = {MODULES(MODULE_ROW)};
  page_add_head(out);
  text_format(out, "<style>\n%s%s%s</style>\n%s", page_layout_css, page_parts_css, page_screens_css,
              page_body_html);
  page_add_modules(out, modules, COUNT_OF(modules), "viewer/main.js");
}

static void add_packed(Text *out, Span lines, Span packed, const char *name) {
  Listing listing = {0};
  Text listed = {0};
  listing_add_lines(&listing, lines);
  json_begin_object(&listed, NULL);
  listing_write(&listing, name, &listed);
  json_end_object(&listed);
  listing_free(&listing);
  text_add(out, "<script type=\"text/plain\" class=\"recording\" data-listing=\"");
  text_add_markup(out, text_span(&listed));
  text_add(out, "\">");
  text_free(&listed);
  base64_encode(out, packed);
  text_add(out, "</script>\n");
}

void page_add_recording(Text *out, Span lines, const char *name) {
  Text packed = {0};
  gzip_deflate(lines, &packed);
  add_packed(out, lines, text_span(&packed), name);
  text_free(&packed);
}

static bool add_file(void *out, const char *path, bool is_first, Error *error) {
  (void)is_first;
  Recording recording;
  bool sound = shown_file_read(&recording, path, error);
  if (sound && recording.packed.length)
    add_packed(out, text_span(&recording.lines), text_span(&recording.packed), path);
  else if (sound)
    page_add_recording(out, text_span(&recording.lines), path);
  recording_free(&recording);
  return sound;
}

bool page_add_export(Text *out, const StringList *paths, Error *error) {
  page_add(out);
  return shown_files_add(paths, add_file, out, error);
}
