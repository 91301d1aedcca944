#include "server/games/platformer/tiled/shape.h"

#include "common/base/alloc.h"
#include "server/games/platformer/tiled/document.h"

enum { ARC_POINTS = 9 }; /* on a quarter of an ellipse */

/* Quarter turns and odd tile sizes leave errors that would otherwise decide ties. */
static const double GRAIN = 0x1p-20;

/* Far outside any level, and safe to convert to int. */
static const double FAR = 4.0 * TILED_COORDINATE_LIMIT;

static Vec transform_direction(const Transform *transform, Vec direction) {
  return vec_along(vec_scale(transform->across, direction.x), transform->down, direction.y);
}

static Vec transform_point(const Transform *transform, Vec point) {
  return vec_add(transform->origin, transform_direction(transform, point));
}

Transform transform_chain(const Transform *outer, Transform inner) {
  return (Transform){transform_point(outer, inner.origin), transform_direction(outer, inner.across),
                     transform_direction(outer, inner.down)};
}

static void add_point(Outline *outline, Vec point) {
  RESERVE(outline->points, outline->capacity, outline->count + 1);
  outline->points[outline->count++] = point;
}

/* Each corner is a quarter of an ellipse with these radii. */
static void set_rounded_box(Outline *outline, Vec size, Vec radii) {
  static const Vec corners[] = {{1, 1}, {0, 1}, {0, 0}, {1, 0}};
  outline->count = 0;
  outline->is_line = false;
  int steps = radii.x != 0 ? ARC_POINTS : 0;
  for (int i = 0; i < 4; i++) {
    Vec centre = {radii.x + corners[i].x * (size.x - 2 * radii.x),
                  radii.y + corners[i].y * (size.y - 2 * radii.y)};
    if (!steps)
      add_point(outline, centre);
    for (int step = 0; step < steps; step++) {
      Vec way = vec_from_degrees(90 * (i + step / (ARC_POINTS - 1.0)));
      add_point(outline, (Vec){centre.x + radii.x * way.x, centre.y + radii.y * way.y});
    }
  }
}

void outline_set_box(Outline *outline, Vec size) {
  set_rounded_box(outline, size, (Vec){0, 0});
}

static double inherited_number(Json object, Json template, const char *key) {
  return tiled_number_or(tiled_source(object, template, key), key, 0);
}

static bool inherited_flag(Json object, Json template, const char *key) {
  return json_bool_or(tiled_source(object, template, key), key, false);
}

void outline_read(Outline *outline, Json object, Json template) {
  Json source = tiled_source(object, template, "polyline");
  Json line = json_find(source, "polyline");
  Json points = line.item ? line : json_find(tiled_source(object, template, "polygon"), "polygon");
  outline->count = 0;
  outline->is_line = line.item != NULL;
  JSON_EACH (point, points)
    add_point(outline, (Vec){tiled_number_or(point, "x", 0), tiled_number_or(point, "y", 0)});
  if (outline->count)
    return;
  Vec size = {inherited_number(object, template, "width"),
              inherited_number(object, template, "height")};
  Vec radii = {0, 0};
  if (inherited_flag(object, template, "ellipse"))
    radii = vec_scale(size, 0.5);
  if (inherited_flag(object, template, "capsule"))
    radii.x = radii.y = lesser(size.x, size.y) / 2;
  set_rounded_box(outline, inherited_flag(object, template, "point") ? (Vec){0, 0} : size, radii);
}

Transform tiled_placement(Json object, Json template) {
  Vec turn = vec_from_degrees(inherited_number(object, template, "rotation"));
  return (Transform){
      {tiled_number_or(object, "x", 0), tiled_number_or(object, "y", 0)}, turn, {-turn.y, turn.x}};
}

static double settle(double value) {
  return round(clamp(value, -FAR, FAR) / GRAIN) * GRAIN;
}

void outline_transform(Outline *outline, const Transform *transform) {
  for (Vec *point = outline->points; point < outline->points + outline->count; point++) {
    Vec moved = transform_point(transform, *point);
    *point = (Vec){settle(moved.x), settle(moved.y)};
  }
}

Box outline_bounds(const Outline *outline) {
  Box box = {outline->points[0], outline->points[0]};
  for (const Vec *point = outline->points; point < outline->points + outline->count; point++) {
    box.low = (Vec){lesser(box.low.x, point->x), lesser(box.low.y, point->y)};
    box.high = (Vec){greater(box.high.x, point->x), greater(box.high.y, point->y)};
  }
  return box;
}

Spot tile_at_point(Vec point) {
  return (Spot){(int)floor(point.x), (int)ceil(point.y) - 1};
}

/* A scan goes along rows, or along columns with x and y exchanged. */
typedef struct Scan {
  bool by_columns;
  Box clip;
  TileVisit *visit;
  void *context;
  bool *touched; /* set by any tile, also outside `clip` */
} Scan;

static Vec scanned(const Scan *scan, Vec point) {
  return scan->by_columns ? (Vec){point.y, point.x} : point;
}

/* The first tile whose middle is past `position`. */
static int first_past(double position) {
  return (int)floor(position + 0.5);
}

static void visit_run(const Scan *scan, int line, int first, int end) {
  *scan->touched = true;
  end = least_of(end, (int)scanned(scan, scan->clip.high).x);
  for (int at = most_of(first, (int)scanned(scan, scan->clip.low).x); at < end; at++)
    scan->visit(scan->context, scan->by_columns ? (Spot){line, at} : (Spot){at, line});
}

static bool crosses(Vec from, Vec to, int line, double *at) {
  double middle = line + 0.5;
  if ((from.y < middle) == (to.y < middle))
    return false;
  *at = from.x + (to.x - from.x) * (middle - from.y) / (to.y - from.y);
  return true;
}

/* The scan's lines between two heights. */
static Spot lines_between(const Scan *scan, double low, double high) {
  return (Spot){most_of(first_past(low), (int)scanned(scan, scan->clip.low).y),
                least_of(first_past(high), (int)scanned(scan, scan->clip.high).y)};
}

static int compare_doubles(const void *a, const void *b) {
  return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void scan_area(const Scan *scan, const Outline *outline) {
  Box box = outline_bounds(outline);
  Spot lines = lines_between(scan, scanned(scan, box.low).y, scanned(scan, box.high).y);
  double *crossings = NEW(double, outline->count);
  for (int line = lines.x; line < lines.y; line++) {
    size_t count = 0;
    for (size_t i = 0; i < outline->count; i++)
      count += crosses(scanned(scan, outline->points[i]),
                       scanned(scan, outline->points[(i + 1) % outline->count]), line,
                       &crossings[count]);
    qsort(crossings, count, sizeof *crossings, compare_doubles);
    for (size_t i = 0; i + 1 < count; i += 2) {
      int first = first_past(crossings[i]), end = first_past(crossings[i + 1]);
      double middle = (crossings[i] + crossings[i + 1]) / 2;
      Spot thin = tile_at_point((Vec){middle, middle});
      int only = scan->by_columns ? thin.y : thin.x;
      if (first == end)
        visit_run(scan, line, only, only + 1);
      else if (!scan->by_columns)
        visit_run(scan, line, first, end);
    }
  }
  free(crossings);
}

/* A flat stretch is a floor, so it takes the tiles whose tops are nearest to it. */
static void scan_line(const Scan *scan, const Outline *outline) {
  for (size_t i = 1; i < outline->count; i++) {
    Vec from = scanned(scan, outline->points[i - 1]), to = scanned(scan, outline->points[i]);
    if (fabs(to.y - from.y) + (scan->by_columns ? GRAIN : 0) <= fabs(to.x - from.x))
      continue;
    Spot lines = lines_between(scan, lesser(from.y, to.y), greater(from.y, to.y));
    for (int line = lines.x; line < lines.y; line++) {
      double at;
      if (!crosses(from, to, line, &at))
        continue;
      int only = scan->by_columns ? first_past(at) : (int)floor(at);
      visit_run(scan, line, only, only + 1);
    }
  }
}

void outline_cover(const Outline *outline, Box clip, TileVisit *visit, void *context) {
  bool touched = false;
  for (int by_columns = 0; by_columns < 2; by_columns++) {
    Scan scan = {by_columns, clip, visit, context, &touched};
    (outline->is_line ? scan_line : scan_area)(&scan, outline);
  }
  Box box = outline_bounds(outline);
  Spot tile = tile_at_point(vec_scale(vec_add(box.low, box.high), 0.5));
  if (!touched && tile.x >= clip.low.x && tile.x < clip.high.x && tile.y >= clip.low.y &&
      tile.y < clip.high.y)
    visit(context, tile);
}

double outline_cover_work(const Outline *outline, Box clip) {
  Box box = outline_bounds(outline);
  double width = greater(0, lesser(box.high.x, clip.high.x) - greater(box.low.x, clip.low.x));
  double height = greater(0, lesser(box.high.y, clip.high.y) - greater(box.low.y, clip.low.y));
  return (outline->is_line ? 0 : width * height) +
         (width + height + 1) * (double)outline->count / 4;
}
