/* A table of text for the terminal, with its columns aligned. */
#pragma once

#include "common/base/text.h"

/* Set `alignment` to a letter for each column, "l" or "r", then add cells row by row. */
typedef struct Columns {
  const char *alignment;
  Text cells; /* each ends with a line feed */
} Columns;

/* Control characters are shown as "?". */
void columns_add(Columns *columns, const char *cell);
void columns_add_number(Columns *columns, double value, int most_decimals);

/* Appends the table and frees the cells. */
void columns_finish(Columns *columns, Text *out);
