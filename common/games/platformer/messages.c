#include "common/games/platformer/messages.h"

#include "common/base/alloc.h"

static const char key_letters[] = "lrudjs";
static const char *const stance_names[] = {"air", "ground", "ladder", NULL};

static bool read_int(Span *rest, int least, int most, int *value) {
  int64_t wide = 0;
  if (!span_integer(rest, &wide) || wide < least || wide > most)
    return false;
  *value = (int)wide;
  return true;
}

static bool read_choice(Span *rest, const char *const *names, int *choice) {
  Span word = span_word(rest);
  for (*choice = 0; names[*choice]; ++*choice)
    if (span_is(word, names[*choice]))
      return true;
  return false;
}

void platformer_put_keys(Text *out, Keys keys) {
  for (int bit = 0; key_letters[bit]; bit++)
    if (keys >> bit & 1)
      text_add_char(out, key_letters[bit]);
  text_add(out, keys ? " " : ". ");
}

bool platformer_read_keys(Span word, Keys *keys) {
  *keys = 0;
  if (span_is(word, "."))
    return true;
  for (size_t i = 0; i < word.length; i++) {
    const char *letter = memchr(key_letters, word.data[i], sizeof key_letters - 1);
    if (!letter)
      return false;
    *keys |= 1 << (letter - key_letters);
  }
  return true;
}

void platformer_write_level(Text *out, const Level *level, int runs) {
  text_format(out, "I %d %d %d %d %s %d %d %d ", level->columns, level->rows, level->body_width,
              level->body_height, platformer_goal_names[level->goal], level->wraps, runs,
              level->frame_limit);
  for (int row = 0; row < level->rows; row++) {
    text_add_span(out, (Span){level->tiles + row * level->columns, (size_t)level->columns});
    text_add_char(out, ' ');
  }
}

bool platformer_read_level(Span rest, Level *level, int *runs, Error *error) {
  int columns, rows, goal, wraps;
  if (!read_int(&rest, 1, LEVEL_SIDE_LIMIT, &columns) ||
      !read_int(&rest, 1, LEVEL_SIDE_LIMIT, &rows) ||
      !read_int(&rest, BODY_SIZE_LEAST, BODY_SIZE_LIMIT, &level->body_width) ||
      !read_int(&rest, BODY_SIZE_LEAST, BODY_SIZE_LIMIT, &level->body_height) ||
      !read_choice(&rest, platformer_goal_names, &goal) || !read_int(&rest, 0, 1, &wraps) ||
      !read_int(&rest, 1, PLATFORMER_RUN_LIMIT, runs) ||
      !read_int(&rest, 1, LEVEL_FRAME_LIMIT, &level->frame_limit))
    return FAIL(error, "the level's description is malformed");
  level->goal = (LevelGoal)goal;
  level->wraps = wraps;
  if (!platformer_level_resize(level, columns, rows, error))
    return false;
  for (int row = 0; row < rows; row++) {
    Span word = span_word(&rest);
    if (word.length != (size_t)columns)
      return FAIL(error, "row %d of the level is not %d tiles long", row + 1, columns);
    memcpy(level->tiles + row * columns, word.data, word.length);
  }
  if (strspn(level->tiles, TILE_SYMBOLS) != (size_t)columns * rows)
    return FAIL(error, "the level has an unknown tile");
  return platformer_index_tiles(level, error);
}

static void put_spot(Text *out, Spot spot) {
  text_put_integer(out, spot.x);
  text_put_integer(out, spot.y);
}

static bool read_spot(Span *rest, const Level *level, Spot *spot) {
  return read_int(rest, 0, level->columns * TILE - 1, &spot->x) &&
         read_int(rest, 0, level->rows * TILE, &spot->y);
}

void platformer_write_sighting(Text *out, const Level *level, const Sighting *sighting) {
  const Body *body = &sighting->body;
  text_put_word(out, "T");
  text_put_integer(out, sighting->frame * FRAME_MS);
  text_put_integer(out, sighting->frame);
  put_spot(out, (Spot){body->x, body->y});
  put_spot(out, (Spot){body->vx, body->vy});
  text_put_word(out, stance_names[body->stance]);
  platformer_put_keys(out, sighting->keys);
  for (int i = 0; i < sighting->part_count; i++) {
    const SeenPart *part = &sighting->parts[i];
    text_put_word(out, part->deadly ? "e" : "p");
    put_spot(out, part->spot);
    text_put_integer(out, part->width);
  }
  if (level->goal == GOAL_CATCH) {
    text_put_word(out, "t");
    put_spot(out, sighting->target);
    text_put_integer(out, level->body_width);
  }
}

static bool read_things(Span rest, const Level *level, Sighting *sighting) {
  bool has_target = false;
  sighting->part_count = 0;
  for (Span kind; (kind = span_word(&rest)).length;) {
    SeenPart part = {.deadly = span_is(kind, "e")};
    if (!read_spot(&rest, level, &part.spot) ||
        !read_int(&rest, 1, level->columns * TILE, &part.width))
      return false;
    if (span_is(kind, "t")) {
      sighting->target = part.spot;
      has_target = true;
    } else if ((part.deadly || span_is(kind, "p")) && sighting->part_count < LEVEL_PART_LIMIT) {
      sighting->parts[sighting->part_count++] = part;
    } else {
      return false;
    }
  }
  return has_target == (level->goal == GOAL_CATCH);
}

bool platformer_read_sighting(Span rest, const Level *level, Sighting *sighting) {
  int time_ms, vx, vy, stance;
  Spot spot;
  if (!read_int(&rest, 0, LEVEL_FRAME_LIMIT * FRAME_MS, &time_ms) ||
      !read_int(&rest, 0, level->frame_limit - 1, &sighting->frame) ||
      !read_spot(&rest, level, &spot) || contacts_at(level, spot.x, spot.y) & CONTACT_BLOCK ||
      !read_int(&rest, -BODY_SPEED_LIMIT, BODY_SPEED_LIMIT, &vx) ||
      !read_int(&rest, -BODY_SPEED_LIMIT, BODY_SPEED_LIMIT, &vy) ||
      !read_choice(&rest, stance_names, &stance) ||
      !platformer_read_keys(span_word(&rest), &sighting->keys))
    return false;
  sighting->body = (Body){
      .x = spot.x, .y = spot.y, .vx = (int16_t)vx, .vy = (int16_t)vy, .stance = (uint8_t)stance};
  return read_things(rest, level, sighting);
}

void platformer_write_plan(Text *out, int run, const Route *route) {
  text_format(out, "P %d %d ", run + 1, route->start);
  for (int first = 0, next = 0; first < route->count; first = next) {
    while (next < route->count && route->keys[next] == route->keys[first])
      next++;
    if (next - first > 1)
      text_add_integer(out, next - first);
    platformer_put_keys(out, route->keys[first]);
  }
  text_add_char(out, ';');
}

/* A count, which may be left out for 1, then keys: "12rj". */
static bool read_stroke(Span word, Route *route) {
  size_t digits = 0;
  int frames = 0;
  for (; digits < word.length && word.data[digits] >= '0' && word.data[digits] <= '9'; digits++)
    frames = least_of(frames * 10 + word.data[digits] - '0', LEVEL_FRAME_LIMIT);
  Keys keys;
  if (digits == word.length ||
      !platformer_read_keys((Span){word.data + digits, word.length - digits}, &keys))
    return false;
  platformer_route_add(route, keys,
                       least_of(digits ? frames : 1, LEVEL_FRAME_LIMIT - route_end(route)));
  return true;
}

bool platformer_read_plan(Span rest, int *run, Route *route, Error *error) {
  int start;
  if (!read_int(&rest, 1, PLATFORMER_RUN_LIMIT + 1, run) || !read_int(&rest, 0, INT32_MAX, &start))
    return FAIL(error, "a plan starts with its run, from 1, and its frame, from 0");
  --*run;
  route_restart(route, least_of(start, LEVEL_FRAME_LIMIT));
  for (Span word; (word = span_word(&rest)).length;)
    if (!read_stroke(word, route))
      return FAIL(error, "%s is not a count and keys, such as 12rj or 5.", span_quote(word).text);
  return true;
}

void platformer_write_receipt(Text *out, Receipt receipt) {
  text_format(out, "%c %d %d %d ", receipt.accepted ? 'A' : 'L', receipt.run + 1, receipt.start,
              receipt.frame);
}

bool platformer_read_receipt(Span rest, Receipt *receipt) {
  if (!read_int(&rest, 1, PLATFORMER_RUN_LIMIT + 1, &receipt->run))
    return false;
  receipt->run--;
  return read_int(&rest, 0, LEVEL_FRAME_LIMIT, &receipt->start) &&
         read_int(&rest, 0, LEVEL_FRAME_LIMIT, &receipt->frame);
}

void platformer_write_coin(Text *out, Spot coin) {
  text_put_word(out, "C");
  put_spot(out, coin);
}
