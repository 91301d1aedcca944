#include "server/games/scene/encoder.h"
#include "server/maps/svg.h"
#include "server/support/base64.h"
#include "tests/recording/support.h"

static const Style red = {.fill = "#ff0000"};
static const Style faint_edge = {.stroke = "#00ff0080", .width = 2, .dashed = true};

static const char *encoded(SceneEncoder *encoder, Scene *scene) {
  Text out = {0};
  scene_encode(encoder, scene, &out);
  scene_clear(scene);
  return keep(out.data);
}

TEST(steady_motion_costs_only_zeros) {
  SceneEncoder *encoder = scene_encoder_create(0.5);
  Scene scene = {0};
  const char *frames[3];
  for (int i = 0; i < 3; i++) {
    scene_circle(&scene, &red, (Vec){1 + i, -8}, 0.1);
    frames[i] = encoded(encoder, &scene);
  }
  ck_assert_str_eq(frames[0], "{\"looks\":[{\"kind\":\"circle\",\"units\":[0.5,0.5,0.05],"
                              "\"layer\":\"world\",\"fill\":\"#ff0000\"}],"
                              "\"layout\":\"AC\",\"numbers\":\"EhBE\"}");
  ck_assert_str_eq(frames[1], "{\"numbers\":\"EAA\"}");
  ck_assert_str_eq(frames[2], "{\"numbers\":\"AAA\"}");

  scene_encoder_restart(encoder);
  scene_circle(&scene, &red, (Vec){1, -8}, 0.1);
  ck_assert_str_eq(encoded(encoder, &scene), "{\"layout\":\"AC\",\"numbers\":\"EhBE\"}");
  scene_encoder_free(encoder);
  scene_free(&scene);
}

TEST(text_is_stored_when_it_changes) {
  SceneEncoder *encoder = scene_encoder_create(1);
  Scene scene = {0};
  const char *const words[] = {"<b>", "<b>", "c"};
  const char *frames[3];
  for (int i = 0; i < 3; i++) {
    scene_text(&scene, &red, (Vec){0, 0}, 0, words[i]);
    scene_clickable(&scene, "go;");
    frames[i] = encoded(encoder, &scene);
  }
  ASSERT_CONTAINS(frames[0], "\"texts\":{\"0\":\"\\u003cb>\"},\"clicks\":{\"0\":\"go;\"}");
  ck_assert_str_eq(frames[1], "{\"numbers\":\"AAA\"}");
  ck_assert_str_eq(frames[2], "{\"texts\":{\"0\":\"c\"},\"numbers\":\"AAA\"}");
  scene_encoder_free(encoder);
  scene_free(&scene);
}

TEST(absurd_numbers_are_clamped) {
  SceneEncoder *encoder = scene_encoder_create(0.01);
  Scene scene = {0};
  scene_circle(&scene, &red, (Vec){1e300, NAN}, -INFINITY);
  ASSERT_CONTAINS(encoded(encoder, &scene), "\"numbers\":\"gggggggggQAA\"");
  scene_encoder_free(encoder);
  scene_free(&scene);
}

TEST(svg_has_y_up_and_keeps_text_as_text) {
  static const TileKind kinds[] = {{'#', &red, NULL}, {0}};
  Scene backdrop = {0};
  Scene frame = {0};
  scene_stage(&backdrop, (Vec){0, 0}, (Vec){10, 10}, "#101010", 0.1);
  scene_tiles(&backdrop, kinds, (Vec){0, 0}, 1, 2, span_of(".#.."));
  scene_circle(&frame, &faint_edge, (Vec){2, 9}, 0.5);
  scene_text(&frame, &red, (Vec){5, 5}, 1, "<script>");
  Text svg = {0};
  svg_render("a & b", &backdrop, &frame, &svg);
  ASSERT_CONTAINS(svg.data, "<title>a &#38; b</title>");
  ASSERT_CONTAINS(svg.data, "d=\"M100 900L200 900L200 800L100 800Z\"");
  ASSERT_CONTAINS(svg.data, "stroke=\"#00ff00\" stroke-opacity=\"0.50\"");
  ASSERT_CONTAINS(svg.data, "<circle cx=\"200\" cy=\"100\" r=\"50\"/>");
  ASSERT_CONTAINS(svg.data, ">&#60;script&#62;</text>");
  text_free(&svg);
  scene_free(&backdrop);
  scene_free(&frame);
}

TEST_LOOP(base64_follows_the_rfc, 4) {
  static const char *const cases[][2] = {
      {"", ""}, {"f", "Zg=="}, {"fo", "Zm8="}, {"foobar", "Zm9vYmFy"}};
  Text digits = {0};
  Text bytes = {0};
  base64_encode(&digits, span_of(cases[_i][0]));
  base64_decode(&bytes, cases[_i][1]);
  ck_assert_str_eq(text_string(&digits), cases[_i][1]);
  ck_assert_str_eq(text_string(&bytes), cases[_i][0]);
  text_free(&digits);
  text_free(&bytes);
}
