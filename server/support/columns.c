#include "server/support/columns.h"

#include "common/base/alloc.h"

void columns_add(Columns *columns, const char *cell) {
  text_add_printable(&columns->cells, span_of(cell));
  text_add_char(&columns->cells, '\n');
}

void columns_add_number(Columns *columns, double value, int most_decimals) {
  text_add_decimal(&columns->cells, value, most_decimals);
  text_add_char(&columns->cells, '\n');
}

static int characters(Span cell) {
  int count = 0;
  for (size_t i = 0; i < cell.length; i++)
    count += (cell.data[i] & 0xc0) != 0x80;
  return count;
}

void columns_finish(Columns *columns, Text *out) {
  size_t count = strlen(columns->alignment);
  int *widths = NEW(int, count);
  Span rest = text_span(&columns->cells);
  Span cell;
  for (size_t i = 0; span_cut(&rest, '\n', &cell); i = (i + 1) % count)
    if (characters(cell) > widths[i])
      widths[i] = characters(cell);

  rest = text_span(&columns->cells);
  for (size_t i = 0; span_cut(&rest, '\n', &cell); i = (i + 1) % count) {
    int padding = widths[i] - characters(cell);
    int before = columns->alignment[i] == 'r' ? padding : 0;
    text_format(out, "%*s%.*s%*s  ", before, "", (int)cell.length, cell.data, padding - before, "");
    if (i + 1 < count)
      continue;
    while (out->length && out->data[out->length - 1] == ' ')
      text_truncate(out, out->length - 1);
    text_add_char(out, '\n');
  }
  free(widths);
  text_free(&columns->cells);
}
