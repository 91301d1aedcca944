#include "server/games/rover/protocol.h"

#include "common/base/alloc.h"
#include "common/games/rover/score.h"

#include <stdalign.h>

/* On the stack, thousands of trials share one piece of memory that stays in the cache. */
enum { SEAT = 0, STACK_OBSERVATION_SIZE = 128 << 10 };

void *rover_open(const void *map, const Rules *rules, uint64_t seed, Table *table) {
  RoverPlay *play = NEW(RoverPlay, 1);
  *play = (RoverPlay){.map = map,
                      .table = table,
                      .rule_set = *(const RoverRuleSet *)rules->detail,
                      .seed = seed,
                      .world = alloc_zeroed(1, rover_world_size(map))};
  if (rover_observation_size(map) > STACK_OBSERVATION_SIZE)
    play->observation_memory = alloc_zeroed(1, rover_observation_size(map));
  rover_start_run(play, 0);
  RoverInit init = {{play->map->size, play->map->size}, play->map->time_limit_ms, play->map->rover};
  rover_put_init(table_message(table, SEAT), &init);
  table_send(table, SEAT);
  return play;
}

void rover_close(void *context) {
  RoverPlay *play = context;
  free(play->observation_memory);
  free(play->world);
  free(play);
}

void rover_start_run(void *context, int run) {
  RoverPlay *play = context;
  rover_world_reset(play->world, play->map, play->rule_set, play->seed, run);
}

/* Leaves the message for the caller to send. */
static void write_telemetry(const RoverPlay *play) {
  const RoverMap *map = play->map;
  alignas(double) char memory[STACK_OBSERVATION_SIZE];
  RoverObservation seen = rover_world_observe(
      play->world, map, play->observation_memory ? play->observation_memory : memory);
  Text *message = table_message(play->table, SEAT);
  rover_put_telemetry(message, seen.time_ms, seen.controls, &seen.rover);
  for (size_t i = 0; i < seen.object_count; i++) {
    if (seen.objects[i].kind == ROVER_MARTIAN) {
      rover_put_object(message, &seen.objects[i]);
    } else {
      const uint32_t *start = &map->text_starts[seen.indices[i]];
      text_add_span(message, (Span){map->disc_text.data + start[0], start[1] - start[0]});
    }
  }
}

static void send_event(const RoverPlay *play, RoverMessageKind kind) {
  rover_put_event(table_message(play->table, SEAT), kind, play->world->time_ms);
  table_send(play->table, SEAT);
}

static void end_run(const RoverPlay *play) {
  RoverMessageKind ending = play->world->ending;
  if (ending != ROVER_RUN_ENDED)
    send_event(play, ending);
  RunResult result = {
      .outcome = ending == ROVER_ARRIVED  ? "home"
                 : ending == ROVER_FELL   ? "crater"
                 : ending == ROVER_KILLED ? "killed"
                                          : "timeout",
      .success = ending == ROVER_ARRIVED,
      .score = (double)rover_run_score(play->map->time_limit_ms, ending, play->world->time_ms)};
  table_end_run(play->table, &result);
}

/* False if a command ended the trial. */
static bool poll(const RoverPlay *play, bool obeyed) {
  for (Span command; table_next_command(play->table, SEAT, &command);) {
    if (obeyed && !rover_controls_apply(&play->world->controls, command)) {
      table_reject(play->table, SEAT, command, "a command is a or b, then l or r, then \";\"");
      return false;
    }
  }
  return true;
}

int64_t rover_play_step(void *context) {
  const RoverPlay *play = context;
  for (bool goes_on = true; goes_on;) {
    RoverEvent event = rover_world_advance(play->world, play->map);
    goes_on = event == ROVER_BOUNCES;
    if (event == ROVER_POLLS || event == ROVER_DISCARDS_COMMANDS) {
      goes_on = poll(play, event == ROVER_POLLS);
    } else if (event == ROVER_BOUNCES) {
      send_event(play, ROVER_BOUNCED);
      write_telemetry(play);
      table_send(play->table, SEAT);
    } else if (event == ROVER_PROMPTS) {
      write_telemetry(play);
      table_prompt(play->table, SEAT);
    } else if (event == ROVER_ENDS) {
      end_run(play);
    }
  }
  return play->world->time_ms;
}

int64_t rover_quiet_until(const void *context, int64_t next_ms) {
  const RoverPlay *play = context;
  return rover_world_quiet_until(play->world, play->map, next_ms);
}
