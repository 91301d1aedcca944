#include "server/maps/map_report.h"

#include "common/base/alloc.h"
#include "server/support/columns.h"

enum { DECIMALS = 3 };

static void add_value(Text *out, const cJSON *value) {
  if (cJSON_IsNumber(value))
    text_add_decimal(out, value->valuedouble, DECIMALS);
  else if (cJSON_IsString(value))
    text_add_printable(out, span_of(value->valuestring));
  else if (cJSON_IsBool(value))
    text_add(out, cJSON_IsTrue(value) ? "yes" : "no");
  else if (!value->child)
    text_add(out, "none");
  for (const cJSON *element = value->child; element; element = element->next) {
    add_value(out, element);
    text_add(out, element->next ? ", " : "");
  }
}

static void add_table(Text *out, const cJSON *rows) {
  Text alignment = {0};
  Columns table = {0};
  for (const cJSON *key = rows->child->child; key; key = key->next) {
    text_add_char(&alignment, cJSON_IsNumber(key) ? 'r' : 'l');
    columns_add(&table, key->string);
  }
  for (const cJSON *row = rows->child; row; row = row->next) {
    for (const cJSON *key = rows->child->child; key; key = key->next) {
      const cJSON *cell = cJSON_GetObjectItem(row, key->string);
      if (cell)
        add_value(&table.cells, cell);
      text_add_char(&table.cells, '\n');
    }
  }
  table.alignment = text_string(&alignment);
  Text lines = {0};
  columns_finish(&table, &lines);
  Span rest = text_span(&lines);
  for (Span line; span_line(&rest, &line);)
    text_format(out, "\n    %.*s", (int)line.length, line.data);
  text_free(&lines);
  text_free(&alignment);
}

static void add_lines(Text *out, const cJSON *facts) {
  for (const cJSON *fact = facts; fact; fact = fact->next) {
    text_format(out, "  %s:", fact->string);
    if (cJSON_IsArray(fact) && cJSON_IsObject(fact->child)) {
      add_table(out, fact);
    } else {
      text_add_char(out, ' ');
      add_value(out, fact);
    }
    text_add_char(out, '\n');
  }
}

void map_report(const Map *map, bool json, Text *out) {
  cJSON *report = cJSON_CreateObject();
  const cJSON *name = cJSON_AddStringToObject(report, "map", map->name);
  cJSON_AddStringToObject(report, "game", map->game->name);
  map->game->describe(map->data, report);
  if (!cJSON_HasObjectItem(report, "runs"))
    cJSON_AddNumberToObject(report, "runs", map->facts.runs);
  if (json) {
    char *line = cJSON_PrintUnformatted(report);
    text_format(out, "%s\n", line);
    free(line);
  } else {
    add_value(out, name);
    text_add(out, ": ok\n");
    add_lines(out, name->next);
  }
  cJSON_Delete(report);
}
