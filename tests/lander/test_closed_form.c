#include "common/base/alloc.h"
#include "common/base/random.h"
#include "common/games/lander/soonest.h"
#include "tests/support/test.h"

/* The first three are James McNeill's examples. A negative angle means no landing. */
static const struct {
  double push, gravity, height, vx, vy, degrees, distance, seconds;
} TABLE[] = {{2, 1, 4, 4, 0, 90, 4, 2},
             {2, 1, 4, 6, 0, 76.8634, 9.2418, 3.0806},
             {1.25, 1, 1, 6, -0.5, 25.8419, 33.0359, 11.0120},
             {2, 1, 3.9, 4, 0, 89.5185, 4.0001, 2.0001},
             {2, 1, 4, -6, 0, 76.8634, -9.2418, 3.0806},
             {2, 1, 10, 0, -3, 0, 0, 0},
             {2, 1, 4, 0.01, -2.8, 90, 0.000025, 0.005},
             {2, 1, 1, 6, 2, 90, 9, 3},
             {2, 1, 1, 10, 1, 72.7823, 26.1729, 5.2346},
             {2, 1, 0, 6, 0, 60, 10.3923, 3.4641},
             {2, 1, 10, 6, -3, 45.7590, 12.5626, 4.1875},
             {2, 1, 2.1, 6, -2, 12.5279, 41.4909, 13.8303},
             {2, 1, 2, 6, -2, -1, 0, 0},
             {2, 1, 1.9, 6, -2, -1, 0, 0},
             {1, 1, 4, 6, -1, -1, 0, 0},
             {4, 3.711, 2700, 100, 0, 48.1243, 1678.7665, 33.5753},
             {3, 1.62, 2000, 150, -30, 56.3619, 4504.2153, 60.0562}};

TEST_LOOP(the_table_holds, COUNT_OF(TABLE)) {
  SoonestBurn burn = lander_soonest_burn(TABLE[_i].push, TABLE[_i].gravity, TABLE[_i].height,
                                         (Vec){TABLE[_i].vx, TABLE[_i].vy});
  ck_assert_int_eq(burn.possible, TABLE[_i].degrees >= 0);
  ck_assert_double_eq_tol(burn.degrees, greater(TABLE[_i].degrees, 0), 1e-4);
  ck_assert_double_eq_tol(burn.distance, TABLE[_i].distance, 1e-4);
  ck_assert_double_eq_tol(burn.seconds, TABLE[_i].seconds, 1e-4);
}

/* The least spare height of a burn at this tilt, under a gravity of 1. */
static double clearance(double push, double height, Vec velocity, double degrees) {
  double seconds = fabs(velocity.x) / (push * sin(to_radians(degrees)));
  double lift = push * cos(to_radians(degrees)) - 1, end_speed = velocity.y + lift * seconds;
  if (velocity.y < 0 && end_speed > 0)
    return height - velocity.y * velocity.y / (2 * lift);
  return height + (velocity.y + end_speed) / 2 * seconds -
         lander_braking_height(push, 1, end_speed);
}

TEST(no_flatter_burn_lands) {
  Random random = random_seeded(1, 0);
  for (int i = 0; i < 2000; i++) {
    double push = random_uniform(&random, 1.05, 4), vx = random_uniform(&random, 0.1, 12);
    Vec velocity = {vx, random_uniform(&random, -4, 2)};
    double height = lander_braking_height(push, 1, velocity.y) + random_uniform(&random, 0.01, 9);
    SoonestBurn burn = lander_soonest_burn(push, 1, height, velocity);
    ck_assert(burn.possible && clearance(push, height, velocity, burn.degrees) > -1e-7);
    ck_assert(burn.degrees > 89.99 || clearance(push, height, velocity, burn.degrees + 0.001) < 0);
  }
}
