/* The list of subcommands. server/cli/NAME_command.c defines `NAME_command`, and make adds it. */
#pragma once

#include "common/base/options.h"

/* Ends with NULL. */
extern const Command *const commands[];

/* NULL if there is none. */
const Command *command_named(const char *name);
