/* What a bot makes of its telemetry: the hidden constants, and where the moving things will be. */
#pragma once

#include "common/games/platformer/messages.h"

/* Constants that have been measured. The others are guesses or lower bounds. */
enum {
  KNOWN_SPEED = 1,
  KNOWN_SPRINT = 2,
  KNOWN_JUMP = 4,
  KNOWN_GRAVITY = 8,
  KNOWN_VARIABLE_JUMP = 16,
  KNOWN_DOUBLE_JUMP = 32,
  KNOWN_JUMPING = KNOWN_JUMP | KNOWN_GRAVITY | KNOWN_VARIABLE_JUMP | KNOWN_DOUBLE_JUMP,
};

typedef struct WatchedPart {
  bool known; /* it has been seen to turn, which gives its whole path */
  Spot last, before_last;
} WatchedPart;

/* {0} before the level is described. */
typedef struct Belief {
  Level level;
  int runs;
  unsigned version;         /* changes when `level` does */
  unsigned physics_version; /* the same, but for the target's track */
  unsigned known;
  int steady_frames;                                 /* since a constant last changed */
  int sharpest_change, fastest_walk, fastest_sprint; /* of sideways speed, so far */
  WatchedPart parts[LEVEL_PART_LIMIT];
  int track_seen; /* frames of the target's track that are no guess */

  bool running;
  Attempt start, now;
  Keys last_keys;
  bool surprised; /* the body is not where the last frame's belief put it */
} Belief;

/* These take what follows `I` and `T`. */
bool platformer_believe_level(Belief *belief, Span rest, Error *error);
bool platformer_believe_sighting(Belief *belief, Span rest, Error *error);

bool platformer_same_movement(const Movement *a, const Movement *b);

/* Whether the body is known to gather speed over several frames, but not how much. */
bool platformer_doubts_top_speed(const Belief *belief);

/* For when no route is found: raises the constants that are only guessed, while there are any. */
bool platformer_can_hope(const Belief *belief);
void platformer_hope_for_more(Belief *belief);
