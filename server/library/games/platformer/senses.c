#include "server/library/games/platformer/senses.h"

#include "server/library/features.h"

enum { MARGIN_X = WINDOW_COLUMNS / 2, MARGIN_Y = WINDOW_ROWS / 2, UNREACHED = UINT16_MAX };

/* What an observation counts as 1: eight tiles, and half a tile a frame. */
static const double PER_FAR = 1.0 / (8 * TILE), PER_FAST = 2.0 / TILE;

/* Coins come and go, so they are left out. */
static float tile_code(char symbol) {
  switch (symbol) {
  case TILE_BLOCK:
    return 1;
  case TILE_LEDGE:
    return 0.75F;
  case TILE_LADDER:
  case TILE_ROPE:
    return 0.5F;
  case TILE_EXIT:
    return 0.25F;
  case TILE_HAZARD:
    return -1;
  default:
    return 0;
  }
}

static void find_exit_ways(PlatformerChart *chart) {
  static const Spot moves[] = {{-1, 0}, {1, 0}, {0, -1}, {0, 1}};
  const Level *level = chart->level;
  int area = level->columns * level->rows, queued = 0;
  int *queue = NEW(int, (size_t)area);
  for (int i = 0; i < area; i++) {
    chart->exit_way[i] = level->tiles[i] == TILE_EXIT ? 0 : UNREACHED;
    if (level->tiles[i] == TILE_EXIT)
      queue[queued++] = i;
  }
  for (int taken = 0; taken < queued; taken++) {
    int from = queue[taken];
    for (size_t i = 0; i < COUNT_OF(moves); i++) {
      int column = wrapped_x(level, (from % level->columns + moves[i].x) * TILE) / TILE;
      int line = from / level->columns + moves[i].y, to = line * level->columns + column;
      if (column < 0 || column >= level->columns || line < 0 || line >= level->rows ||
          level->tiles[to] == TILE_BLOCK || chart->exit_way[to] != UNREACHED)
        continue;
      chart->exit_way[to] = (uint16_t)least_of(chart->exit_way[from] + 1, UNREACHED - 1);
      queue[queued++] = to;
    }
  }
  free(queue);
}

void platformer_chart_make(PlatformerChart *chart, const Level *level) {
  int rows = level->rows + 2 * MARGIN_Y;
  *chart = (PlatformerChart){.level = level, .stride = level->columns + 2 * MARGIN_X};
  chart->tiles = NEW(float, (size_t)chart->stride *(size_t)rows);
  chart->exit_way = NEW(uint16_t, (size_t)level->columns * (size_t)level->rows);
  for (int row = 0; row < rows; row++)
    for (int column = 0; column < chart->stride; column++)
      chart->tiles[row * chart->stride + column] = tile_code(
          row < MARGIN_Y ? TILE_HAZARD : platformer_tile(level, column - MARGIN_X, row - MARGIN_Y));
  find_exit_ways(chart);
}

void platformer_chart_free(PlatformerChart *chart) {
  free(chart->tiles);
  free(chart->exit_way);
}

static Spot middle_tile(const Level *level, const Body *body) {
  int x = wrapped_x(level, body->x + level->body_width / 2), y = body->y + level->body_height / 2;
  return (Spot){within(x / TILE, 0, level->columns - 1), within(y / TILE, 0, level->rows - 1)};
}

void platformer_chart_prefetch(const PlatformerChart *chart, const Body *body) {
  Spot tile = middle_tile(chart->level, body);
  prefetch(&chart->exit_way[tile_index(chart->level, tile.x, tile.y)], sizeof *chart->exit_way);
  for (int row = 0; row < WINDOW_ROWS; row++)
    prefetch(chart->tiles + (tile.y + row) * chart->stride + tile.x,
             WINDOW_COLUMNS * sizeof(float));
}

static Spot offset_to(const Level *level, const Body *body, Spot spot) {
  return (Spot){x_offset(level, body->x, spot.x), spot.y - body->y};
}

static Vec as_vec(Spot spot) {
  return (Vec){spot.x, spot.y};
}

static PlatformerObjective straight_to(const Level *level, const Body *body, Spot spot) {
  Spot offset = offset_to(level, body, spot);
  return (PlatformerObjective){offset, vec_length(as_vec(offset)) / TILE};
}

PlatformerObjective platformer_objective(const PlatformerChart *chart, const Body *body,
                                         const Purse *purse, Spot target) {
  const Level *level = chart->level;
  if (level->goal == GOAL_CATCH)
    return straight_to(level, body, target);
  Nearest coin = {.wanted = 1};
  for (int i = 0; level->goal == GOAL_COLLECT && i < level->coin_count; i++) {
    Vec offset = as_vec(offset_to(level, body, level->coins[i]));
    if (!purse->taken[i])
      nearest_offer(&coin, i, vec_dot(offset, offset));
  }
  if (coin.count)
    return straight_to(level, body, level->coins[coin.indices[0]]);
  Spot exit = nearest_exit(level, (Spot){body->x, body->y});
  PlatformerObjective objective = straight_to(level, body, exit);
  Spot tile = middle_tile(level, body);
  int way = chart->exit_way[tile_index(level, tile.x, tile.y)];
  if (way != UNREACHED)
    objective.tiles = way;
  return objective;
}

static void put_parts(float **out, const Level *level, const Sighting *sighting,
                      const Spot *before) {
  Nearest nearest = {.wanted = PLATFORMER_SEEN_PARTS};
  for (int i = 0; i < sighting->part_count; i++) {
    Vec offset = as_vec(offset_to(level, &sighting->body, sighting->parts[i].spot));
    nearest_offer(&nearest, i, vec_dot(offset, offset));
  }
  for (int i = 0; i < nearest.count; i++) {
    const SeenPart *part = &sighting->parts[nearest.indices[i]];
    Spot was = before[nearest.indices[i]];
    put(out, part->deadly ? -1 : 1);
    put_vec(out, as_vec(offset_to(level, &sighting->body, part->spot)), PER_FAR);
    put_vec(out, (Vec){part->spot.x - was.x, part->spot.y - was.y}, PER_FAST);
    put(out, part->width * PER_FAR);
  }
  put_zeros(out, 6 * (PLATFORMER_SEEN_PARTS - nearest.count));
}

void platformer_sense(const PlatformerChart *chart, const Sighting *sighting,
                      const Spot *parts_before, const Purse *purse, float *observation) {
  const Level *level = chart->level;
  const Body *body = &sighting->body;
  float **out = &observation;
  PlatformerObjective objective = platformer_objective(chart, body, purse, sighting->target);
  Spot tile = middle_tile(level, body);
  put_vec(out, as_vec(objective.offset), PER_FAR / 4);
  put(out, objective.tiles * (TILE * PER_FAR / 4));
  put_vec(out, (Vec){body->vx, body->vy}, PER_FAST);
  put_vec(out, as_vec((Spot){x_offset(level, tile.x * TILE, body->x), body->y - tile.y * TILE}),
          1.0 / TILE);
  put(out, body->stance == STANCE_GROUND);
  put(out, body->stance == STANCE_LADDER);
  put(out, key_direction(sighting->keys));
  put(out, !!(sighting->keys & KEY_JUMP));
  put(out, !!(sighting->keys & KEY_SPRINT));
  put_vec(out, (Vec){level->body_width, level->body_height}, 1.0 / TILE);
  put(out, level->goal == GOAL_COLLECT);
  put(out, level->goal == GOAL_CATCH);
  put(out, (double)purse->count / most_of(level->coin_count, 1));
  put(out, 1 - (double)sighting->frame / level->frame_limit);
  put_parts(out, level, sighting, parts_before);
  for (int row = 0; row < WINDOW_ROWS; row++)
    memcpy(*out + row * WINDOW_COLUMNS, chart->tiles + (tile.y + row) * chart->stride + tile.x,
           WINDOW_COLUMNS * sizeof(float));
}
