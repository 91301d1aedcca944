/* The sign test, which counts wins and losses and so is not swayed by one huge score. */
#pragma once

#include <stdint.h>

/* The fewest wins, out of `decided` wins and losses, that either of two equals reaches with at most
 * this chance. More than `decided` if no count is that rare. */
int64_t sign_test_critical(int64_t decided, double chance);
