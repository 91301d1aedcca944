/* Student's t distribution. */
#pragma once

#include <stdint.h>

/* The value that |t| exceeds with this chance. `freedom` is at least 1. */
double student_critical(int64_t freedom, double chance);
