#include "common/models/platformer/forecast.h"

#include "common/base/alloc.h"

/* In frames: how long a part that has not turned, and a target, are expected to keep going. */
enum { PART_HORIZON = 48, TARGET_HORIZON = 24, TARGET_FLIGHT_LIMIT = 100 };

/* Carries the part's line on from `spot`, as far as the level goes. */
static void extend_path(const Level *level, MovingPart *part, Spot spot, int frame) {
  for (int ahead = PART_HORIZON;; ahead--) {
    part->leg = frame + ahead;
    part->to = (Spot){spot.x + (spot.x - part->from.x) * ahead / frame,
                      spot.y + (spot.y - part->from.y) * ahead / frame};
    if (!ahead || (part->to.x >= 0 && part->to.x < level->columns * TILE && part->to.y >= 0 &&
                   part->to.y <= level->rows * TILE))
      return;
  }
}

static bool watch_part(const Level *level, MovingPart *part, WatchedPart *watched, SeenPart seen,
                       int frame) {
  const WatchedPart was = *watched;
  watched->before_last = was.last;
  watched->last = seen.spot;
  if (was.known)
    return false;
  if (!frame) {
    *part = (MovingPart){seen.deadly, seen.width, seen.spot, seen.spot, 1};
  } else if (frame > 1 && same_spot(seen.spot, was.before_last)) {
    part->to = was.last;
    part->leg = frame - 1;
    watched->known = true;
  } else if (frame + PART_HORIZON / 2 > part->leg || !same_spot(seen.spot, part_at(part, frame))) {
    extend_path(level, part, seen.spot, frame);
  } else {
    return false;
  }
  return true;
}

bool platformer_watch_parts(Belief *belief, const Sighting *sighting) {
  Level *level = &belief->level;
  bool changed = false;
  level->part_count = sighting->part_count;
  for (int i = 0; i < level->part_count; i++)
    changed |=
        watch_part(level, &level->parts[i], &belief->parts[i], sighting->parts[i], sighting->frame);
  return changed;
}

/* The target keeps its course for a while, and at least until it lands. */
static void guess_track(Level *level) {
  Spot now = level->track[level->track_length - 1];
  Spot before = level->track[level->track_length > 1 ? level->track_length - 2 : 0];
  int across = within(x_offset(level, before.x, now.x), -BODY_SPEED_LIMIT, BODY_SPEED_LIMIT);
  int rise = within(now.y - before.y, -level->movement.jump, level->movement.jump);
  if (contacts_at(level, now.x, now.y) & CONTACT_BLOCK)
    return;
  const Movement players = level->movement;
  level->movement =
      (Movement){.speed = abs(across), .gravity = players.gravity, .jump = players.jump};
  Body body = platformer_body_at(level, now);
  bool climbs = rise == RUNG && !across && contacts_at(level, now.x, now.y) & CONTACT_LADDER;
  if (body.stance == STANCE_AIR || rise > 0)
    body = (Body){
        .x = now.x, .y = now.y, .vy = (int16_t)most_of(rise - players.gravity, -players.jump)};
  for (int ahead = 0; ahead < (body.stance == STANCE_AIR ? TARGET_FLIGHT_LIMIT : TARGET_HORIZON);
       ahead++) {
    if (platformer_step(level, &body, climbs ? KEY_UP : key_towards(across), 0) != FATE_ALIVE)
      break;
    level->track[level->track_length++] = (Spot){body.x, body.y};
  }
  level->movement = players;
}

/* The track is the same in every run, so what has been seen of it stands. */
bool platformer_watch_target(Belief *belief, const Sighting *sighting) {
  Level *level = &belief->level;
  int frame = sighting->frame;
  if (frame < belief->track_seen)
    return false;
  belief->track_seen = frame + 1;
  RESERVE(level->track, level->track_capacity, (size_t)frame + TARGET_FLIGHT_LIMIT + 1);
  if ((size_t)frame < level->track_length && same_spot(level->track[frame], sighting->target))
    return false;
  level->track[frame] = sighting->target;
  level->track_length = (size_t)frame + 1;
  guess_track(level);
  return true;
}
