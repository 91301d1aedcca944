#include "server/web/season/page.h"

#include "common/base/alloc.h"
#include "server/support/embed.h"
#include "server/web/viewer/page.h"

/* Each is server/web/season/page/NAME.js. */
#define MODULES(X)                                                                                 \
  X(api) X(chart) X(editor) X(games) X(leaderboard) X(main) X(parts) X(team) X(upload)

#define EMBED_MODULE(name) EMBED_TEXT(season_##name##_js, "server/web/season/page/" #name ".js");
MODULES(EMBED_MODULE)
EMBED_TEXT(season_dom_js, "server/web/viewer/page/dom.js");
EMBED_TEXT(season_style_css, "server/web/season/page/style.css");
EMBED_TEXT(season_body_html, "server/web/season/page/body.html");

void season_page_add(Text *out, const char *data) {
#define MODULE_ROW(name) {"season/" #name ".js", season_##name##_js},
  static const PageModule modules[] = {{"viewer/dom.js", season_dom_js}, MODULES(MODULE_ROW)};
  page_add_head(out);
  text_format(out, "<style>\n%s</style>\n%s", season_style_css, season_body_html);
  if (data)
    text_format(out, "<script type=\"application/json\" id=\"data\">%s</script>\n", data);
  page_add_modules(out, modules, COUNT_OF(modules), "season/main.js");
}
