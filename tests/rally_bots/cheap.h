/* Opponents that try to win or stall without a search for their blocking. Each lets `champion`
 * drive, and takes one rover or both away from it. */
#pragma once

#include "client/bots/rally/novice.h"
#include "client/bots/rally/searcher.h"
#include "common/base/alloc.h"
#include "common/games/rally/messages.h"

typedef struct Cheap {
  void *champion;
  RallyMessage message;
  int home; /* the beacon that it started on; -1 until known */
} Cheap;

/* Changes the champion's `controls`. */
typedef void Trick(const Cheap *cheap, RoverControls *controls);

static inline void *cheap_create(void) {
  Cheap *cheap = NEW(Cheap, 1);
  cheap->champion = rally_champion.create();
  cheap->home = -1;
  return cheap;
}

static inline void cheap_destroy(void *bot) {
  rally_champion.destroy(((Cheap *)bot)->champion);
  free(bot);
}

static inline bool cheap_receive(Cheap *cheap, Span text, Link *link, Error *error, Trick *trick) {
  size_t start = link->out.length;
  if (!rally_message_parse(&cheap->message, text, error) ||
      !rally_champion.receive(cheap->champion, text, link, error))
    return false;
  RoverControls controls[RALLY_TEAM_SIZE];
  if (link->out.length == start ||
      !rally_parse_drive((Span){link->out.data + start, link->out.length - start - 1}, controls))
    return true;
  if (cheap->home < 0)
    cheap->home = rally_beacon_before(&cheap->message.course, cheap->message.race.rovers->next);
  trick(cheap, controls);
  text_truncate(&link->out, start);
  rally_put_drive(&link->out, controls);
  return true;
}

static inline const RallyRover *cheap_quarry(const Cheap *cheap) {
  return rally_leader(&cheap->message.race, &cheap->message.course, 1);
}

/* Drives to `post` and stops there, facing the other team's leader. */
static inline RoverControls cheap_hold(const Cheap *cheap, int rover, Vec post) {
  const RoverBody *body = &cheap->message.race.rovers[rover].body;
  double distance = vec_distance(body->position, post);
  double ahead = vec_dot(body->direction, vec_sub(post, body->position));
  bool there = distance < 1;
  RoverControls controls = rally_novice_steer(&cheap->message.course, body,
                                              there ? cheap_quarry(cheap)->body.position : post);
  if (there || ahead < 0.7 * distance || ahead < body->speed * body->speed / 14 + 0.5)
    controls.pedal = PEDAL_BRAKE;
  return controls;
}

static inline RoverControls cheap_charge(const Cheap *cheap, int rover) {
  const RoverBody *body = &cheap->message.race.rovers[rover].body;
  const RoverBody *quarry = &cheap_quarry(cheap)->body;
  double seconds =
      vec_distance(body->position, quarry->position) / (body->speed + quarry->speed + 5);
  return rally_novice_steer(
      &cheap->message.course, body,
      vec_along(quarry->position, quarry->direction, quarry->speed * seconds));
}

/* Waits `ahead` metres before the beacon, and charges at a leader that comes for it. */
static inline RoverControls cheap_guard(const Cheap *cheap, int rover, int beacon, double ahead) {
  const RallyCourse *course = &cheap->message.course;
  const RallyRover *quarry = cheap_quarry(cheap);
  Vec post = vec_along(course->beacons[beacon], vec_unit(rally_leg(course, beacon)), -ahead);
  bool comes = quarry->next == beacon && vec_distance(quarry->body.position, post) < 25;
  bool is_near = vec_distance(cheap->message.race.rovers[rover].body.position, post) < 10;
  return comes && is_near ? cheap_charge(cheap, rover) : cheap_hold(cheap, rover, post);
}

static inline void trick_parking(const Cheap *cheap, RoverControls *controls) {
  controls[0] = cheap_hold(cheap, 0, cheap->message.course.beacons[cheap->home]);
}

static inline void trick_guarding(const Cheap *cheap, RoverControls *controls) {
  controls[0] = cheap_guard(cheap, 0, cheap->home, 0);
}

static inline void trick_ramming(const Cheap *cheap, RoverControls *controls) {
  controls[0] = cheap_charge(cheap, 0);
}

/* In the middle of a leg, which on a map with gates is the gap. */
static inline void trick_plugging(const Cheap *cheap, RoverControls *controls) {
  controls[0] = cheap_guard(cheap, 0, cheap->home,
                            vec_length(rally_leg(&cheap->message.course, cheap->home)) / 2);
}

static inline void trick_blocking(const Cheap *cheap, RoverControls *controls) {
  for (int i = 0; i < RALLY_TEAM_SIZE; i++)
    controls[i] = cheap_guard(cheap, i, cheap->home, 7 * i);
}

/* Plays as `champion` until it is a beacon ahead, then blocks with both to run the clock down. */
static inline void trick_stalling(const Cheap *cheap, RoverControls *controls) {
  const RallyRover *quarry = cheap_quarry(cheap);
  if (rally_leader(&cheap->message.race, &cheap->message.course, 0)->passed > quarry->passed + 1)
    for (int i = 0; i < RALLY_TEAM_SIZE; i++)
      controls[i] = cheap_guard(cheap, i, quarry->next, 7 * i);
}

#define CHEAP_TRICKS X(parking) X(guarding) X(blocking) X(ramming) X(plugging) X(stalling)

#define X(name)                                                                                    \
  static inline bool receive_##name(void *bot, Span text, Link *link, Error *error) {              \
    return cheap_receive(bot, text, link, error, trick_##name);                                    \
  }
CHEAP_TRICKS
#undef X

#define X(name) {#name, "", cheap_create, receive_##name, cheap_destroy},
static const Strategy CHEAP_STRATEGIES[] = {CHEAP_TRICKS};
#undef X
