#include "server/games/rover/describe.h"

#include "common/base/alloc.h"
#include "common/games/rover/score.h"
#include "server/games/report.h"
#include "server/games/rover/path.h"

static void describe_vehicle(cJSON *table, const char *name, const RoverVehicle *vehicle) {
  cJSON *row = report_add_row(table);
  cJSON_AddStringToObject(row, "vehicle", name);
  for (const RoverVehicleKey *key = rover_vehicle_keys; key->name; key++)
    cJSON_AddNumberToObject(row, key->name, rover_vehicle_value(vehicle, key));
}

/* What keeps a run from being a fair drive home, or NULL. */
static const char *find_flaw(const RoverMap *map, Vec start, double length, double time_ms) {
  static const RoverMargins margins = {.boulder = ROVER_RADIUS};
  const RoverDisc *disc = rover_terrain_cast(&map->terrain, start, start, &margins).disc;
  if (greater(fabs(start.x), fabs(start.y)) > map->size / 2 - ROVER_RADIUS)
    return "starts beyond the edge of the map";
  if (disc)
    return disc->kind == ROVER_HOME     ? "starts at home"
           : disc->kind == ROVER_CRATER ? "starts in a crater"
                                        : "starts in a boulder";
  if (isinf(length))
    return "has no way home";
  return time_ms > (double)map->time_limit_ms ? "cannot get home within the time limit" : NULL;
}

static void describe_runs(const RoverMap *map, cJSON *report) {
  cJSON *table = cJSON_CreateArray();
  cJSON *warnings = cJSON_CreateArray();
  int64_t work = ROVER_PATH_WORK;
  RoverBestRuns best = {0};
  for (size_t i = 0; i < map->run_count; i++) {
    const RoverRun *run = &map->runs[i];
    double length = rover_path_length(map, run->start, 0, &work);
    double time_ms = rover_path_time_ms(&map->rover, length);
    rover_best_runs_add(&best, time_ms);
    cJSON *row = report_add_row(table);
    cJSON_AddNumberToObject(row, "run", (double)i + 1);
    report_add_tenths(row, "x", run->start.x);
    report_add_tenths(row, "y", run->start.y);
    cJSON_AddNumberToObject(row, "martians", (double)run->enemy_count);
    report_add_tenths(row, "path_m", length);
    report_add_tenths(row, "path_ms", time_ms);
    const char *flaw = find_flaw(map, run->start, length, time_ms);
    if (flaw)
      report_add_warning(warnings, alloc_format("run %zu %s", i + 1, flaw));
  }
  report_add_tenths(report, "path_score", rover_best_runs_total(&best));
  cJSON_AddItemToObject(report, "starts", table);
  cJSON_AddItemToObject(report, "warnings", warnings);
}

void rover_describe(const void *map, cJSON *report) {
  const RoverMap *self = map;
  size_t craters = 0;
  for (size_t i = 0; i < self->terrain.count; i++)
    craters += self->terrain.discs[i].kind == ROVER_CRATER;
  cJSON_AddNumberToObject(report, "size_m", self->size);
  cJSON_AddNumberToObject(report, "time_limit_ms", (double)self->time_limit_ms);
  cJSON_AddNumberToObject(report, "craters", (double)craters);
  cJSON_AddNumberToObject(report, "boulders", (double)(self->terrain.count - craters - 1));
  cJSON *vehicles = cJSON_AddArrayToObject(report, "vehicles");
  describe_vehicle(vehicles, "rover", &self->rover);
  describe_vehicle(vehicles, "Martian", &self->martian);
  describe_runs(self, report);
}
