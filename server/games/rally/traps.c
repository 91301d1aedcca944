#include "server/games/rally/traps.h"

#include "common/games/rally/course.h"

#define SHORT_MAP "{\"game\": \"rally\", \"timeLimit\": 1500, "

/* Driven straight ahead, one rover of each team falls and the other bounces. */
static void write_mishaps(Text *map) {
  text_add(map, SHORT_MAP
           "\"vehicleParams\": {\"accel\": 60, \"maxSpeed\": 40}, "
           "\"beacons\": [{\"x\": -30, \"y\": -30}, {\"x\": 30, \"y\": -30}, {\"x\": 30, \"y\": "
           "30}, {\"x\": -30, \"y\": 30}], "
           "\"craters\": [{\"x\": -12, \"y\": -26, \"r\": 4}, {\"x\": 12, \"y\": 26, \"r\": 4}], "
           "\"boulders\": [{\"x\": -10, \"y\": -35, \"r\": 3}, {\"x\": 10, \"y\": 35, \"r\": 3}]}");
}

static void write_largest(Text *map) {
  text_add(map, SHORT_MAP
           "\"beacons\": [{\"x\": 50, \"y\": 0}, {\"x\": 25, \"y\": 45}, {\"x\": -25, \"y\": 45}, "
           "{\"x\": -50, \"y\": 0}, {\"x\": -25, \"y\": -45}, {\"x\": 25, \"y\": -45}], "
           "\"boulders\": [");
  for (int i = 0; i < RALLY_OBSTACLE_LIMIT / 2; i++)
    text_format(map, "%s{\"x\": %d, \"y\": 80, \"r\": 2}, {\"x\": %d, \"y\": -80, \"r\": 2}",
                i ? ", " : "", 5 * i - 78, 78 - 5 * i);
  text_add(map, "]}");
}

const GameTrap rally_traps[] = {
    {.name = "falls, bounces",
     .advice =
         "A rover that falls into a crater jumps back to its last beacon, at speed 0 and with "
         "frozenMs above 0. Go on answering each T, with controls for both rovers.",
     .course = write_mishaps,
     .override = "drive a- a-;"},
    {.name = "largest course",
     .advice = "An I may list six beacons and 64 obstacles, and need have no crater or no boulder.",
     .course = write_largest},
    {0},
};
