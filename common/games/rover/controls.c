#include "common/games/rover/controls.h"

static const char pedal_letters[] = "b-a";
static const char steer_letters[] = "Rr-lL";

/* Takes a leading `up` or `down` letter off the command, and gives +1, -1 or 0. */
static int take_notch(Span *command, char up, char down) {
  if (!command->length || (*command->data != up && *command->data != down))
    return 0;
  command->length--;
  return *command->data++ == up ? 1 : -1;
}

static int8_t moved(int setting, int notch, int limit) {
  return (int8_t)(setting == notch * limit ? setting : setting + notch);
}

bool rover_controls_apply(RoverControls *controls, Span command) {
  int pedal = take_notch(&command, 'a', 'b');
  int steer = take_notch(&command, 'l', 'r');
  if (command.length)
    return false;
  controls->pedal = moved(controls->pedal, pedal, PEDAL_ACCELERATE);
  controls->steer = moved(controls->steer, steer, STEER_HARD_LEFT);
  return true;
}

static void request_notch(Text *commands, int8_t *setting, int wanted, char up, char down) {
  if (*setting == wanted)
    return;
  text_add_char(commands, *setting < wanted ? up : down);
  *setting += *setting < wanted ? 1 : -1;
}

void rover_controls_request(Text *commands, RoverControls from, RoverControls to) {
  while (from.pedal != to.pedal || from.steer != to.steer) {
    request_notch(commands, &from.pedal, to.pedal, 'a', 'b');
    request_notch(commands, &from.steer, to.steer, 'l', 'r');
    text_add_char(commands, ';');
  }
}

void rover_controls_put(Text *message, RoverControls controls) {
  char token[] = {pedal_letters[controls.pedal - PEDAL_BRAKE],
                  steer_letters[controls.steer - STEER_HARD_RIGHT], ' '};
  text_add_span(message, (Span){token, sizeof token});
}

bool rover_controls_parse(Span word, RoverControls *controls) {
  if (word.length != 2)
    return false;
  const char *pedal = memchr(pedal_letters, word.data[0], sizeof pedal_letters - 1);
  const char *steer = memchr(steer_letters, word.data[1], sizeof steer_letters - 1);
  if (!pedal || !steer)
    return false;
  controls->pedal = (int8_t)(pedal - pedal_letters + PEDAL_BRAKE);
  controls->steer = (int8_t)(steer - steer_letters + STEER_HARD_RIGHT);
  return true;
}
