/* The `field` strategy: it rolls down a potential field, looking three commands ahead. */
#pragma once

#include "client/runtime/strategy.h"

extern const Strategy rover_field;
