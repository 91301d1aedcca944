/* What turn-based games share: prompting the seats in turn, taking each move, and ending a run.
 * Such a game's world starts with a Turns, and its `step` is turns_step. */
#pragma once

#include "server/games/game.h"

/* Keeps a run finite where moves can be taken back. */
enum { TURN_LIMIT = 2000, TURN_VERB_LIMIT = 3 };

typedef struct TurnVerb {
  const char *word; /* a command's first */
  /* Makes the move, given what follows the word. False if it is illegal. */
  bool (*move)(void *world, Span operands, Error *error);
} TurnVerb;

struct TurnRules {
  TurnVerb verbs[TURN_VERB_LIMIT];
  const char *example; /* a whole move, shown to a bot that sent something else */
  /* Appends the tokens that follow `T time`, for the seat that is to move. */
  void (*tell)(const void *world, Text *message);
  /* Whether the run is over. If so it fills in a result for each seat. */
  bool (*judge)(const void *world, RunResult *results);
  bool capitals; /* in what follows a verb */
};

typedef struct Turns {
  const TurnRules *rules;
  Table *table;
  int seats;
  double worst_score; /* for an illegal move, which ends only its run */
  int seat;           /* to move; `start_run` may set it */
  /* How the run ended for the first seat, to draw; NULL while it lasts. */
  const char *outcome;
} Turns;

static inline Turns turns_begin(const TurnRules *rules, Table *table, int seats,
                                double worst_score) {
  return (Turns){.rules = rules, .table = table, .seats = seats, .worst_score = worst_score};
}

int64_t turns_step(void *world);

/* Appends what a person typed as a move, without a ";". Letter case does not matter. Text that does
 * not start with a verb, or is only the game's first verb, is taken to follow that verb. */
bool turns_spell_move(const TurnRules *rules, Span typed, Text *move, Error *error);

/* The look that these games share. */
#define TURNS_BACKGROUND "#141a26"
extern const Style turns_ink, turns_faint_ink, turns_panel;

/* Shows `task` while the run lasts, and then its outcome. */
void turns_draw_caption(const Turns *turns, Scene *scene, Vec centre, double height,
                        const char *task);
void turns_draw_button(Scene *scene, Vec centre, Vec half_size, const char *label,
                       const char *command);
