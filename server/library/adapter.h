/* What the library needs of a game. server/library/games/NAME/adapter.c defines `NAME_adapter`, and
 * make adds it to the list. Actions reach an adapter already checked. */
#pragma once

#include "common/base/alloc.h"
#include "server/games/game.h"
#include "server/library/syrtis.h"

#define NAMES(array)                                                                               \
  { (array), COUNT_OF(array) }

typedef struct Things {
  SyrtisThing *items;
  size_t count, capacity;
} Things;

static inline void things_add(Things *things, char kind, Vec place, double size) {
  RESERVE(things->items, things->capacity, things->count + 1);
  things->items[things->count++] = (SyrtisThing){place.x, place.y, size, kind};
}

enum { CACHE_LINE = 64 };

static inline void prefetch(const void *start, size_t size) {
  for (size_t offset = 0; offset < size; offset += CACHE_LINE)
    __builtin_prefetch((const char *)start + offset);
  __builtin_prefetch((const char *)start + size - 1);
  /* GCC drops a call that only prefetches. */
  __asm__ volatile("");
}

/* A prediction's first column. */
enum { RESULT_FAILED = -1, RESULT_OPEN, RESULT_SUCCEEDED };

/* The forward model. `knowledge` is `size` zeroed bytes at first, and takes each message from `I`
 * on. All but `receive` and `release` are called only during a run, once it has had a `T`. */
typedef struct ModelAdapter {
  size_t size;
  bool (*receive)(void *knowledge, Span message, Error *error);
  void (*release)(void *knowledge); /* what it points to; optional */
  void (*observe)(const void *knowledge, float *observation);
  void (*command)(void *knowledge, const double *action, Text *commands);
  void (*constants)(const void *knowledge, double *values);
  void (*ground)(const void *knowledge, Things *things);

  /* A prediction is a block that is copied for each plan. None goes beyond `steps`. */
  size_t prediction_size;
  void (*begin)(void *knowledge, size_t steps, void *prediction);
  bool (*advance)(const void *knowledge, void *prediction,
                  const double *action); /* false at its end */
  void (*report)(const void *knowledge, const void *prediction, double *row);
} ModelAdapter;

/* A loaded map, and what its adapter has worked out from it. */
typedef struct PreparedMap {
  const void *map; /* the game's */
  const Rules *rules;
  void *tables;
  size_t state_size;   /* of a world's state: a block without pointers */
  size_t scratch_size; /* that observing needs */
} PreparedMap;

typedef struct Adapter {
  SyrtisGame game;
  /* A batch that reuses maps makes a new one each time that it has made this many steps. */
  int64_t steps_per_map;

  /* Fills in all after `rules`. */
  void (*prepare)(PreparedMap *prepared);
  void (*release)(void *tables);
  /* Leaves the state at its first `T`. `run` counts from 0. */
  void (*reset)(const PreparedMap *prepared, void *state, uint64_t seed, int run);
  /* Takes an action for each of the game's seats. Sets the time, and at the end the outcome, the
   * scores, `success` and `truncated`. False at the end. */
  bool (*step)(const PreparedMap *prepared, void *state, const double *actions,
               SyrtisStatus *status);
  /* How well seat 0 stands, the result included. A step's reward is the change in this. */
  double (*value)(const PreparedMap *prepared, const void *state);
  void (*observe)(const PreparedMap *prepared, const void *state, int seat, void *scratch,
                  float *observation);
  /* Optional: prefetches what the next step will read of the map. A batch's maps are together far
   * larger than the cache. The state and the first bytes of the map and tables are already there.
   */
  void (*prefetch)(const PreparedMap *prepared, const void *state);
  /* With two seats: the simple driver's action. */
  void (*drive)(const PreparedMap *prepared, const void *state, int seat, double *action);

  const ModelAdapter *model;
} Adapter;

const Adapter *adapter_named(const char *name, Error *error);

/* Checks `count` actions, each for one seat. */
bool adapter_check_actions(const Adapter *adapter, const double *actions, size_t count,
                           Error *error);
