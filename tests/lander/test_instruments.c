#include "server/games/scene/shapes.h"
#include "tests/lander/cases.h"
#include "tests/support/test.h"

/* The first frame, with an engine that gives 2 m/s² against a gravity of 1. */
static Scene frame_of(const char *rest) {
  const Map *map = play_map_json(formatted(
      "{'game': 'lander', 'gravity': 1, 'ground': [[0, 0], [6000, 0]], 'landing': "
      "{'vertical_speed': 0.01}, 'rocket': {'fuel': 100, 'thrust': 2, 'fuel_flow': 1}, %s}",
      rest));
  Scene scene = {0};
  map->game->draw_backdrop(map->data, &scene);
  scene_clear(&scene);
  trial_draw_frame(play_start(map, NULL, 1), &scene);
  return scene;
}

static const Shape *shape_in(const Scene *scene, const char *layer, ShapeKind kind) {
  for (const Shape *shape = scene->shapes; shape < scene->shapes + scene->shape_count; shape++)
    if (shape->look.kind == kind &&
        (!layer || (shape->look.layer && !strcmp(shape->look.layer, layer))))
      return shape;
  give_up("no such shape");
}

static double number_in(const Scene *scene, const char *layer, ShapeKind kind, size_t index) {
  return scene->numbers[shape_in(scene, layer, kind)->numbers.start + index];
}

TEST_LOOP(the_instruments_show_the_second_example, 2) {
  bool too_flat = _i;
  double tilt = too_flat ? 80 : 70, seconds = 60 / (2 * sin(to_radians(tilt)));
  double fall = (1 - 2 * cos(to_radians(tilt))) * seconds;
  Scene scene = frame_of(formatted("'start': {'x': 100, 'y': 400, 'vx': 60, 'tilt': %g}", tilt));
  ck_assert_double_eq_tol(number_in(&scene, "ballistic path", SHAPE_CIRCLE, 0),
                          100 + 60 * sqrt(800), 0.5);
  ck_assert_double_eq_tol(number_in(&scene, "powered path", SHAPE_CIRCLE, 0), 100 + 30 * seconds,
                          0.01);
  ck_assert_double_eq_tol(number_in(&scene, "powered path", SHAPE_CIRCLE, 1),
                          400 - fall * seconds / 2, 0.01);
  ck_assert_double_eq_tol(number_in(&scene, "braking height", SHAPE_LINE, 3), fall * fall / 2,
                          0.01);
  ck_assert_str_eq(shape_in(&scene, "braking height", SHAPE_LINE)->look.style->stroke,
                   too_flat ? "#ff4d5e" : "#58e07c");
  ck_assert_double_eq_tol(number_in(&scene, "soonest landing", SHAPE_FIGURE, 2), 90 + 76.8634,
                          0.001);
  scene_free(&scene);
}

TEST(the_view_keeps_the_rocket_on_top_of_a_round_planet) {
  Scene scene = frame_of("'radius': 1000, 'start': {'x': 1570.7963, 'y': 200}");
  ck_assert_double_eq_tol(number_in(&scene, NULL, SHAPE_FOCUS, 0), 1200, 0.01);
  ck_assert_double_eq_tol(number_in(&scene, NULL, SHAPE_FOCUS, 1), 0, 0.01);
  ck_assert_double_eq_tol(number_in(&scene, NULL, SHAPE_FOCUS, 3), 0, 0.01);
  scene_free(&scene);
}
