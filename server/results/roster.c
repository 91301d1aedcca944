#include "server/results/roster.h"

#include "common/base/alloc.h"
#include "server/results/sheet.h"
#include "server/results/team_name.h"
#include "server/support/file.h"

/* One way to read the file. */
typedef struct Reading {
  Sheet sheet;
  const SheetRow *header; /* or NULL */
  size_t column, columns_so_called;
  size_t wide_rows; /* with several cells filled */
} Reading;

static void find_column(Reading *reading, const SheetRow *row, const char *heading) {
  char *wanted = team_name_loose(heading);
  for (size_t i = 0; i < row->cells.count; i++) {
    char *cell = team_name_loose(row->cells.items[i]);
    if (!strcmp(cell, wanted) && !reading->columns_so_called++) {
      reading->header = row;
      reading->column = i;
    }
    free(cell);
  }
  free(wanted);
}

/* Rows above the header are titles, and so narrower than it, or of one cell. */
static Reading read_with(Span text, char separator, const char *column) {
  static const char *const usual[] = {"team", "team name", "name"};
  Reading reading = {.sheet = sheet_parse(text, separator)};
  size_t widest = 0;
  for (size_t i = 0; i < reading.sheet.count; i++) {
    const SheetRow *row = &reading.sheet.rows[i];
    for (size_t k = 0;
         k < COUNT_OF(usual) && !reading.header && (row->filled > widest || widest == 1); k++)
      find_column(&reading, row, column ? column : usual[k]);
    widest = row->filled > widest ? row->filled : widest;
    reading.wide_rows += row->filled > 1;
  }
  return reading;
}

/* The separator is the one that gives a header, or failing that splits the most rows. Where none
 * splits any, it is the one that leaves least, so that a row of separators alone is empty. */
static bool is_better(const Reading *a, const Reading *b) {
  if (!a->header != !b->header)
    return a->header;
  if (a->header && a->header->cells.count != b->header->cells.count)
    return a->header->cells.count > b->header->cells.count;
  return a->wide_rows != b->wide_rows ? a->wide_rows > b->wide_rows
                                      : a->sheet.count < b->sheet.count;
}

static Reading read_best(Span text, const char *column) {
  Reading best = read_with(text, ',', column);
  for (const char *separator = ";\t"; *separator; separator++) {
    Reading other = read_with(text, *separator, column);
    if (is_better(&other, &best)) {
      sheet_free(&best.sheet);
      best = other;
    } else {
      sheet_free(&other.sheet);
    }
  }
  return best;
}

/* A name in a list may hold a comma, but most do not, and none goes on to an e-mail address. */
static bool is_list(const Reading *reading) {
  if (reading->header && reading->header->cells.count > 1)
    return false;
  for (size_t i = 0; i < reading->sheet.count; i++) {
    const SheetRow *row = &reading->sheet.rows[i];
    if (row->filled > 1 && memchr(row->text.data, '@', row->text.length))
      return false;
  }
  return 2 * reading->wide_rows <= reading->sheet.count;
}

static bool list_columns(const Sheet *sheet, const char *column, Error *error) {
  const SheetRow *row = sheet->rows;
  while (row->filled < 2 && row + 1 < sheet->rows + sheet->count)
    row++;
  row = row->filled < 2 ? sheet->rows : row;
  error_set(error,
            "no column is called %s; pick one with --team-column, or add a header (in a plain "
            "list, put quotes round a name with a comma or semicolon). The columns on line %zu are",
            column ? span_quote(span_of(column)).text : "team or name", row->line);
  Text columns = {0};
  for (size_t i = 0; i < row->cells.count; i++)
    text_add_listed(&columns, span_quote(span_of(row->cells.items[i])).text);
  Error start = *error;
  error_set(error, "%s %s", start.message, columns.data);
  text_free(&columns);
  return false;
}

static bool check_layout(const Reading *reading, const char *column, Error *error) {
  const SheetRow *header = reading->header;
  if (reading->sheet.open_quote)
    return FAIL(error, "line %zu: a quote is never closed", reading->sheet.open_quote);
  if (!reading->sheet.count || header == &reading->sheet.rows[reading->sheet.count - 1])
    return FAIL(error, "names no team");
  if (!header)
    return (!column && is_list(reading)) || list_columns(&reading->sheet, column, error);
  if (reading->columns_so_called > 1)
    return FAIL(error, "line %zu: two columns are called %s", header->line,
                span_quote(span_of(header->cells.items[reading->column])).text);
  if (!column && header != reading->sheet.rows && header->filled == 1)
    return FAIL(error,
                "line %zu could be a team or a header; if it is the header, add --team-column %s, "
                "and otherwise put the header \"team\" on the first line",
                header->line, span_quote(span_of(header->cells.items[reading->column])).text);
  return true;
}

static const char *first_filled(const SheetRow *row) {
  size_t column = 0;
  while (!*row->cells.items[column])
    column++;
  return row->cells.items[column];
}

/* In a list, a line is a name as it stands, unless a spreadsheet has quoted or padded it. */
static char *name_in_list(const SheetRow *row) {
  Span line = span_trim(row->text);
  bool is_quoted = line.data[0] == '"' && line.data[line.length - 1] == '"';
  if (row->filled == 1 && !row->misquoted && (is_quoted || row->cells.count > 1))
    return alloc_string(first_filled(row));
  char *whole = alloc_format("%.*s", (int)line.length, line.data);
  char *name = team_name_normal(whole);
  free(whole);
  return name;
}

static bool take_name(const Reading *reading, bool listed, const SheetRow *row, Strings *names,
                      Error *error) {
  if (listed ? row->spans_lines : row->misquoted)
    return FAIL(error, "its quotes do not enclose one whole name or cell");
  if (listed)
    return team_name_check(strings_take(names, name_in_list(row)), error);
  for (size_t i = reading->header->cells.count; i < row->cells.count; i++)
    if (*row->cells.items[i])
      return FAIL(
          error,
          "it has more cells than the header; put quotes round a cell that holds the separator");
  if (reading->column >= row->cells.count || !*row->cells.items[reading->column])
    return FAIL(error, "the column %s is empty",
                span_quote(span_of(reading->header->cells.items[reading->column])).text);
  return team_name_check(strings_add(names, row->cells.items[reading->column]), error);
}

/* A code fence, a heading, an item of a list, or the rule under a table's header. */
static bool is_markdown(Span line) {
  static const char *const starts[] = {"```", "~~~", "# ", "## ", "### ", "- ", "* "};
  line = span_trim(line);
  for (size_t i = 0; i < COUNT_OF(starts); i++)
    if (span_starts_with(line, starts[i]))
      return true;
  size_t length = 0;
  while (length < line.length && strchr("|-:= ", line.data[length]))
    length++;
  return length == line.length && length >= strlen("---");
}

/* By its first cell that is filled, which may end in a count, as "Total: 12" does. */
static bool is_total(const SheetRow *row) {
  static const char *const words[] = {"total",  "totals",  "grandtotal", "subtotal", "sum",
                                      "count",  "average", "gesamt",     "summe",    "totaal",
                                      "totale", "итого",   "合计",       "合計"};
  char *label = team_name_loose(first_filled(row));
  Span word = {label, strcspn(label, "0123456789")};
  bool found = false;
  for (size_t i = 0; i < COUNT_OF(words); i++)
    found |= span_is(word, words[i]);
  free(label);
  return found;
}

static bool repeats_header(const SheetRow *row, const SheetRow *header) {
  return header && header->filled > 1 && span_equals(row->text, header->text);
}

/* Rows that a spreadsheet or a document leaves among the teams. */
static bool check_is_team(const Reading *reading, const SheetRow *row, Error *error) {
  if (is_markdown(row->text))
    return FAIL(error,
                "%s looks like Markdown; keep only the names or the CSV, or put quotes round "
                "a name that starts like this",
                span_quote(row->text).text);
  if (repeats_header(row, reading->header))
    return FAIL(error, "it repeats the header; delete it");
  if (row == &reading->sheet.rows[reading->sheet.count - 1] && is_total(row))
    return FAIL(error, "%s looks like a row of totals; delete it, or move it up if it is a team",
                span_quote(span_of(first_filled(row))).text);
  return true;
}

static bool take_names(const Reading *reading, Strings *names, Error *error) {
  const SheetRow *first = reading->header ? reading->header + 1 : reading->sheet.rows;
  size_t count = (size_t)(reading->sheet.rows + reading->sheet.count - first);
  if (count > TEAM_LIMIT)
    return FAIL(error, "that is more teams than the limit of %d", TEAM_LIMIT);
  bool listed = is_list(reading);
  for (size_t i = 0; i < count; i++) {
    bool ok = check_is_team(reading, &first[i], error) &&
              take_name(reading, listed, &first[i], names, error);
    for (size_t earlier = 0; ok && earlier < i; earlier++)
      if (!strcmp(names->items[earlier], names->items[i]))
        ok = FAIL(error, "%s is on line %zu already", span_quote(span_of(names->items[i])).text,
                  first[earlier].line);
    if (!ok) {
      error_prefix(error, "line %zu", first[i].line);
      return false;
    }
  }
  return true;
}

bool roster_read(const RosterOptions *options, Strings *names, Error *error) {
  *names = (Strings){0};
  if (!options->path)
    return !options->column || FAIL(error, "--team-column needs --teams");
  Text contents = {0};
  bool ok = file_read_text(options->path, &contents, error);
  if (ok) {
    Reading reading = read_best(text_span(&contents), options->column);
    ok = check_layout(&reading, options->column, error) && take_names(&reading, names, error);
    if (!ok)
      error_prefix(error, "%s", options->path);
    sheet_free(&reading.sheet);
  }
  text_free(&contents);
  return ok;
}
