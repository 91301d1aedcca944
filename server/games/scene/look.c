#include "server/games/scene/look.h"

#include "server/support/json_writer.h"

static const char *const kind_names[] = {
    [SHAPE_CIRCLE] = "circle", [SHAPE_ELLIPSE] = "ellipse",   [SHAPE_BOX] = "box",
    [SHAPE_LINE] = "line",     [SHAPE_POLYGON] = "polygon",   [SHAPE_FIGURE] = "figure",
    [SHAPE_TEXT] = "text",     [SHAPE_TILES] = "tiles",       [SHAPE_PICTURE] = "picture",
    [SHAPE_FOCUS] = "focus",   [SHAPE_GAUGE] = "gauge",       [SHAPE_VIEW] = "view",
    [SHAPE_BODY] = "body",     [SHAPE_STANDING] = "standing", [SHAPE_MARK] = "mark"};

LookUnits look_units(const Look *look, double resolution) {
  /* An error in a factor or an angle grows with the size of what it moves. */
  const double body_turn = 1;
  const double ellipse_turn = 0.1;
  const double camera_turn = 0.01;
  const double share = 0.001;
  double place = resolution;
  double size = resolution / 10;
  double factor = resolution / 1000;
  switch (look->kind) {
  case SHAPE_CIRCLE:
  case SHAPE_TEXT:
    return (LookUnits){{place, place, size}, 3};
  case SHAPE_ELLIPSE:
    return (LookUnits){{place, place, place, place, ellipse_turn}, 5};
  case SHAPE_FIGURE:
    return (LookUnits){{place, place, body_turn, factor}, 4};
  case SHAPE_TILES:
  case SHAPE_PICTURE:
    return (LookUnits){{place, place, factor, 1}, 4};
  case SHAPE_FOCUS:
    return (LookUnits){{place, place, place, camera_turn}, 4};
  case SHAPE_GAUGE:
    return (LookUnits){{trig_pow(10, -look->gauge_decimals)}, 1};
  case SHAPE_BODY:
    return (LookUnits){{place, place, size, 1, 1}, 5};
  case SHAPE_STANDING:
    return (LookUnits){{1, share, place}, 3};
  case SHAPE_MARK:
    return (LookUnits){{1}, 1};
  default:
    return (LookUnits){{place}, 1};
  }
}

static bool same_string(const char *a, const char *b) {
  return a == b || (a && b && !strcmp(a, b));
}

bool look_equal(const Look *a, const Look *b) {
  return a->kind == b->kind && a->style == b->style && a->figure == b->figure &&
         a->tiles == b->tiles && a->gauge_decimals == b->gauge_decimals &&
         same_string(a->layer, b->layer) && same_string(a->gauge_name, b->gauge_name) &&
         same_string(a->gauge_unit, b->gauge_unit);
}

static void add_paint(Text *out, const Style *style, const Figure *figure) {
  if (style) {
    json_write_string(out, "fill", style->fill);
    json_write_string(out, "stroke", style->stroke);
    if (style->width > 0)
      text_format(out, ",\"width\":%g", style->width);
    text_add(out, style->dashed ? ",\"dashed\":true" : "");
    text_add(out, style->reveals ? ",\"reveals\":true" : "");
    text_add(out, style->casts_shadow ? ",\"shadow\":true" : "");
    text_add(out, style->jumps ? ",\"jumps\":true" : "");
  }
  if (figure) {
    text_format(out, ",\"least_pixels\":%g,\"outline\":[", figure->least_pixels);
    for (size_t i = 0; i < figure->count; i++)
      text_format(out, "%s%g,%g", i ? "," : "", figure->outline[i].x, figure->outline[i].y);
    text_add_char(out, ']');
  }
}

static void add_tiles(Text *out, const TileKind *kinds) {
  text_add(out, ",\"tiles\":[");
  for (const TileKind *kind = kinds; kind->symbol; kind++) {
    text_add(out, kind == kinds ? "{\"symbol\":" : ",{\"symbol\":");
    text_add_json_string(out, (Span){&kind->symbol, 1});
    add_paint(out, kind->style, kind->figure);
    text_add_char(out, '}');
  }
  text_add_char(out, ']');
}

void look_add_json(Text *out, const Look *look, const LookUnits *units) {
  text_format(out, "{\"kind\":\"%s\",\"units\":[", kind_names[look->kind]);
  for (size_t i = 0; i < units->count; i++)
    text_format(out, "%s%.12g", i ? "," : "", units->each[i]);
  text_add_char(out, ']');
  json_write_string(out, "layer", look->layer);
  json_write_string(out, "name", look->gauge_name);
  json_write_string(out, "unit", look->gauge_unit);
  add_paint(out, look->style, look->figure);
  if (look->tiles)
    add_tiles(out, look->tiles);
  text_add_char(out, '}');
}
