/* What has lately befallen each rover, which a frame shows though it happened between frames. */
#pragma once

#include "common/games/rally/race.h"

/* The blows of one tussle count as a single collision for this long. */
enum { RALLY_TUSSLE_MS = 600 };

typedef struct RallyIncident {
  int64_t time_ms; /* 0 if there has been none */
  Vec position;
} RallyIncident;

/* The last of each kind. A collision is kept for the first of its two rovers. */
typedef struct RallyIncidents {
  RallyIncident collisions[RALLY_ROVERS], falls[RALLY_ROVERS], passes[RALLY_ROVERS];
} RallyIncidents;

/* `events` are those of the step that followed `before`. */
void rally_note_incidents(RallyIncidents *incidents, const RallyRace *before, RallyEvents events);
