/* Tells when a bot has finished starting, by seeing it wait for its stdin. Sending it a byte to
 * find out would be simpler, but no byte is harmless to every language's way of reading a number.
 */
#pragma once

#include "server/process/process_tree.h"

/* Whether a descendant of this process waits for the pipe with this inode. Also true where the
 * system does not say. */
bool stdin_is_awaited(ProcessTree *tree, ino_t pipe);
