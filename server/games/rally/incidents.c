#include "server/games/rally/incidents.h"

static int nearest_of(const RallyRace *race, uint8_t mask, int rover) {
  int nearest = rover;
  double least = INFINITY;
  for (int i = 0; i < RALLY_ROVERS; i++) {
    double distance =
        vec_distance(race->rovers[i].body.position, race->rovers[rover].body.position);
    if (i != rover && mask >> i & 1 && distance < least) {
      nearest = i;
      least = distance;
    }
  }
  return nearest;
}

void rally_note_incidents(RallyIncidents *incidents, const RallyRace *before, RallyEvents events) {
  int64_t now = before->time_ms + ROVER_STEP_MS;
  for (int i = 0; i < RALLY_ROVERS; i++) {
    Vec position = before->rovers[i].body.position;
    if (events.fell >> i & 1)
      incidents->falls[i] = (RallyIncident){now, position};
    if (events.passed >> i & 1)
      incidents->passes[i] = (RallyIncident){now, position};
    RallyIncident *last = &incidents->collisions[i];
    if (!(events.collided >> i & 1) || (last->time_ms && now - last->time_ms < RALLY_TUSSLE_MS))
      continue;
    int other = nearest_of(before, events.collided, i);
    if (other > i)
      *last = (RallyIncident){
          now, vec_scale(vec_add(position, before->rovers[other].body.position), 0.5)};
  }
}
