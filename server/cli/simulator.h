#pragma once

#include "common/base/options.h"

/* `syrtis [-v] [-p PORT] MAP`, which stands in for the 2008 organisers' simulator. */
extern const Command simulator_form;
