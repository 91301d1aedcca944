#include "server/games/report.h"

#include <math.h>
#include <stdlib.h>

cJSON *report_add_row(cJSON *table) {
  cJSON *row = cJSON_CreateObject();
  cJSON_AddItemToArray(table, row);
  return row;
}

void report_add_tenths(cJSON *object, const char *key, double value) {
  if (isfinite(value))
    cJSON_AddNumberToObject(object, key, round(value * 10) / 10);
  else
    cJSON_AddStringToObject(object, key, isnan(value) ? "unknown" : "none");
}

void report_add_warning(cJSON *warnings, char *warning) {
  cJSON_AddItemToArray(warnings, cJSON_CreateString(warning));
  free(warning);
}
