/* Predictions are attempts by the real rules, on the level as the built-in bots believe it. */
#include "common/models/platformer/belief.h"
#include "server/library/games/platformer/senses.h"
#include "server/library/reply_delay.h"

typedef struct Knowledge {
  Belief belief;
  PlatformerChart chart;
  Sighting sighting;
  Spot parts_before[LEVEL_PART_LIMIT];
  ReplyDelay delay;
} Knowledge;

static bool take_sighting(Knowledge *knowledge, Span rest, Error *error) {
  Sighting *sighting = &knowledge->sighting;
  if (!platformer_believe_sighting(&knowledge->belief, rest, error))
    return false;
  const Sighting before = *sighting;
  platformer_read_sighting(rest, &knowledge->belief.level, sighting);
  for (int i = 0; i < sighting->part_count; i++)
    knowledge->parts_before[i] = (sighting->frame ? &before : sighting)->parts[i].spot;
  reply_delay_observe(&knowledge->delay, !sighting->frame, (Reply){{sighting->keys}});
  return true;
}

static bool receive(void *context, Span message, Error *error) {
  Knowledge *knowledge = context;
  Span kind = span_word(&message);
  if (span_is(kind, "E"))
    knowledge->belief.running = false;
  if (!span_is(kind, "I"))
    return !span_is(kind, "T") || take_sighting(knowledge, message, error);
  if (!platformer_believe_level(&knowledge->belief, message, error))
    return false;
  platformer_chart_make(&knowledge->chart, &knowledge->belief.level);
  return true;
}

static void release(void *context) {
  Knowledge *knowledge = context;
  platformer_chart_free(&knowledge->chart);
  platformer_level_free(&knowledge->belief.level);
}

static void observe(const void *context, float *observation) {
  const Knowledge *knowledge = context;
  platformer_sense(&knowledge->chart, &knowledge->sighting, knowledge->parts_before,
                   &knowledge->belief.now.purse, observation);
}

static void command(void *knowledge, const double *action, Text *commands) {
  Keys keys = platformer_keys_for(action);
  reply_delay_send(&((Knowledge *)knowledge)->delay, (Reply){{keys}});
  text_add_char(commands, '=');
  platformer_put_keys(commands, keys);
  text_add_char(commands, ';');
}

static void constants(const void *knowledge, double *values) {
  const Movement *movement = &((const Knowledge *)knowledge)->belief.level.movement;
  const double known[] = {movement->speed,      top_speed(movement), movement->acceleration,
                          movement->gravity,    movement->jump,      movement->variable_jump,
                          movement->double_jump};
  memcpy(values, known, sizeof known);
}

static void add_spot(Things *things, char kind, Spot spot, int size) {
  things_add(things, kind, (Vec){spot.x, spot.y}, size);
}

static void ground(const void *context, Things *things) {
  const Knowledge *knowledge = context;
  const Level *level = &knowledge->belief.level;
  for (int row = 0; row < level->rows; row++) {
    for (int column = 0; column < level->columns; column++) {
      char tile = platformer_tile(level, column, row);
      if (tile != TILE_EMPTY && tile != TILE_COIN)
        add_spot(things, tile, (Spot){column * TILE, row * TILE}, TILE);
    }
  }
  for (int i = 0; i < level->coin_count; i++)
    if (!knowledge->belief.now.purse.taken[i])
      add_spot(things, TILE_COIN, level->coins[i], TILE);
  for (int i = 0; i < knowledge->sighting.part_count; i++) {
    const SeenPart *part = &knowledge->sighting.parts[i];
    add_spot(things, part->deadly ? 'e' : 'p', part->spot, part->width);
  }
  if (level->goal == GOAL_CATCH)
    add_spot(things, 't', knowledge->sighting.target, level->body_width);
}

static bool play_on(const Knowledge *knowledge, Attempt *attempt, Keys keys) {
  const Level *level = &knowledge->belief.level;
  return !attempt_is_over(level, attempt) && platformer_play_frame(level, attempt, keys);
}

static void begin(void *context, size_t steps, void *prediction) {
  (void)steps;
  const Knowledge *knowledge = context;
  *(Attempt *)prediction = knowledge->belief.now;
  for (int step = 0; step < knowledge->delay.steps; step++)
    play_on(knowledge, prediction, (Keys)reply_delay_pending(&knowledge->delay, step).values[0]);
}

static bool advance(const void *knowledge, void *prediction, const double *action) {
  return play_on(knowledge, prediction, platformer_keys_for(action));
}

static void report(const void *context, const void *prediction, double *row) {
  const Knowledge *knowledge = context;
  const Level *level = &knowledge->belief.level;
  const Attempt *attempt = prediction;
  const Body *body = &attempt->body;
  Spot target = level->goal == GOAL_CATCH ? target_at(level, attempt->frame) : (Spot){0};
  const double values[] = {
      attempt->won                      ? RESULT_SUCCEEDED
      : attempt_is_over(level, attempt) ? RESULT_FAILED
                                        : RESULT_OPEN,
      (double)attempt->frame * FRAME_MS,
      body->x,
      body->y,
      body->vx,
      body->vy,
      body->stance,
      attempt->purse.count,
      platformer_objective(&knowledge->chart, body, &attempt->purse, target).tiles};
  memcpy(row, values, sizeof values);
}

const ModelAdapter platformer_model = {
    .size = sizeof(Knowledge),
    .receive = receive,
    .release = release,
    .observe = observe,
    .command = command,
    .constants = constants,
    .ground = ground,
    .prediction_size = sizeof(Attempt),
    .begin = begin,
    .advance = advance,
    .report = report,
};
