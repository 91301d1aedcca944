/* A script that fails says why in its last line on stderr, which starts with one of these. The
 * arena gives the rest of that line as the reason. */
#pragma once

#define SCRIPT_ERROR_REPORT "script error: "
#define SCRIPT_LIMIT_REPORT "script limit: "
