#include "common/models/platformer/belief.h"

#include "common/models/platformer/forecast.h"

enum { HOPE_LIMIT = 2 * TILE }; /* units a frame */

/* Until it is measured, a jump is taken to be variable: holding the key suits both kinds. */
static const Movement first_guess = {
    .speed = 64, .gravity = 16, .jump = 192, .variable_jump = true};

bool platformer_believe_level(Belief *belief, Span rest, Error *error) {
  if (belief->level.tiles)
    return FAIL(error, "the server described the level twice");
  belief->level.movement = first_guess;
  return platformer_read_level(rest, &belief->level, &belief->runs, error);
}

static void learn_running(Belief *belief, const Body *before, const Body *after, Keys keys) {
  Movement *movement = &belief->level.movement;
  if (!after->vx) /* that may be a wall's doing */
    return;
  belief->sharpest_change = most_of(belief->sharpest_change, abs(after->vx - before->vx));
  int speed = after->vx * key_direction(keys);
  int speed_before = before->vx * key_direction(keys);
  if (speed > 0 && speed >= speed_before) {
    int *fastest = keys & KEY_SPRINT ? &belief->fastest_sprint : &belief->fastest_walk;
    *fastest = most_of(*fastest, speed);
    if (speed == speed_before)
      belief->known |= keys & KEY_SPRINT ? KNOWN_SPRINT : KNOWN_SPEED;
  }
  if (belief->fastest_walk)
    movement->speed = belief->fastest_walk;
  /* Hoping for one unit more makes a plan try the key, and does not stake a jump on the hope. */
  int hope = !(belief->known & KNOWN_SPRINT);
  movement->sprint_speed =
      least_of(most_of(belief->fastest_sprint, belief->fastest_walk) + hope, BODY_SPEED_LIMIT);
  if (belief->known & KNOWN_SPRINT)
    movement->speed = least_of(movement->speed, movement->sprint_speed);
  movement->acceleration =
      belief->sharpest_change >= 2 * top_speed(movement) ? 0 : belief->sharpest_change;
}

static void learn_jumping(Belief *belief, const Body *before, const Body *after, Keys keys) {
  Movement *movement = &belief->level.movement;
  if (after->stance != STANCE_AIR || before->stance == STANCE_LADDER || keys & (KEY_UP | KEY_DOWN))
    return;
  int rise = within(after->y - before->y, -BODY_SPEED_LIMIT, BODY_SPEED_LIMIT);
  bool bumped = contacts_at(&belief->level, after->x, after->y + 1) & CONTACT_BLOCK;
  bool pressed = keys & KEY_JUMP && !(belief->last_keys & KEY_JUMP);
  if (rise >= 0 && !bumped && rise > after->vy && !(belief->known & KNOWN_GRAVITY)) {
    movement->gravity = least_of(rise - after->vy, BODY_SPEED_LIMIT);
    belief->known |= KNOWN_GRAVITY;
  }
  /* A fall gathers speed up to the jump's impulse. */
  if (rise < 0 && rise == before->vy && rise == after->vy) {
    movement->jump = -rise;
    belief->known |= KNOWN_JUMP;
  }
  if (before->stance == STANCE_GROUND) {
    if (keys & KEY_JUMP && rise > 0 && !bumped) {
      movement->jump = rise;
      belief->known |= KNOWN_JUMP;
    }
  } else if (!(keys & KEY_JUMP) && before->vy > 0 && (rise > 0 || !bumped)) {
    movement->variable_jump = rise <= 0;
    belief->known |= KNOWN_VARIABLE_JUMP;
  } else if (pressed && !(belief->known & KNOWN_DOUBLE_JUMP) && (rise > before->vy || !bumped)) {
    movement->double_jump = rise > before->vy;
    belief->known |= KNOWN_DOUBLE_JUMP;
  }
}

bool platformer_same_movement(const Movement *a, const Movement *b) {
  return a->speed == b->speed && a->sprint_speed == b->sprint_speed &&
         a->acceleration == b->acceleration && a->gravity == b->gravity && a->jump == b->jump &&
         a->variable_jump == b->variable_jump && a->double_jump == b->double_jump;
}

static void note_change(Belief *belief) {
  belief->version++;
  belief->physics_version++;
  platformer_index_parts(&belief->level);
}

/* The flags of jumping are not in telemetry, so they come from playing the frame here. */
static void follow_body(Belief *belief, const Sighting *sighting) {
  Attempt *now = &belief->now;
  Body expected = now->body;
  platformer_step(&belief->level, &expected, sighting->keys, now->frame);
  now->body = sighting->body;
  if (now->body.stance == STANCE_AIR) {
    now->body.air_jump_spent = expected.air_jump_spent;
    now->body.jump_held = expected.jump_held;
  }
  belief->surprised = body_code(&expected) != body_code(&now->body);
  now->frame = sighting->frame;
  platformer_collect(&belief->level, &now->body, &now->purse);
}

bool platformer_believe_sighting(Belief *belief, Span rest, Error *error) {
  Level *level = &belief->level;
  Sighting sighting;
  if (!level->contacts)
    return FAIL(error, "telemetry came before the level");
  if (!platformer_read_sighting(rest, level, &sighting))
    return FAIL(error, "malformed telemetry: %s", span_quote(rest).text);
  if (sighting.frame != (belief->running ? belief->now.frame + 1 : 0) ||
      (belief->version && sighting.part_count != level->part_count))
    return FAIL(error, "the telemetry of frame %d does not follow what came before",
                sighting.frame);

  const Movement before = level->movement;
  if (belief->running) {
    learn_running(belief, &belief->now.body, &sighting.body, sighting.keys);
    learn_jumping(belief, &belief->now.body, &sighting.body, sighting.keys);
  }
  bool steady = platformer_same_movement(&before, &level->movement);
  belief->steady_frames = steady ? belief->steady_frames + 1 : 0;
  bool parts_changed = platformer_watch_parts(belief, &sighting);
  if (parts_changed || !belief->version || !steady)
    note_change(belief);
  if (level->goal == GOAL_CATCH && platformer_watch_target(belief, &sighting))
    belief->version++;
  if (belief->running)
    follow_body(belief, &sighting);
  else
    belief->start = belief->now = (Attempt){.body = sighting.body};
  belief->running = true;
  belief->last_keys = sighting.keys;
  return true;
}

bool platformer_doubts_top_speed(const Belief *belief) {
  return !(belief->known & KNOWN_SPRINT) && belief->fastest_sprint > belief->sharpest_change;
}

static int raised(int value) {
  return most_of(value, least_of(value + value / 2 + 1, HOPE_LIMIT));
}

static Movement hoped_movement(const Belief *belief) {
  Movement movement = belief->level.movement;
  if (!(belief->known & KNOWN_JUMP))
    movement.jump = raised(movement.jump);
  if (!(belief->known & KNOWN_SPRINT))
    movement.sprint_speed = raised(top_speed(&movement));
  movement.double_jump |= !(belief->known & KNOWN_DOUBLE_JUMP);
  return movement;
}

bool platformer_can_hope(const Belief *belief) {
  Movement hoped = hoped_movement(belief);
  return !platformer_same_movement(&hoped, &belief->level.movement);
}

void platformer_hope_for_more(Belief *belief) {
  belief->level.movement = hoped_movement(belief);
  note_change(belief);
}
