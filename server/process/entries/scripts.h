/* Programs that came by way of Windows: they have lost their permission to execute, and a script
 * may have line ends or a byte order mark that the kernel and sh cannot take. */
#pragma once

#include "common/base/text.h"
#include "server/process/entries/problem.h"

/* Appends what follows a script's "#!", without the line end. False if it is no script. */
bool script_interpreter(const char *path, Text *line);

/* Whether it is machine code, for this system or another. */
bool is_machine_code(const char *path);

/* Makes a file of our own copy start, if it is a program or is named "run" or "install". */
bool script_mend(const char *path, Problem *problem);

/* For a file that is not ours to change: appends a shell command that starts it. False, and
 * appends nothing, if it starts as it is or is no script. */
bool script_add_interpreted(Text *command, const char *path);
