/* One trial: a game, its simulated clock and its seats. Bytes go in and out; whoever drives it
 * owns the sockets and the wall clock. */
#pragma once

#include "server/referee/result.h"

typedef struct Trial Trial;

/* Runs count from 0. In the pause before a run the time is negative. */
typedef struct Moment {
  int run;
  int64_t time_ms;
} Moment;

typedef enum TrialEventKind {
  TRIAL_SENT,      /* `text` went to `seat`, with its ";" */
  TRIAL_RECEIVED,  /* `text` was taken from `seat`, with its ";": a command, `ok;` or a drawing */
  TRIAL_CHANGED,   /* a step sent something, or counted down: the time for trial_draw_frame() */
  TRIAL_FAULT,     /* trial_blame() was called; `outcome` and `text` are its arguments */
  TRIAL_RUN_ENDED, /* run `at.run` has its results; sent for runs that a fault cut short too */
  TRIAL_ENDED,     /* all results stand */
  TRIAL_CLOSED,    /* the trial is about to be freed, ended or not: always the last event */
} TrialEventKind;

typedef struct TrialEvent {
  TrialEventKind kind;
  Moment at;
  int seat;
  Span text;   /* valid during the call */
  bool prompt; /* a regular `T` */
  const char *outcome;
} TrialEvent;

/* Must not drive the trial. */
typedef void TrialObserver(void *context, const Trial *trial, const TrialEvent *event);

Trial *trial_create(const TrialSetup *setup);
void trial_free(Trial *trial);

/* Before trial_start(). */
void trial_observe(Trial *trial, TrialObserver *observer, void *context);

/* Sends `G` and `I`. In lockstep it also plays up to the first prompt. */
void trial_start(Trial *trial);

/* Takes bytes from a seat, cut anywhere. In lockstep the trial then plays on for as long as the
 * replies last, and what a seat sends ahead waits for its next prompt. */
void trial_receive(Trial *trial, int seat, Span bytes);

/* False while as much as a whole reply waits ahead of its turn. The driver should then stop reading
 * that seat, for twice as much is a flood. */
bool trial_has_room(const Trial *trial, int seat);

/* The seat will send no more. That is its fault once what it did send has been used up. */
void trial_hang_up(Trial *trial, int seat);

/* Whether it has hung up, and no reply of its waits to be taken. */
bool trial_has_left(Trial *trial, int seat);

/* Ends the trial for something that the driver saw. `outcome` is a string constant. */
void trial_fault(Trial *trial, int seat, const char *outcome, const char *reason);
/* The same in two parts, for when both seats are at fault. Without a blame nothing is forfeited.
 * In lockstep the trial also forfeits by itself, as it plays on, once no other seat owes a reply.
 */
void trial_blame(Trial *trial, int seat, const char *outcome, const char *reason);
void trial_forfeit(Trial *trial);

/* Outside lockstep the driver moves the clock, which counts ms from the start of the trial,
 * pauses included. trial_advance() makes every step that is due by `clock_ms`. The same calls of
 * it, trial_receive() and trial_fault() at the same moments give the same trial. */
int64_t trial_next_step_ms(const Trial *trial);
void trial_advance(Trial *trial, int64_t clock_ms);
/* The first step that might send something; until then the driver may put the steps off. */
int64_t trial_quiet_until_ms(const Trial *trial);
/* trial_advance(), up to a moment that an event named. In lockstep it does nothing. */
void trial_advance_to(Trial *trial, Moment moment);

/* Bytes for the seat. The driver sends them and empties the text. */
Text *trial_output(Trial *trial, int seat);

/* Whether replies that were sent ahead wait only because too much output has piled up. Once that
 * has gone out, trial_receive() with no bytes plays on. */
bool trial_is_held_up(const Trial *trial);

/* In lockstep: whether the clock stands still for this seat. Replies are taken in the order of
 * the seats, however they arrive, but a seat whose reply is here is not awaited. */
bool trial_awaits(const Trial *trial, int seat);
/* How many prompts the seat has had, in the whole trial and in this run. */
uint64_t trial_prompts(const Trial *trial, int seat);
uint64_t trial_run_prompts(const Trial *trial, int seat);
/* How many `ok;` have been taken from it. */
uint64_t trial_oks(const Trial *trial, int seat);

bool trial_ended(const Trial *trial);
Moment trial_now(const Trial *trial);
const TrialSetup *trial_setup(const Trial *trial);

/* Runs that have ended are filled in; the score and the fault once the trial has. */
const SeatResult *trial_result(const Trial *trial, int seat);

/* From the first TRIAL_CHANGED on. */
void trial_draw_frame(const Trial *trial, Scene *scene);
