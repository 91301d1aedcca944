#include "server/games/rally/describe.h"

#include "server/games/rally/map.h"

void rally_describe(const void *map, cJSON *report) {
  const RallyCourse *course = &((const RallyMap *)map)->course;
  cJSON_AddNumberToObject(report, "size_m", course->size);
  cJSON_AddNumberToObject(report, "time_limit_ms", (double)course->time_limit_ms);
  cJSON_AddNumberToObject(report, "laps", course->laps);
  cJSON_AddNumberToObject(report, "beacons", course->beacon_count);
}
