/* Scenes as JSON, each as its differences from the one before. docs/recordings.md has the format,
 * and server/web/viewer/page/frames.js reads it. */
#pragma once

#include "server/games/scene/shapes.h"

typedef struct SceneEncoder SceneEncoder;

SceneEncoder *scene_encoder_create(double resolution);
void scene_encoder_free(SceneEncoder *encoder);

/* Appends one object. */
void scene_encode(SceneEncoder *encoder, const Scene *scene, Text *out);

/* The next scene will not build on the numbers and texts of the last. Looks stay defined. */
void scene_encoder_restart(SceneEncoder *encoder);
