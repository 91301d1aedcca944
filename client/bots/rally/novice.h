#pragma once

#include "client/runtime/strategy.h"

extern const Strategy rally_novice;
