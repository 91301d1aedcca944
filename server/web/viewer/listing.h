/* What the page's list says of a trial, gathered from its recording's lines as they come. */
#pragma once

#include "common/base/text.h"

/* Pairs of a seat and an outcome. No game has as many; further ones are not listed. */
enum { LISTING_OUTCOME_LIMIT = 32 };

typedef struct OutcomeCount {
  char *outcome;
  bool success;
  int seat, count;
  int first_run; /* counted from 0 */
} OutcomeCount;

/* {0} is empty. */
typedef struct Listing {
  char *header, *scores; /* JSON, or NULL until their lines have come */
  OutcomeCount *outcomes;
  size_t outcome_count, outcome_capacity;
  int ended_runs;
} Listing;

/* Takes whole lines, from the recording's first. Gives whether the listing has changed. */
bool listing_add_lines(Listing *listing, Span lines);

/* Adds its members to an open JSON object. `path` is NULL for a trial that is no file. */
void listing_write(const Listing *listing, const char *path, Text *out);

void listing_free(Listing *listing);
