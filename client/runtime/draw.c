#include "client/runtime/draw.h"

enum { DECIMALS = 2, HEAT_LEVELS = 16 };

static void put_number(Text *out, double value) {
  text_add_decimal(out, value, DECIMALS);
  text_add_char(out, ' ');
}

static void begin(Link *link, const char *shape, const char *colour, const Vec *points,
                  size_t count) {
  text_put_word(&link->out, "D");
  text_put_word(&link->out, shape);
  if (colour)
    text_put_word(&link->out, colour);
  for (size_t i = 0; i < count; i++) {
    put_number(&link->out, points[i].x);
    put_number(&link->out, points[i].y);
  }
}

void draw_line(Link *link, const char *colour, const Vec *points, size_t count) {
  /* A long line goes in pieces, each within the server's limit on one message. */
  const size_t piece_points = 1000;
  for (size_t first = 0; link->drawing && first + 1 < count; first += piece_points - 1) {
    begin(link, "line", colour, points + first,
          count - first < piece_points ? count - first : piece_points);
    text_add_char(&link->out, ';');
  }
}

void draw_circle(Link *link, const char *colour, Vec centre, double radius) {
  if (!link->drawing)
    return;
  begin(link, "circle", colour, &centre, 1);
  put_number(&link->out, radius);
  text_add_char(&link->out, ';');
}

void draw_heat(Link *link, Vec low, double cell_size, size_t columns, size_t rows,
               const float *values) {
  if (!link->drawing)
    return;
  double least = INFINITY;
  double most = -INFINITY;
  for (size_t i = 0; i < columns * rows; i++) {
    if (isfinite(values[i])) {
      least = lesser(least, values[i]);
      most = greater(most, values[i]);
    }
  }
  double scale = most > least ? (HEAT_LEVELS - 1) / (most - least) : 0;
  begin(link, "heat", NULL, &low, 1);
  text_put_fixed(&link->out, cell_size, 2 * DECIMALS);
  text_put_integer(&link->out, (int64_t)columns);
  for (size_t i = 0; i < columns * rows; i++) {
    bool known = isfinite(values[i]);
    text_add_char(&link->out,
                  known ? "0123456789abcdef"[lround((values[i] - least) * scale)] : '.');
  }
  text_add(&link->out, " ;");
}
