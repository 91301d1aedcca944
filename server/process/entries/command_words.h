/* The words of a shell command that may name files. Nothing is run. */
#pragma once

#include "server/support/paths.h"

/* Takes off quotes, expands ~, $HOME and $PWD, and reads on into `sh -c '...'`. Leaves out what
 * output is sent to. */
void command_words(const char *command, Strings *words);
