/* Text to a cJSON tree, with comments allowed and errors put in words. */
#pragma once

#include "common/base/error.h"
#include "common/base/span.h"

#include <cjson/cJSON.h>

enum { JSON_VALUE_LIMIT = 4000000, JSON_DEPTH_LIMIT = 64 };

/* NULL on failure, with the line, the column and the cause. */
cJSON *json_parse(Span text, Error *error);
