#include "server/games/scene/encoder.h"

#include "common/base/alloc.h"
#include "server/games/scene/look.h"
#include "server/support/base64.h"

/* Keeps every sum of a few stored numbers exact in a browser's doubles. */
#define STEP_LIMIT 0x1p48

/* A number as last stored, in its unit, and how much it had just changed. */
typedef struct Slot {
  int64_t value, change;
} Slot;

/* The nth shape of a look, from frame to frame. */
typedef struct Track {
  uint64_t frame; /* the last that had it */
  Slot *slots;
  size_t count, capacity;
  Text text, click;
} Track;

typedef struct KnownLook {
  Look look;
  LookUnits units;
  Track *tracks;
  size_t track_count, track_capacity;
  uint64_t frame; /* the last that used it */
  size_t uses;    /* in that frame */
} KnownLook;

struct SceneEncoder {
  double resolution;
  uint64_t frame;
  KnownLook *looks;
  size_t look_count, look_capacity;
  Text last_layout;
  Text new_looks, layout, numbers, texts, clicks; /* the members of the frame being written */
};

SceneEncoder *scene_encoder_create(double resolution) {
  SceneEncoder *encoder = NEW(SceneEncoder, 1);
  encoder->resolution = resolution > 0 ? resolution : 1;
  return encoder;
}

void scene_encoder_free(SceneEncoder *encoder) {
  for (size_t i = 0; i < encoder->look_count; i++) {
    KnownLook *known = &encoder->looks[i];
    for (size_t j = 0; j < known->track_count; j++) {
      free(known->tracks[j].slots);
      text_free(&known->tracks[j].text);
      text_free(&known->tracks[j].click);
    }
    free(known->tracks);
  }
  free(encoder->looks);
  Text *texts[] = {&encoder->last_layout, &encoder->new_looks, &encoder->layout,
                   &encoder->numbers,     &encoder->texts,     &encoder->clicks};
  for (size_t i = 0; i < COUNT_OF(texts); i++)
    text_free(texts[i]);
  free(encoder);
}

void scene_encoder_restart(SceneEncoder *encoder) {
  encoder->frame++;
  text_truncate(&encoder->last_layout, 0);
}

/* The variable-length quantity of source maps: one character for -15 to 15. */
static void add_quantity(Text *out, int64_t value) {
  enum { BITS = 5, MORE = 1 << BITS };
  uint64_t rest = (uint64_t)llabs(value) << 1 | (value < 0);
  for (; rest >= MORE; rest >>= BITS)
    text_add_char(out, BASE64_DIGITS[MORE | rest % MORE]);
  text_add_char(out, BASE64_DIGITS[rest]);
}

static void separate(Text *list) {
  if (list->length)
    text_add_char(list, ',');
}

static size_t find_look(SceneEncoder *encoder, const Look *look) {
  for (size_t i = 0; i < encoder->look_count; i++)
    if (look_equal(&encoder->looks[i].look, look))
      return i;
  KnownLook known = {.look = *look, .units = look_units(look, encoder->resolution)};
  separate(&encoder->new_looks);
  look_add_json(&encoder->new_looks, look, &known.units);
  RESERVE(encoder->looks, encoder->look_capacity, encoder->look_count + 1);
  encoder->looks[encoder->look_count] = known;
  return encoder->look_count++;
}

/* A track that the frame before lacked starts afresh. */
static Track *next_track(KnownLook *known, uint64_t frame) {
  if (known->frame != frame)
    known->uses = 0;
  known->frame = frame;
  if (known->uses == known->track_count) {
    RESERVE(known->tracks, known->track_capacity, known->track_count + 1);
    known->tracks[known->track_count++] = (Track){0};
  }
  Track *track = &known->tracks[known->uses++];
  if (track->frame + 1 != frame) {
    track->count = 0;
    text_truncate(&track->text, 0);
    text_truncate(&track->click, 0);
  }
  track->frame = frame;
  return track;
}

/* Each number is expected to change as it last did, and a line's new point to lie on the one
 * before it. Only the error is stored. */
static void add_numbers(Text *out, const KnownLook *known, Track *track, const double *numbers,
                        size_t count) {
  bool points = look_has_points(&known->look);
  if (points)
    add_quantity(out, (int64_t)count - (int64_t)track->count);
  if (count > track->capacity)
    RESERVE(track->slots, track->capacity, count);
  for (size_t i = 0; i < count; i++) {
    double steps = numbers[i] / known->units.each[i % known->units.count];
    int64_t value = llrint(clamp(steps, -STEP_LIMIT, STEP_LIMIT));
    Slot *slot = &track->slots[i];
    if (i < track->count) {
      add_quantity(out, value - slot->value - slot->change);
      *slot = (Slot){value, value - slot->value};
    } else {
      add_quantity(out, value - (points && i >= 2 ? slot[-2].value : 0));
      *slot = (Slot){value, 0};
    }
  }
  track->count = count;
}

static void add_if_changed(Text *out, size_t index, Text *last, Span now, bool binary) {
  if (span_equals(text_span(last), now))
    return;
  text_truncate(last, 0);
  text_add_span(last, now);
  separate(out);
  text_format(out, "\"%zu\":", index);
  if (binary) {
    text_add_char(out, '"');
    base64_encode(out, now);
    text_add_char(out, '"');
  } else {
    text_add_json_string(out, now);
  }
}

/* Gives the index after the neighbours that share the look of shape `first`. */
static size_t add_shapes_alike(SceneEncoder *encoder, const Scene *scene, size_t first) {
  size_t look = find_look(encoder, &scene->shapes[first].look);
  KnownLook *known = &encoder->looks[look];
  size_t i = first;
  for (; i < scene->shape_count && look_equal(&scene->shapes[i].look, &known->look); i++) {
    const Shape *shape = &scene->shapes[i];
    Track *track = next_track(known, encoder->frame);
    add_numbers(&encoder->numbers, known, track, scene->numbers + shape->numbers.start,
                shape->numbers.length);
    add_if_changed(&encoder->texts, i, &track->text, scene_string(scene, shape->text),
                   known->look.kind == SHAPE_PICTURE);
    add_if_changed(&encoder->clicks, i, &track->click, scene_string(scene, shape->click), false);
  }
  add_quantity(&encoder->layout, (int64_t)look);
  add_quantity(&encoder->layout, (int64_t)(i - first));
  return i;
}

/* Empties `member`. */
static void add_member(Text *out, const char *opening, Text *member, const char *closing) {
  text_add(out, opening);
  text_add_span(out, text_span(member));
  text_add(out, closing);
  text_truncate(member, 0);
}

void scene_encode(SceneEncoder *encoder, const Scene *scene, Text *out) {
  encoder->frame++;
  for (size_t i = 0; i < scene->shape_count;)
    i = add_shapes_alike(encoder, scene, i);
  text_add_char(out, '{');
  if (encoder->new_looks.length)
    add_member(out, "\"looks\":[", &encoder->new_looks, "],");
  if (!span_is(text_span(&encoder->layout), text_string(&encoder->last_layout))) {
    text_truncate(&encoder->last_layout, 0);
    text_add_span(&encoder->last_layout, text_span(&encoder->layout));
    add_member(out, "\"layout\":\"", &encoder->layout, "\",");
  }
  text_truncate(&encoder->layout, 0);
  if (encoder->texts.length)
    add_member(out, "\"texts\":{", &encoder->texts, "},");
  if (encoder->clicks.length)
    add_member(out, "\"clicks\":{", &encoder->clicks, "},");
  add_member(out, "\"numbers\":\"", &encoder->numbers, "\"}");
}
