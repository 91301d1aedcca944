#include "server/games/rally/describe.h"

#include "common/base/alloc.h"
#include "server/games/rally/map.h"
#include "server/games/report.h"
#include "server/games/rover/path.h"

/* From the centre of the beacon before, to this one's rim. */
static double shortest_way(const RallyMap *map, int beacon, int64_t *work) {
  const RallyCourse *course = &map->course;
  RoverPathQuery query = {.terrain = &map->terrain,
                          .map_size = course->size,
                          .goal = course->beacons[beacon],
                          .goal_radius = course->beacon_radius,
                          .radius = course->rover_radius};
  return rover_path_find(&query, course->beacons[rally_beacon_before(course, beacon)], work);
}

static void describe_legs(const RallyMap *map, cJSON *report) {
  const RallyCourse *course = &map->course;
  cJSON *table = cJSON_CreateArray();
  cJSON *warnings = cJSON_CreateArray();
  int64_t work = ROVER_PATH_WORK;
  double rim_to_rim = 0;
  for (int from = 0; from < course->beacon_count; from++) {
    int to = rally_beacon_after(course, from);
    Vec leg = rally_leg(course, to);
    double way = shortest_way(map, to, &work);
    rim_to_rim += way - course->beacon_radius;
    cJSON *row = report_add_row(table);
    cJSON_AddNumberToObject(row, "from", from);
    cJSON_AddNumberToObject(row, "to", to);
    report_add_tenths(row, "straight_m", vec_length(leg));
    report_add_tenths(row, "path_m", way + course->beacon_radius);
    report_add_tenths(row, "then_turn_deg",
                      wrap_degrees(vec_degrees(rally_leg(course, rally_beacon_after(course, to))) -
                                   vec_degrees(leg)));
    if (isinf(way))
      report_add_warning(warnings,
                         alloc_format("there is no way from beacon %d to beacon %d", from, to));
  }
  double path_ms = rover_path_time_ms(&course->vehicle, course->laps * rim_to_rim);
  if (isfinite(rim_to_rim) && path_ms > (double)course->time_limit_ms)
    report_add_warning(warnings, alloc_string("no rover can finish within the time limit"));
  report_add_tenths(report, "lap_m", rally_lap_length(course));
  report_add_tenths(report, "path_ms", path_ms);
  cJSON_AddItemToObject(report, "legs", table);
  cJSON_AddItemToObject(report, "warnings", warnings);
}

void rally_describe(const void *map, cJSON *report) {
  const RallyCourse *course = &((const RallyMap *)map)->course;
  int craters = 0;
  for (int i = 0; i < course->obstacle_count; i++)
    craters += course->obstacles[i].kind == ROVER_CRATER;
  cJSON_AddNumberToObject(report, "size_m", course->size);
  cJSON_AddNumberToObject(report, "time_limit_ms", (double)course->time_limit_ms);
  cJSON_AddNumberToObject(report, "laps", course->laps);
  cJSON_AddNumberToObject(report, "beacons", course->beacon_count);
  cJSON_AddNumberToObject(report, "craters", craters);
  cJSON_AddNumberToObject(report, "boulders", course->obstacle_count - craters);
  cJSON *vehicle = report_add_row(cJSON_AddArrayToObject(report, "vehicle"));
  for (const RoverVehicleKey *key = rover_vehicle_keys; rally_has_key(key); key++)
    cJSON_AddNumberToObject(vehicle, key->name, rover_vehicle_value(&course->vehicle, key));
  describe_legs(map, report);
}
