#include "client/bots/platformer/experiments.h"

enum {
  HOP_LIMIT = 4,
  HOP_HEADROOM = TILE,       /* the least under a ceiling */
  HOP_CLEARANCE = 10 * TILE, /* how far up a hazard rules a hop out */
  ROOM_LIMIT = 16 * TILE,
  PROBE_STEP = 16,
  LIKELY_SPEED = 5 * TILE / 8, /* a first dash is long enough to reach this */
  DASH_FRAME_LIMIT = 64,
  DASH_HORIZON = 48, /* frames for which no enemy may come by */
  HOP_HORIZON = 12,  /* less, as getting away from one takes a jump that is known */
  SETTLE_LIMIT = 200,
  WALK_LIMIT = 2,
  WALK_FRAME_LIMIT = 40,
};

static bool enemy_passes(const Level *level, const Body *body, int frame, int horizon) {
  for (const MovingPart *part = level->parts; part < level->parts + level->part_count; part++)
    for (int ahead = 0; part->deadly && ahead <= horizon; ahead += 4)
      if (platformer_touches(level, body, part_at(part, frame + ahead), ENEMY_SIZE, ENEMY_SIZE))
        return true;
  return false;
}

/* How far the body can go along its floor without meeting anything. */
static int room_towards(const Level *level, const Attempt *at, int direction) {
  Body probe = at->body;
  int room = 0;
  for (; room < ROOM_LIMIT; room += PROBE_STEP) {
    probe.x = wrapped_x(level, probe.x + direction * PROBE_STEP);
    if (contacts_at(level, probe.x, probe.y) & (CONTACT_BLOCK | CONTACT_HAZARD | CONTACT_EXIT) ||
        !platformer_on_floor(level, probe.x, probe.y) ||
        (room % (TILE / 2) == 0 && enemy_passes(level, &probe, at->frame, DASH_HORIZON)))
      break;
  }
  return room;
}

static bool can_hop(const Level *level, const Attempt *at) {
  Body probe = at->body;
  for (int rise = 0; rise < HOP_CLEARANCE; rise += TILE / 4, probe.y += TILE / 4) {
    unsigned contacts = contacts_at(level, probe.x, probe.y);
    if (contacts & CONTACT_BLOCK)
      return rise > HOP_HEADROOM;
    if (contacts & CONTACT_HAZARD ||
        (rise < HOP_CLEARANCE / 2 && enemy_passes(level, &probe, at->frame, HOP_HORIZON)))
      return false;
  }
  return true;
}

/* Press, let go, press again: that shows the impulse, gravity, and both kinds of special jump. A
 * later try waits before the second press, as a ceiling may have hidden it. */
static bool add_hop(Experiments *experiments, const Belief *belief, const Attempt *at,
                    Route *keys_to_try) {
  Spot here = {at->body.x / TILE, at->body.y / TILE};
  if ((belief->known & KNOWN_JUMPING) == KNOWN_JUMPING || experiments->hops == HOP_LIMIT ||
      (experiments->hops > 1 && same_spot(here, experiments->last_hop)) ||
      !((experiments->stuck && !experiments->hops) || can_hop(&belief->level, at)))
    return false;
  platformer_route_add(keys_to_try, KEY_JUMP, 1);
  platformer_route_add(keys_to_try, 0, experiments->hops % 2 ? 3 : 1);
  platformer_route_add(keys_to_try, KEY_JUMP, 1);
  platformer_route_add(keys_to_try, 0, 1);
  experiments->hops++;
  experiments->last_hop = here;
  return true;
}

/* Out and back for n frames each goes no further than n * n times the first frame's speed, and the
 * turn shows how sharply the speed can change. The very first dash is one frame, to find that. */
static bool add_dash(Experiments *experiments, const Belief *belief, const Attempt *at,
                     bool sprints, Route *keys_to_try) {
  if (belief->known & (sprints ? KNOWN_SPRINT : KNOWN_SPEED))
    return false;
  int right = room_towards(&belief->level, at, 1);
  int left = room_towards(&belief->level, at, -1);
  int room = most_of(left, right);
  int *longest = sprints ? &experiments->sprint_frames : &experiments->walk_frames;
  int step = least_of(belief->sharpest_change, belief->fastest_sprint);
  int frames = room >= TILE / 2;
  if (step) {
    int wanted = least_of(most_of(LIKELY_SPEED / step + 2, 2 * *longest), DASH_FRAME_LIMIT);
    int top = belief->known & KNOWN_SPRINT ? belief->fastest_sprint : BODY_SPEED_LIMIT;
    for (frames = wanted; frames && frames * least_of(frames * step, 2 * top) > room;)
      frames--;
  }
  if (frames <= *longest)
    return false;
  *longest = frames;
  Keys sprint = sprints ? KEY_SPRINT : 0;
  platformer_route_add(keys_to_try, sprint | key_towards(right >= left ? 1 : -1), frames);
  platformer_route_add(keys_to_try, sprint | key_towards(right >= left ? -1 : 1), frames);
  return true;
}

/* Lets go of all keys until the body stands still. */
static bool settle(const Level *level, Attempt *at, bool may_fall, Route *keys_to_try) {
  for (int frames = 0; at->body.vx || at->body.stance != STANCE_GROUND; frames++) {
    if (frames == SETTLE_LIMIT || (at->body.stance != STANCE_GROUND && !may_fall) ||
        !platformer_play_frame(level, at, 0))
      return false;
    platformer_route_add(keys_to_try, 0, 1);
  }
  return platformer_on_floor(level, at->body.x, at->body.y);
}

/* Walks along the floor to the nearest place where a first hop is safe. */
static bool add_walk(Experiments *experiments, const Belief *belief, const Attempt *at,
                     Route *keys_to_try) {
  const Level *level = &belief->level;
  if (experiments->hops || experiments->walks == WALK_LIMIT || !belief->fastest_walk)
    return false;
  experiments->walks++;
  int count_before = keys_to_try->count;
  for (int frames = 1; frames <= WALK_FRAME_LIMIT; frames++) {
    for (int direction = -1; direction <= 1; direction += 2) {
      Attempt end = *at;
      platformer_route_add(keys_to_try, key_towards(direction), frames);
      if (platformer_follow(level, &end, keys_to_try, route_end(keys_to_try)) &&
          settle(level, &end, false, keys_to_try) && can_hop(level, &end) &&
          abs(x_offset(level, at->body.x, end.body.x)) <= room_towards(level, at, direction))
        return true;
      keys_to_try->count = count_before;
    }
  }
  return false;
}

bool platformer_next_experiment(Experiments *experiments, const Belief *belief, Attempt at,
                                bool idle, Route *keys_to_try) {
  route_restart(keys_to_try, at.frame);
  /* Braking cannot be foreseen before the body has been seen to move. */
  bool foreseeable = belief->sharpest_change || !at.body.vx;
  return foreseeable && settle(&belief->level, &at, idle, keys_to_try) &&
         (add_dash(experiments, belief, &at, true, keys_to_try) ||
          add_dash(experiments, belief, &at, false, keys_to_try) ||
          add_hop(experiments, belief, &at, keys_to_try) ||
          (idle && add_walk(experiments, belief, &at, keys_to_try)));
}
