#include "server/games/rally/protocol.h"

#include "common/base/alloc.h"
#include "common/games/rally/messages.h"

void *rally_open(const void *map, const Rules *rules, uint64_t seed, Table *table) {
  (void)rules;
  RallyPlay *play = NEW(RallyPlay, 1);
  *play = (RallyPlay){.course = &((const RallyMap *)map)->course, .table = table, .seed = seed};
  rally_start_run(play, 0);
  for (int seat = 0; seat < RALLY_SEATS; seat++) {
    rally_put_init(table_message(table, seat), play->course);
    table_send(table, seat);
  }
  return play;
}

void rally_start_run(void *context, int run) {
  (void)run;
  RallyPlay *play = context;
  rally_world_reset(&play->world, play->course, play->seed);
  play->prompt_ms = -1;
}

static void move(RallyPlay *play) {
  RallyWorld before = play->world;
  RallyEvents events = rally_race_step(&play->world, play->course);
  rally_note_incidents(&play->incidents, &before, events);
}

static void end_race(const RallyPlay *play) {
  static const char *const outcomes[] = {"win", "draw", "loss"};
  RunResult results[RALLY_SEATS];
  for (int seat = 0; seat < RALLY_SEATS; seat++) {
    RallyVerdict verdict = rally_verdict(&play->world, play->course, seat);
    results[seat] =
        (RunResult){.outcome = outcomes[verdict],
                    .success = verdict != RALLY_LOSS,
                    .score = verdict,
                    .details = {{"lead_m", rally_lead(&play->world, play->course, seat)}}};
  }
  table_end_run(play->table, results);
}

static void prompt(const RallyPlay *play, int seat) {
  RallyRace seen = rally_world_observe(&play->world, seat);
  rally_put_telemetry(table_message(play->table, seat), &seen);
  table_prompt(play->table, seat);
}

static void poll(RallyPlay *play, int seat) {
  RoverControls controls[RALLY_TEAM_SIZE];
  for (Span command; table_next_command(play->table, seat, &command);) {
    if (!rally_parse_drive(command, controls)) {
      table_reject(
          play->table, seat, command,
          "a command is like \"drive aL -r;\": for each rover one of a-b, then one of Ll-rR");
      return;
    }
    for (int i = 0; i < RALLY_TEAM_SIZE; i++)
      play->world.rovers[seat * RALLY_TEAM_SIZE + i].controls = controls[i];
  }
}

/* Each moment has a move, perhaps a `T`, and a poll. After a `T` the poll is a step of its own. */
int64_t rally_play_step(void *context) {
  RallyPlay *play = context;
  int64_t now = table_now(play->table);
  if (now > play->world.time_ms)
    move(play);
  if (rally_race_is_over(&play->world, play->course)) {
    end_race(play);
    return now;
  }
  if (now % ROVER_TELEMETRY_MS == 0 && now > play->prompt_ms) {
    play->prompt_ms = now;
    for (int seat = 0; seat < RALLY_SEATS; seat++)
      prompt(play, seat);
    return now;
  }
  for (int seat = 0; seat < RALLY_SEATS; seat++)
    poll(play, seat);
  return now + ROVER_STEP_MS;
}

int64_t rally_quiet_until(const void *context, int64_t next_ms) {
  const RallyPlay *play = context;
  for (int i = 0; i < RALLY_ROVERS; i++)
    if (play->world.rovers[i].passed + 1 == rally_beacons_to_pass(play->course))
      return next_ms;
  int64_t due_ms = play->prompt_ms + ROVER_TELEMETRY_MS;
  return (int64_t)clamp((double)due_ms, (double)next_ms, (double)play->course->time_limit_ms);
}
