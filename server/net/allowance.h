/* A time limit for a bot on this machine that the machine's load cannot use up. The bot is looked
 * at every `period_s`, and charged for the CPU time that it uses and for the time that it sleeps,
 * but not for waiting to get a core. */
#pragma once

#include <stdbool.h>

/* Of all of a bot's processes. */
typedef struct Activity {
  double cpu_s; /* so far */
  bool busy;    /* a thread is running, or waiting for a core or the disk */
} Activity;

typedef struct Allowance {
  double cpu_limit_s, sleep_limit_s;
  double period_s;
  double first_cpu_s; /* at the first look; negative before it */
  double slept_s, waited_s;
} Allowance;

Allowance allowance_begin(double cpu_limit_s, double sleep_limit_s);

typedef enum AllowanceState { ALLOWANCE_LEFT, ALLOWANCE_COMPUTED, ALLOWANCE_SLEPT } AllowanceState;

/* One look. It counts as one period however late it comes, so a paused machine costs nothing. */
AllowanceState allowance_charge(Allowance *allowance, Activity activity);
