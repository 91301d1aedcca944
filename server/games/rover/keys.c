#include "server/games/rover/keys.h"

/* Each first drives its control against the stop, so it works from any setting. */
#define ROLL "a;a;b;"
#define STRAIGHTEN "l;l;l;l;r;r;"
const KeyBinding rover_keys[] = {
    {"ArrowUp", "accelerate", "a;a;", ROLL},
    {"ArrowDown", "brake", "b;b;", ROLL},
    {"ArrowLeft", "hard left", "l;l;l;l;", STRAIGHTEN},
    {"ArrowRight", "hard right", "r;r;r;r;", STRAIGHTEN},
    {"a", "left", "l;l;l;l;r;", STRAIGHTEN},
    {"d", "right", "r;r;r;r;l;", STRAIGHTEN},
    {0},
};
