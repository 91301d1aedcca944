#include "common/models/rover/obstacles.h"
#include "tests/support/test.h"

static void see(RoverObstacles *obstacles, RoverObject object) {
  rover_obstacles_learn(obstacles, &(RoverMessage){.objects = &object, .object_count = 1});
}

TEST(each_boulder_and_crater_is_kept_once_in_the_order_found) {
  RoverObstacles obstacles = {0};
  for (int pass = 0; pass < 2; pass++) {
    see(&obstacles, (RoverObject){ROVER_CRATER, {1, -2}, .radius = 3});
    see(&obstacles, (RoverObject){ROVER_BOULDER, {1, -2}, .radius = 3});
    see(&obstacles, (RoverObject){ROVER_BOULDER, {1, -2}, .radius = 3.001});
    see(&obstacles, (RoverObject){ROVER_MARTIAN, {4, 4}, .radius = 0.4});
    see(&obstacles, (RoverObject){ROVER_HOME, {0, 0}, .radius = 5});
  }
  ck_assert_uint_eq(obstacles.count, 3);
  ck_assert(obstacles.items[0].crater && !obstacles.items[1].crater);
  ck_assert_double_eq(obstacles.items[2].radius, 3.001);
  rover_obstacles_free(&obstacles);
}

TEST(memory_stops_at_its_limit) {
  RoverObstacles obstacles = {0};
  for (int i = 0; i <= ROVER_OBSTACLE_LIMIT; i++)
    see(&obstacles, (RoverObject){ROVER_BOULDER, {i, 0}, .radius = 1});
  ck_assert_uint_eq(obstacles.count, ROVER_OBSTACLE_LIMIT);
  ck_assert_double_eq(obstacles.items[obstacles.count - 1].centre.x, ROVER_OBSTACLE_LIMIT - 1);
  rover_obstacles_free(&obstacles);
}
