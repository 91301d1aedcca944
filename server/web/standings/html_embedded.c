#include "common/base/alloc.h"
#include "server/support/base64.h"
#include "server/support/embed.h"
#include "server/web/standings/html.h"

#include <inttypes.h>
#include <nettle/sha2.h>

EMBED_TEXT(html_style, "server/web/standings/page/style.css");
EMBED_TEXT(html_live_script, "server/web/standings/page/live.js");

/* In digits. No screen is wider than the limit, since the type grows with it. */
enum { WIDTH_STEP = 10, WIDTH_LIMIT = 200 };

void html_add_element(Text *out, const char *open, const char *text, const char *close) {
  text_add(out, open);
  text_add_markup(out, span_of(text));
  text_add(out, close);
}

/* By its hash, so that no other script can run. */
static void allow_live_script(Text *policy) {
  struct sha256_ctx state;
  uint8_t hash[SHA256_DIGEST_SIZE];
  sha256_init(&state);
  sha256_update(&state, strlen(html_live_script), (const uint8_t *)html_live_script);
  sha256_digest(&state, sizeof hash, hash);
  text_add(policy, "; connect-src 'self'; script-src 'sha256-");
  base64_encode(policy, (Span){(const char *)hash, sizeof hash});
  text_add_char(policy, '\'');
}

/* Headings stick to the nearest thing that scrolls, so a table that has room leaves its box. */
static void add_style(Text *out) {
  text_format(out, "<style>\n%s", html_style);
  for (int width = WIDTH_STEP; width <= WIDTH_LIMIT; width += WIDTH_STEP)
    text_format(
        out, "@container (min-width: %dch) { .fits-%d { overflow: visible; max-height: none; } }\n",
        width, width);
  text_add(out, "</style>\n");
}

void html_begin_page(Text *out, const char *title, bool is_live) {
  text_add(out, "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
                "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
                "<meta http-equiv=\"Content-Security-Policy\" "
                "content=\"default-src 'none'; img-src data:; style-src 'unsafe-inline'");
  if (is_live)
    allow_live_script(out);
  html_add_element(out, "\">\n<link rel=\"icon\" href=\"data:,\">\n<title>", title, "</title>\n");
  add_style(out);
  if (is_live)
    text_format(out,
                "<script type=\"module\">%s</script>\n<p id=\"offline\" role=\"status\" hidden>"
                "The host is not answering. These are its last results; trying again.</p>\n",
                html_live_script);
  html_add_element(out, "<main>\n<h1>", title, "</h1>\n");
}

void html_end_page(Text *out) {
  text_add(out, "</main>\n</html>\n");
}

void html_begin_table(Text *out, const char *class_name, size_t width) {
  text_format(out, "<div tabindex=\"0\" class=\"box fits-%zu\"><table class=\"%s\">\n<thead><tr>",
              (width + WIDTH_STEP - 1) / WIDTH_STEP * WIDTH_STEP, class_name);
}

void html_begin_rows(Text *out) {
  text_add(out, "\n<tbody>");
}

void html_end_table(Text *out) {
  text_add(out, "\n</table></div>\n");
}

void html_begin_entry_row(Text *out, const Standing *entry, const char *link) {
  text_format(out,
              "\n<tr%s><td class=\"rank\">%d<th class=\"name\" scope=\"row\"><a dir=\"auto\" "
              "href=\"%s%" PRId64 "\">",
              entry->fate == FATE_WINNER ? " class=\"winner\"" : "", entry->rank, link, entry->id);
  html_add_element(out, "", entry->name, "</a>");
}

Span html_public_reason(const char *reason) {
  static const char *const builds[] = {"its install step ", "its Makefile ", "compiling it "};
  const char *output = strstr(reason, ": ");
  for (size_t i = 0; output && i < COUNT_OF(builds); i++)
    if (!strncmp(reason, builds[i], strlen(builds[i])))
      return (Span){reason, (size_t)(output - reason)};
  return span_of(reason);
}
