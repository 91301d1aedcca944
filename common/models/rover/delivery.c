#include "common/models/rover/delivery.h"

#include "common/base/geometry.h"

#include <stdlib.h>

static const double JITTER_LEARNING_RATE = 0.02;

void rover_outbox_add(RoverOutbox *outbox, int64_t time_ms, Span commands) {
  for (Span command; span_cut(&commands, ';', &command);) {
    if (!rover_controls_apply(&(RoverControls){0}, command))
      continue;
    RoverSentCommand *sent = &outbox->commands[outbox->count++ % ROVER_OUTBOX_SIZE];
    *sent = (RoverSentCommand){.time_ms = time_ms, .length = (uint8_t)command.length};
    memcpy(sent->letters, command.data, command.length);
  }
}

int64_t rover_delivery_due_ms(const RoverDelivery *delivery, int64_t time_ms) {
  int64_t polls = (time_ms + delivery->delay_ms + delivery->poll_ms - 1) / delivery->poll_ms;
  return polls * delivery->poll_ms;
}

const RoverSentCommand *rover_delivery_awaited(const RoverDelivery *delivery,
                                               const RoverOutbox *outbox) {
  if (delivery->arrived == outbox->count)
    return NULL;
  return &outbox->commands[delivery->arrived % ROVER_OUTBOX_SIZE];
}

static int median_delay_ms(const int *delays_ms) {
  int median = ROVER_LONGEST_DELAY_MS;
  for (int i = 0; i < ROVER_DELAY_HISTORY; i++) {
    int no_longer = 0;
    for (int j = 0; j < ROVER_DELAY_HISTORY; j++)
      no_longer += delays_ms[j] <= delays_ms[i];
    if (no_longer > ROVER_DELAY_HISTORY / 2 && delays_ms[i] < median)
      median = delays_ms[i];
  }
  return median;
}

static void note_delay(RoverDelivery *delivery, int delay_ms) {
  for (int i = ROVER_DELAY_HISTORY - 1; i > 0; i--)
    delivery->delays_ms[i] = delivery->timed ? delivery->delays_ms[i - 1] : delay_ms;
  delivery->delays_ms[0] = delay_ms;
  if (delivery->timed)
    delivery->jitter_ms +=
        JITTER_LEARNING_RATE * (abs(delay_ms - delivery->delay_ms) - delivery->jitter_ms);
  delivery->delay_ms = median_delay_ms(delivery->delays_ms);
  delivery->timed = true;
}

void rover_delivery_arrive(RoverDelivery *delivery, const RoverOutbox *outbox, int64_t time_ms) {
  int64_t sent_ms = rover_delivery_awaited(delivery, outbox)->time_ms;
  for (const RoverSentCommand *command;
       (command = rover_delivery_awaited(delivery, outbox)) && command->time_ms == sent_ms;)
    delivery->arrived++;
  bool punctual = time_ms == rover_delivery_due_ms(delivery, sent_ms);
  note_delay(delivery, punctual
                           ? delivery->delay_ms
                           : (int)clamp((double)(time_ms - sent_ms), 0, ROVER_LONGEST_DELAY_MS));
  delivery->overdue = false;
}

bool rover_delivery_poll(RoverDelivery *delivery, const RoverOutbox *outbox) {
  while (delivery->read < delivery->arrived) {
    const RoverSentCommand *command = &outbox->commands[delivery->read++ % ROVER_OUTBOX_SIZE];
    if (!command->length)
      return false;
    rover_controls_apply(&delivery->controls, (Span){command->letters, command->length});
  }
  return true;
}

bool rover_delivery_poll_as_due(RoverDelivery *delivery, const RoverOutbox *outbox,
                                int64_t time_ms) {
  for (const RoverSentCommand *command;
       (command = rover_delivery_awaited(delivery, outbox)) &&
       rover_delivery_due_ms(delivery, command->time_ms) <= time_ms;)
    delivery->arrived++;
  return rover_delivery_poll(delivery, outbox);
}
