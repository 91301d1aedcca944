#include "common/games/rover/score.h"
#include "server/games/rover/world.h"
#include "server/library/games/rover/senses.h"

enum { DRIVING, HOME, CRATER, KILLED, TIMEOUT };
static const char *const outcomes[] = {"driving", "home", "crater", "killed", "timeout"};
static const char *const columns[] = {"result", "time_ms",   "x",       "y",         "heading",
                                      "speed",  "turn_rate", "bounces", "clearance", "martian_gap"};

/* The tables are `I`, as a bot reads it. */
static void prepare(PreparedMap *prepared) {
  const RoverMap *map = prepared->map;
  Text told = {0};
  rover_put_init(&told, &(RoverInit){{map->size, map->size}, map->time_limit_ms, map->rover});
  prepared->tables = NEW(RoverMessage, 1);
  prepared->state_size = rover_world_size(map);
  prepared->scratch_size = rover_observation_size(map);
  rover_message_parse(prepared->tables, text_span(&told), &(Error){0});
  text_free(&told);
}

static void reset(const PreparedMap *prepared, void *state, uint64_t seed, int run) {
  rover_world_reset(state, prepared->map, *(const RoverRuleSet *)prepared->rules->detail, seed,
                    run);
  rover_world_step(state, prepared->map, (RoverControls){0});
}

static bool step(const PreparedMap *prepared, void *state, const double *actions,
                 SyrtisStatus *status) {
  const RoverMap *map = prepared->map;
  RoverWorld *world = state;
  bool goes_on = rover_world_step(world, map, rover_controls_for(actions));
  status->time_ms = world->time_ms;
  if (goes_on)
    return true;
  status->outcome = world->ending == ROVER_ARRIVED  ? HOME
                    : world->ending == ROVER_FELL   ? CRATER
                    : world->ending == ROVER_KILLED ? KILLED
                                                    : TIMEOUT;
  status->scores[0] = (double)rover_run_score(map->time_limit_ms, world->ending, world->time_ms);
  status->success = status->outcome == HOME;
  status->truncated = status->outcome == TIMEOUT;
  return false;
}

/* Dying costs as much as all the time, so it never pays to end a run that way. */
static double value(const PreparedMap *prepared, const void *state) {
  const RoverMap *map = prepared->map;
  const RoverWorld *world = state;
  bool died = world->ending == ROVER_FELL || world->ending == ROVER_KILLED;
  double spent = died ? 2 : (double)world->time_ms / greater((double)map->time_limit_ms, 1);
  return 3 * (world->ending == ROVER_ARRIVED) - spent -
         vec_length(world->rover.position) * (1 / ROVER_FAR);
}

static void observe(const PreparedMap *prepared, const void *state, int seat, void *scratch,
                    float *observation) {
  (void)seat;
  RoverObservation seen = rover_world_observe(state, prepared->map, scratch);
  RoverMessage telemetry = *(const RoverMessage *)prepared->tables;
  telemetry.time_ms = seen.time_ms;
  telemetry.controls = seen.controls;
  telemetry.body = rover_printed_body(&seen.rover);
  telemetry.objects = (RoverObject *)seen.objects; /* they lie in the scratch */
  telemetry.object_count = seen.object_count;
  for (size_t i = 0; i < seen.object_count; i++) {
    RoverObject *object = &telemetry.objects[i];
    object->centre = rover_printed_position(object->centre);
    if (object->kind == ROVER_MARTIAN) {
      object->heading = as_printed(object->heading, ROVER_ANGLE_DECIMALS);
      object->speed = as_printed(object->speed, ROVER_LENGTH_DECIMALS);
    } else {
      object->radius = as_printed(object->radius, ROVER_LENGTH_DECIMALS);
    }
  }
  rover_sense(&telemetry, observation);
}

static void prefetch_near(const RoverTerrain *terrain, Vec centre, double reach) {
  enum { MOST_BYTES = 8 * CACHE_LINE };
  RoverCells cells = rover_terrain_cells(terrain, centre, centre, reach);
  for (int row = cells.bottom; row <= cells.top; row++) {
    const uint32_t *starts = terrain->cell_starts + row * terrain->columns;
    size_t size = (starts[cells.right + 1] - starts[cells.left]) * sizeof(RoverDisc);
    prefetch(terrain->entries + starts[cells.left], size < MOST_BYTES ? size : MOST_BYTES);
  }
}

static void prefetch_map(const PreparedMap *prepared, const void *state) {
  enum { SMALL_GRID = 400 };
  const RoverMap *map = prepared->map;
  const RoverWorld *world = state;
  const RoverTerrain *terrain = &map->terrain;
  size_t cells = (size_t)terrain->columns * (size_t)terrain->rows;
  if (cells > SMALL_GRID)
    return;
  prefetch(terrain->cell_starts, (cells + 1) * sizeof(uint32_t));
  if (world->martian_count)
    prefetch(map->runs[world->run].enemies, world->martian_count * sizeof(RoverEnemy));
  const RoverVehicle *vehicle = &map->rover;
  prefetch_near(terrain,
                vec_along(world->rover.position, world->rover.direction,
                          (vehicle->front_view - vehicle->rear_view) / 2),
                (vehicle->front_view + vehicle->rear_view) / 2);
  for (size_t i = 0; i < world->martian_count; i++) {
    RoverBody body = rover_martian_body(rover_martian(world->herd, i));
    prefetch_near(terrain, vec_along(body.position, body.direction, body.speed), body.speed + 2);
  }
}

const Adapter rover_adapter = {
    .game = {.name = "rover",
             .seats = 1,
             .observation_size = ROVER_OBSERVATION_SIZE,
             .action_size = 2,
             .action_choices = {ROVER_PEDALS, ROVER_STEERINGS},
             .outcomes = NAMES(outcomes),
             .columns = NAMES(columns),
             .constants = NAMES(rover_constant_names)},
    .steps_per_map = 8000,
    .prepare = prepare,
    .release = free,
    .reset = reset,
    .step = step,
    .value = value,
    .observe = observe,
    .prefetch = prefetch_map,
    .model = &rover_model,
};
