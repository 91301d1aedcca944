/* The frame of the standings' pages, and the pieces that their tables share. */
#pragma once

#include "server/results/standings.h"

/* Only a page that `is_live` has a script, with which it keeps itself up to date. */
void html_begin_page(Text *out, const char *title, bool is_live);
void html_end_page(Text *out);

/* `open` and `close` are markup. */
void html_add_element(Text *out, const char *open, const char *text, const char *close);

/* A table's headings and names stay in view. It is part of the page where that has room for
 * `width` digits, and otherwise scrolls in a box of its own. The headings' cells come after the
 * first call, and the rows after the second. */
void html_begin_table(Text *out, const char *class_name, size_t width);
void html_begin_rows(Text *out);
void html_end_table(Text *out);

/* Widths in digits: what a cell adds to its text, and the most that a rank and a name take. */
enum { HTML_CELL_PADDING = 2, HTML_ENTRY_WIDTH = 32 };

#define HTML_ENTRY_HEADINGS "<th class=\"rank\">Rank<th class=\"name\">Bot"

/* Begins a row with a rank and a name. The name links to `link` with the entry's id appended. */
void html_begin_entry_row(Text *out, const Standing *entry, const char *link);

/* A fault's reason for all to read: without the line of output that one about a build ends with. */
Span html_public_reason(const char *reason);
