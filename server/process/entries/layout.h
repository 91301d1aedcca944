/* The rule that says what builds an entry and what runs it, once its archives are open. It never
 * chooses: no candidate, or more than one, is a refusal that lists what was found. */
#pragma once

#include "common/base/text.h"
#include "server/process/entries/problem.h"

#include <time.h>

/* The date that an entry's files have before it is built. */
static const time_t layout_frozen_time = 946684800;

typedef struct Layout {
  char *root;    /* the folder that is the entry, from the top: "" or "/a/b" */
  char *builder; /* its install script or Makefile, from the root; or NULL */
  char *program; /* from the root; NULL if that shows only once it is built */
} Layout;

/* Call layout_free() either way. */
bool layout_find(Layout *layout, const char *top, Problem *problem);

/* Once the builder has run in `root`: finds the program, or checks that it is still there. */
bool layout_find_program(Layout *layout, const char *root, Problem *problem);

bool layout_uses_make(const Layout *layout);

/* Appends what runs, for people: "a.zip/bot/run, after a.zip/bot/Makefile". */
void layout_describe(const Layout *layout, Text *out);

/* Appends the shell command that starts a `program` from the root. */
void layout_add_command(const char *program, Text *out);

void layout_free(Layout *layout);
