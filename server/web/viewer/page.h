/* The viewer as one HTML page that needs nothing else. */
#pragma once

#include "common/base/error.h"
#include "common/base/options.h"

/* The page that asks its server for trials: trial_catalog.h has the routes. */
void page_add(Text *out);

/* The page with these recordings inside it. shown_files.h says what becomes of bad ones. */
bool page_add_export(Text *out, const StringList *paths, Error *error);

/* After page_add(): puts a recording's lines inside it. */
void page_add_recording(Text *out, Span lines, const char *name);

/* For other pages that are made the same way. */
typedef struct PageModule {
  const char *name, *source; /* "viewer/dom.js", as imports spell it */
} PageModule;

void page_add_head(Text *out);
/* The page starts with the module named `first`. */
void page_add_modules(Text *out, const PageModule *modules, size_t count, const char *first);
