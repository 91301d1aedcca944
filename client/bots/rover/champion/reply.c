#include "client/bots/rover/champion/reply.h"

void reply_send(Reply reply, RoverEstimator *estimator, Text *out) {
  size_t start = out->length;
  RoverControls first = reply.slots[0];
  RoverControls second = reply.slots[1];
  /* If the last run ended in a crash, the 2008 simulator carries over the steering that waited
   * behind an empty command. Running the steering up against its stop undoes that at no cost. */
  if (reply.opens_run) {
    rover_controls_request(out, (RoverControls){0, STEER_HARD_RIGHT},
                           (RoverControls){0, STEER_HARD_LEFT});
    reply.from.steer = STEER_HARD_LEFT;
  }
  rover_controls_request(out, reply.from, first);
  if ((first.steer != second.steer || first.pedal != second.pedal) && !reply.may_close_run) {
    int polls = estimator->knows_poll ? PLAN_SLOT_MS / estimator->delivery.poll_ms : 1;
    while (polls--)
      text_add_char(out, ';');
    rover_controls_request(out, first, second);
  }
  rover_estimator_sent(estimator, (Span){text_string(out) + start, out->length - start});
}
