#include "common/games/lander/soonest.h"

double lander_braking_height(double push, double gravity, double vertical_speed) {
  if (push <= gravity)
    return INFINITY;
  return vertical_speed < 0 ? vertical_speed * vertical_speed / (2 * (push - gravity)) : 0;
}

double lander_felt_gravity(const LanderPhysics *physics, double ground_y, double horizontal_speed) {
  /* The lift goes with the square of a speed that falls evenly to 0, so its mean is a third. */
  Vec typical = {horizontal_speed / sqrt(3), 0};
  return -lander_drift(physics, ground_y, typical, physics->dry_mass).y;
}

/* The first burn ends at the braking height where u = tan(tilt / 2) solves a u² - 2 b u - c = 0.
 * Gives the larger root, or 1 (a level burn) if there is none. */
static double half_tilt_tangent(double push, double gravity, double height, Vec velocity) {
  double spare = push - gravity, level_distance = velocity.x * velocity.x / (2 * push);
  double a = (push + gravity) * level_distance, b = velocity.y * fabs(velocity.x);
  double c = 2 * spare * height - velocity.y * velocity.y + spare * level_distance;
  double discriminant = b * b + a * c;
  return discriminant < 0 ? 1 : (b + sqrt(discriminant)) / a;
}

SoonestBurn lander_soonest_burn(double push, double gravity, double height, Vec velocity) {
  double speed = fabs(velocity.x), braking = lander_braking_height(push, gravity, velocity.y);
  if (height < braking || (height == braking && velocity.y < 0 && speed > 0))
    return (SoonestBurn){0};
  SoonestBurn burn = {.possible = true};
  if (speed * speed == 0)
    return burn;
  double tangent = half_tilt_tangent(push, gravity, height, velocity);
  double tilt = 2 * trig_atan2(lesser(tangent, 1), 1);
  bool ends_falling =
      tangent > 0 &&
      velocity.y + (push * trig_cos(tilt) - gravity) * speed / (push * trig_sin(tilt)) <= 0;
  if (tangent < 1 && !ends_falling) {
    burn.grazes = velocity.y < 0;
    tilt = burn.grazes
               ? trig_acos(lesser((gravity + velocity.y * velocity.y / (2 * height)) / push, 1))
           : height > 0 || velocity.y > 0 ? M_PI / 2
                                          : trig_acos(gravity / push);
  }
  burn.degrees = to_degrees(tilt);
  burn.seconds = speed / (push * trig_sin(tilt));
  burn.distance = velocity.x * burn.seconds / 2;
  return burn;
}
