/* Scenes as JSON, each as its differences from the one before. This is part of recording version 1,
 * and server/web/viewer/page/frames.js reads it.
 *
 * A shape has a look, which is constant, and the numbers that shapes.h lists for its kind. The nth
 * shape of a look continues the nth shape of that look in the frame before. A run's first frame
 * continues nothing.
 *
 *   looks          New looks, numbered from 0 through the whole file: `kind`, `units`, `layer`,
 *                  colours and outline.
 *   layout         Pairs of a look and a count, in drawing order. Absent if unchanged.
 *   texts, clicks  By shape index: its words, tiles or base 64 pixels, and the command that a click
 *                  sends. Absent if unchanged.
 *   numbers        For each shape in turn, the errors of its numbers. A line or a polygon starts
 * with the change in how many numbers it has.
 *
 * `layout` and `numbers` are base 64 variable-length quantities, as in source maps. A number is a
 * whole multiple of its unit, and `units` repeats along a shape's numbers. Its error is what is
 * left after assuming that it changes as much as it did last time. A new number is stored whole,
 * but a line's new point is stored relative to the point before it. */
#pragma once

#include "server/games/scene/shapes.h"

typedef struct SceneEncoder SceneEncoder;

SceneEncoder *scene_encoder_create(double resolution);
void scene_encoder_free(SceneEncoder *encoder);

/* Appends one object. */
void scene_encode(SceneEncoder *encoder, const Scene *scene, Text *out);

/* The next scene will not build on the numbers and texts of the last. Looks stay defined. */
void scene_encoder_restart(SceneEncoder *encoder);
