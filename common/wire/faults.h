/* How a bot can end its own trial. */
#pragma once

/* Outcomes of runs that a bot's fault cut short. */
#define FAULT_ILLEGAL "illegal"
#define FAULT_FLOOD "flood"
#define FAULT_NOT_READING "not_reading"
#define FAULT_DISCONNECTED "disconnected"
#define FAULT_TOO_SLOW "too_slow"
#define FAULT_NO_START "no_start"
#define FAULT_LIMIT "limit"
#define FAULT_NOT_INSTALLED "not_installed"
/* The outcome for the other seat, which wins those runs. */
#define OUTCOME_WALKOVER "walkover"

/* The constant with this text, or NULL if it is no fault. */
const char *fault_named(const char *name);
