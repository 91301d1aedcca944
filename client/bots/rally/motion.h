/* The rally's physics in long steps. The server's ticks are summed, and contacts are found along
 * each step's straight line. */
#pragma once

#include "client/bots/rally/pack.h"

/* Below this speed a rover keeps its heading in a collision. */
static const float LEAST_HEADED_SPEED = 0.1F;
static const float SERVER_TICK_S = 0.01F, BOUNCE_GAP = 0.1F;

/* Sets `move`, but leaves the position to motion_finish(). */
LANES_INLINE void motion_drive(const RaceScene *scene, Runner *runner, Lanes wanted_rate,
                               Lanes pedal, float now_s, float step_s) {
  Lanes seconds = lanes_clamp(now_s + step_s - runner->frozen_s, 0, step_s);
  Lanes most = seconds * scene->rot_accel;
  Lanes change = lanes_min(lanes_max(wanted_rate - runner->turn_rate, -most), most);
  Lanes lag_s = lanes_abs(change) * (0.5F / scene->rot_accel) - SERVER_TICK_S / 2;
  runner->turn_rate += change;
  Lanes angle = runner->turn_rate * seconds - change * lag_s;
  Lanes square = angle * angle;
  Lanes cosine = 1 + square * (-1.0F / 2 + square * (1.0F / 24));
  Lanes sine = angle * (1 + square * (-1.0F / 6));
  Pair from = runner->facing;
  runner->facing = (Pair){from.x * cosine - from.y * sine, from.x * sine + from.y * cosine};

  Lanes thrust =
      lanes_min(pedal * scene->brake, lanes_of(0)) + lanes_positive(pedal * scene->accel);
  Lanes speed = runner->speed;
  Lanes midway = speed + seconds * 0.45F * (thrust - scene->drag * speed * speed);
  runner->speed = lanes_positive(speed + seconds * (thrust - scene->drag * midway * midway));
  Lanes length = (speed + runner->speed) * seconds * (0.25F + square * (0.25F / 12));
  runner->move = pair_scale((Pair){from.x + runner->facing.x, from.y + runner->facing.y}, length);
}

LANES_INLINE void set_velocity(Runner *runner, LaneMask where, Pair velocity) {
  Lanes speed = pair_length(velocity);
  runner->facing = pair_pick(where & (speed >= LEAST_HEADED_SPEED), pair_scale(velocity, 1 / speed),
                             runner->facing);
  runner->speed = lanes_pick(where, speed, runner->speed);
  runner->turn_rate = lanes_where(~where, runner->turn_rate);
}

/* Adds `push` along `normal` to the step's move, for the share of the step after `contact`. */
LANES_INLINE void deflect(Runner *runner, LaneMask where, Pair normal, Lanes push, Lanes contact,
                          Lanes gap, float step_s) {
  set_velocity(runner, where,
               pair_scale(pair_along(runner->move, normal, push), lanes_of(1 / step_s)));
  runner->move =
      pair_pick(where, pair_along(runner->move, normal, push * (1 - contact) + gap), runner->move);
}

/* Whether a move from the origin ends in, or passes through, a circle that it is heading for. */
LANES_INLINE LaneMask reaches(Pair move, Pair centre, float radius) {
  Lanes span = pair_dot(move, move);
  Lanes towards = pair_dot(move, centre);
  Lanes outside = pair_dot(centre, centre) - radius * radius;
  Lanes stop = lanes_min(towards, span);
  return (towards > 0) & (outside * span < stop * (towards + towards - stop));
}

/* The share of such a move that is made before it touches the circle. */
LANES_INLINE Lanes contact_share(Pair move, Pair centre, float radius) {
  Lanes span = pair_dot(move, move) + 1e-8F;
  Lanes towards = pair_dot(move, centre);
  Lanes outside = pair_dot(centre, centre) - radius * radius;
  return lanes_positive(towards - lanes_sqrt(lanes_positive(towards * towards - span * outside))) /
         span;
}

LANES_INLINE LaneMask motion_collide(const RaceScene *scene, Runner *a, Runner *b, float now_s,
                                 float step_s) {
  Pair offset = pair_sub(b->at, a->at);
  Pair closing = pair_sub(a->move, b->move);
  LaneMask hit = reaches(closing, offset, 2 * scene->rover_radius);
  if (!lanes_any(hit))
    return hit;
  hit &= lanes_max(a->frozen_s, b->frozen_s) < now_s + step_s;
  Lanes contact = contact_share(closing, offset, 2 * scene->rover_radius);
  Pair normal = pair_unit(pair_along(offset, closing, -contact));
  Lanes push = pair_dot(closing, normal);
  deflect(a, hit, normal, -push, contact, lanes_of(-BOUNCE_GAP / 2), step_s);
  deflect(b, hit, normal, push, contact, lanes_of(BOUNCE_GAP / 2), step_s);
  return hit;
}

LANES_INLINE void fall(const RaceScene *scene, const SceneRover *rover, Runner *runner,
                       LaneMask where, float now_s) {
  for (int i = 0; i < SCENE_LEGS; i++) {
    const Leg *last = i ? &rover->legs[i - 1] : &rover->last;
    LaneMask here = where & (runner->leg == (float)i);
    runner->at = pair_pick(here, pair_of(last->x, last->y), runner->at);
    runner->facing = pair_pick(here, pair_of(last->out_x, last->out_y), runner->facing);
  }
  runner->move = pair_pick(where, pair_of(0, 0), runner->move);
  runner->speed = lanes_where(~where, runner->speed);
  runner->turn_rate = lanes_where(~where, runner->turn_rate);
  runner->frozen_s = lanes_pick(where, lanes_of(now_s + scene->fall_s), runner->frozen_s);
}

LANES_INLINE void meet_hazards(const RaceScene *scene, const SceneRover *rover, Runner *runner,
                               float now_s, float step_s) {
  for (int i = 0; i < rover->hazard_count && rover->hazards[i].soonest_s < now_s + step_s; i++) {
    const Hazard *hazard = &rover->hazards[i];
    Pair offset = pair_sub(pair_of(hazard->x, hazard->y), runner->at);
    LaneMask hit = reaches(runner->move, offset, hazard->reach);
    if (!lanes_any(hit))
      continue;
    if (hazard->crater) {
      fall(scene, rover, runner, hit, now_s + step_s / 2);
      continue;
    }
    Lanes contact = contact_share(runner->move, offset, hazard->reach);
    Pair normal = pair_unit(pair_along(offset, runner->move, -contact));
    deflect(runner, hit, normal, -1.5F * pair_dot(runner->move, normal), contact,
            lanes_of(-BOUNCE_GAP), step_s);
  }
}

LANES_INLINE void meet_edges(const RaceScene *scene, Runner *runner) {
  LaneMask out = lanes_max(lanes_abs(runner->at.x), lanes_abs(runner->at.y)) > scene->edge;
  if (!lanes_any(out))
    return;
  LaneMask sideways = lanes_abs(runner->at.x) > scene->edge;
  Pair velocity = pair_scale(runner->facing, runner->speed);
  set_velocity(runner, out,
               pair_pick(sideways, (Pair){velocity.x * -0.5F, velocity.y},
                         (Pair){velocity.x, velocity.y * -0.5F}));
  float limit = scene->edge - BOUNCE_GAP;
  runner->at = pair_pick(
      out,
      (Pair){lanes_clamp(runner->at.x, -limit, limit), lanes_clamp(runner->at.y, -limit, limit)},
      runner->at);
}

LANES_INLINE void set_leg(Runner *runner, LaneMask where, const Leg *leg) {
  runner->beacon = pair_pick(where, pair_of(leg->x, leg->y), runner->beacon);
  runner->out = pair_pick(where, pair_of(leg->out_x, leg->out_y), runner->out);
  runner->beacon_cell = lanes_pick(where, lanes_of(leg->first_cell), runner->beacon_cell);
  runner->rest_s = lanes_pick(where, lanes_of(leg->rest_s), runner->rest_s);
}

LANES_INLINE void pass_beacon(const RaceScene *scene, const SceneRover *rover, Runner *runner,
                              float radius, float now_s, float step_s) {
  (void)scene;
  Pair offset = pair_sub(runner->beacon, runner->at);
  LaneMask passes = reaches(runner->move, offset, radius);
  if (!lanes_any(passes))
    return;
  runner->leg += lanes_where(passes, lanes_of(1));
  for (int i = 1; i < SCENE_LEGS && i < rover->legs_left; i++)
    set_leg(runner, runner->leg == (float)i, &rover->legs[i]);
  if (rover->legs_left <= SCENE_LEGS)
    runner->finish_s =
        lanes_pick(passes & (runner->leg == (float)rover->legs_left),
                   now_s + step_s * contact_share(runner->move, offset, radius), runner->finish_s);
}

/* Ends a step, once the rovers have collided. */
LANES_INLINE void motion_finish(const RaceScene *scene, int index, Runner *runner, float now_s,
                                float step_s) {
  const SceneRover *rover = &scene->rovers[index];
  meet_hazards(scene, rover, runner, now_s, step_s);
  pass_beacon(scene, rover, runner, scene->beacon_radius - (index < 2 ? tuning.pass_margin : 0),
              now_s, step_s);
  runner->at = pair_along(runner->at, runner->move, lanes_of(1));
  meet_edges(scene, runner);
}
