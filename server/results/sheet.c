#include "server/results/sheet.h"

#include "common/base/alloc.h"
#include "server/results/team_name.h"

#include <csv.h>

typedef struct Parsing {
  Sheet sheet;
  SheetRow row;
} Parsing;

static void on_cell(void *bytes, size_t length, void *context) {
  SheetRow *row = &((Parsing *)context)->row;
  row->filled += *strings_take(&row->cells, team_name_normal(length ? bytes : "")) != '\0';
}

static void on_row_end(int terminator, void *context) {
  (void)terminator;
  Parsing *parsing = context;
  Sheet *sheet = &parsing->sheet;
  if (parsing->row.filled) {
    RESERVE(sheet->rows, sheet->capacity, sheet->count + 1);
    sheet->rows[sheet->count++] = parsing->row;
  } else {
    strings_free(&parsing->row.cells);
  }
  parsing->row = (SheetRow){0};
}

/* libcsv would skip a tab as white space, and so lose an empty cell. */
static int is_space(unsigned char c) {
  return c == ' ';
}

static size_t count_quotes(Span line) {
  size_t count = 0;
  for (size_t i = 0; i < line.length; i++)
    count += line.data[i] == '"';
  return count;
}

Sheet sheet_parse(Span text, char separator) {
  Parsing parsing = {0};
  struct csv_parser parser;
  csv_init(&parser, CSV_APPEND_NULL | CSV_REPALL_NL);
  csv_set_delim(&parser, (unsigned char)separator);
  csv_set_space_func(&parser, is_space);
  Span line;
  size_t quotes = 0; /* in the row */
  for (size_t number = 1; span_line(&text, &line); number++) {
    parsing.row.spans_lines = parsing.row.line != 0;
    if (!parsing.row.line) {
      parsing.row = (SheetRow){.line = number, .text = line};
      quotes = 0;
    }
    quotes += count_quotes(line);
    csv_parse(&parser, line.data, line.length, on_cell, on_row_end, &parsing);
    csv_parse(&parser, "\n", 1, on_cell, on_row_end, &parsing);
    /* After text behind a closing quote, libcsv would take the next rows into the cell. */
    if (parsing.row.line && quotes % 2 == 0) {
      parsing.row.misquoted = true;
      csv_fini(&parser, on_cell, on_row_end, &parsing);
    }
  }
  parsing.sheet.open_quote = parsing.row.line;
  csv_fini(&parser, on_cell, on_row_end, &parsing);
  csv_free(&parser);
  return parsing.sheet;
}

void sheet_free(Sheet *sheet) {
  for (size_t i = 0; i < sheet->count; i++)
    strings_free(&sheet->rows[i].cells);
  free(sheet->rows);
  *sheet = (Sheet){0};
}
