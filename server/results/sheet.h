/* Text as the rows and cells of a spreadsheet's CSV. */
#pragma once

#include "common/base/span.h"
#include "common/base/strings.h"

typedef struct SheetRow {
  size_t line;   /* on which it starts, from 1 */
  Span text;     /* of that line */
  Strings cells; /* trimmed, and in Unicode normal form */
  size_t filled; /* cells that are not empty */
  bool spans_lines;
  bool misquoted; /* as `"A" team` is; its cells are not to be trusted */
} SheetRow;

typedef struct Sheet {
  SheetRow *rows; /* without the empty ones */
  size_t count, capacity;
  size_t open_quote; /* the line of a row whose quote never ends, or 0 */
} Sheet;

/* The rows borrow `text`. */
Sheet sheet_parse(Span text, char separator);
void sheet_free(Sheet *sheet);
