#include "client/bots/garden/tile_reader.h"

#include "common/base/alloc.h"

#include <math.h>

enum {
  FIELD = SYMBOL_SIDE + 2 * GARDEN_SLIP, /* holds the window wherever the symbol has slipped to */
  MARGIN = (GARDEN_PATCH - FIELD) / 2,
  DEVIATION = 256,      /* of the levels of Edges */
  PEAK = 4 * DEVIATION, /* about the level of a stroke's edge */
};

/* An empty cell scores under 11 dB against any sample, and a tile over 16 against its own. */
static const double least_decibels = 13;

static int hex_digit(char digit) {
  /* One more than each digit's value. */
  static const uint8_t values[256] = {['0'] = 1, 2,  3,          4,  5,  6,  7,  8,
                                      9,         10, ['a'] = 11, 12, 13, 14, 15, 16};
  return values[(uint8_t)digit] - 1;
}

/* `width height HEX` */
static bool read_pixels(Span tokens, int width, int height, uint8_t *pixels, Error *error) {
  int64_t told_width = 0;
  int64_t told_height = 0;
  bool valid = span_integer(&tokens, &told_width) && span_integer(&tokens, &told_height) &&
               told_width == width && told_height == height;
  Span digits = span_trim(tokens);
  valid = valid && digits.length == 2 * (size_t)width * height;
  for (size_t i = 0; valid && i < digits.length / 2; i++) {
    int high = hex_digit(digits.data[2 * i]);
    int low = hex_digit(digits.data[2 * i + 1]);
    valid = high >= 0 && low >= 0;
    pixels[i] = (uint8_t)(16 * high + low);
  }
  return valid || FAIL(error, "expected a picture of %d by %d pixels in hex", width, height);
}

/* Sobel's operator, over the middle of the square at `corner`. */
static void detect_edges(const uint8_t *corner, int stride, float field[FIELD][FIELD]) {
  for (int y = 0; y < FIELD; y++) {
    const uint8_t *row = corner + (MARGIN + y) * stride + MARGIN;
    const uint8_t *up = row - stride;
    const uint8_t *down = row + stride;
    for (int x = 0; x < FIELD; x++) {
      int across =
          up[x + 1] + 2 * row[x + 1] + down[x + 1] - up[x - 1] - 2 * row[x - 1] - down[x - 1];
      int along = down[x - 1] + 2 * down[x] + down[x + 1] - up[x - 1] - 2 * up[x] - up[x + 1];
      field[y][x] = sqrtf((float)(across * across + along * along));
    }
  }
}

static void cut_window(float field[FIELD][FIELD], int left, int top, Edges *edges) {
  float sums[SYMBOL_SIDE] = {0}; /* by column, which the compiler can add up side by side */
  float squares[SYMBOL_SIDE] = {0};
  for (int y = 0; y < SYMBOL_SIDE; y++) {
    for (int x = 0; x < SYMBOL_SIDE; x++) {
      sums[x] += field[top + y][left + x];
      squares[x] += field[top + y][left + x] * field[top + y][left + x];
    }
  }
  float mean = 0;
  float mean_square = 0;
  for (int x = 0; x < SYMBOL_SIDE; x++) {
    mean += sums[x] / SYMBOL_PIXELS;
    mean_square += squares[x] / SYMBOL_PIXELS;
  }
  /* The floor keeps a blank window from blowing up. */
  float gain = DEVIATION / sqrtf(fmaxf(mean_square - mean * mean, 16));
  for (int y = 0; y < SYMBOL_SIDE; y++)
    for (int x = 0; x < SYMBOL_SIDE; x++)
      edges->levels[y * SYMBOL_SIDE + x] = (int16_t)((field[top + y][left + x] - mean) * gain);
}

static double peak_signal_to_noise(const Edges *a, const Edges *b) {
  int32_t squares = 1;
  for (int i = 0; i < SYMBOL_PIXELS; i++) {
    int16_t difference = (int16_t)(a->levels[i] - b->levels[i]);
    squares += difference * difference;
  }
  return 10 * log10((double)PEAK * PEAK * SYMBOL_PIXELS / squares);
}

bool tile_reader_learn(TileReader *reader, Span tokens, Error *error) {
  Span letter = span_word(&tokens);
  GardenKind kind = letter.length == 1 ? garden_kind(letter.data[0]) : GARDEN_KINDS;
  if (kind == GARDEN_KINDS)
    return FAIL(error, "got a sample of the unknown tile %s", span_quote(letter).text);
  uint8_t pixels[GARDEN_PATCH * GARDEN_PATCH];
  if (!read_pixels(tokens, GARDEN_PATCH, GARDEN_PATCH, pixels, error))
    return false;
  float field[FIELD][FIELD];
  detect_edges(pixels, GARDEN_PATCH, field);
  cut_window(field, GARDEN_SLIP, GARDEN_SLIP, &reader->samples[kind]);
  reader->known[kind] = true;
  return true;
}

static char read_cell(const TileReader *reader, const uint8_t *corner) {
  float field[FIELD][FIELD];
  detect_edges(corner, GARDEN_PICTURE_WIDTH, field);
  char letter = GARDEN_EMPTY;
  double best = least_decibels;
  for (int top = 0; top <= 2 * GARDEN_SLIP; top++) {
    for (int left = 0; left <= 2 * GARDEN_SLIP; left++) {
      Edges edges;
      cut_window(field, left, top, &edges);
      for (GardenKind kind = 0; kind < GARDEN_KINDS; kind++) {
        double decibels =
            reader->known[kind] ? peak_signal_to_noise(&edges, &reader->samples[kind]) : 0;
        if (decibels > best) {
          best = decibels;
          letter = GARDEN_LETTERS[kind];
        }
      }
    }
  }
  return letter;
}

bool tile_reader_read(const TileReader *reader, Span tokens, BoardText *board, Error *error) {
  uint8_t *pixels = NEW(uint8_t, GARDEN_PICTURE_SIZE);
  bool valid = read_pixels(tokens, GARDEN_PICTURE_WIDTH, GARDEN_PICTURE_HEIGHT, pixels, error);
  *board = (BoardText){{0}};
  for (int cell = 0; valid && cell < GARDEN_CELLS; cell++) {
    Pixel corner = garden_patch_corner(cell);
    board->cells[cell] = read_cell(reader, pixels + corner.y * GARDEN_PICTURE_WIDTH + corner.x);
  }
  free(pixels);
  return valid;
}
