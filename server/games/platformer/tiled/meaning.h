/* Tiled does not say what a tile or an object does, so that is read from the words in its names. */
#pragma once

#include "server/support/json.h"

typedef enum Meaning {
  MEANS_UNKNOWN,
  MEANS_SCENERY,
  MEANS_ENEMY,
  MEANS_HAZARD,
  MEANS_LADDER,
  MEANS_ROPE,
  MEANS_COIN,
  MEANS_TARGET,
  MEANS_START,
  MEANS_EXIT,
  MEANS_MOVING,
  MEANS_LEDGE,
  MEANS_BLOCK,
  MEANING_COUNT
} Meaning;

/* As keys of --set, and in the report. */
extern const char *const tiled_meaning_names[MEANING_COUNT];

/* A name that the user has given a meaning with --set. */
typedef struct Choice {
  char *name;
  Meaning meaning; /* MEANS_UNKNOWN for a hidden layer that is to count */
  bool was_met;
} Choice;

typedef struct Choices {
  Choice *items;
  size_t count, capacity;
} Choices;

void tiled_read_choices(Json settings, Choices *choices);
bool tiled_is_shown(const Choices *choices, const char *layer);
/* Notes an error in `settings` for a name that was never met, as it is likely to be misspelt. */
void tiled_check_choices(const Choices *choices, Json settings);
void tiled_free_choices(Choices *choices);

/* What one layer, object, tile or tileset says of itself. {0} says nothing. */
typedef struct Label {
  uint32_t said, denied; /* sets of the vocabulary's rows */
  Meaning chosen;        /* by the user, in place of `said` */
  bool flags_solid;      /* by a property, as opposed to a class or a name */
  bool is_collision;     /* it is there to be hit, and not to be seen */
  char name[40];         /* for the report */
} Label;

/* From the thing's class, properties and name. `alias` is one more name for --set, or NULL. */
Label tiled_label(Json thing, const char *alias, const Choices *choices);
/* From one name alone, such as that of a tile's picture. */
Label tiled_label_of_name(const char *name, const Choices *choices);
/* Adds what a part of the thing says, such as a tile's collision shape, and that it is solid. */
void tiled_label_add_shape(Label *label, const Label *shape);

/* Of a layer inside a group. */
Meaning tiled_layer_meaning(const Label *layer, Meaning group);

/* Everything that describes one placed tile or object. Any may be NULL. */
typedef struct Labels {
  const Label *object, *template, *tile, *tileset, *picture;
  Meaning layer;
} Labels;

typedef struct Reading {
  Meaning meaning;
  const char *name;   /* of the label that decided, or else of the first that has one; or "" */
  const char *reason; /* for the report, or NULL */
  bool by_layer;      /* only the layer says so */
  bool flagged;       /* it has a property that says that it is solid */
} Reading;

Reading tiled_resolve(const Labels *labels);

/* Visits each property with its value as text, and the members of those that are classes. */
typedef void PropertyVisit(void *context, const char *name, const char *value, bool is_enum);
void tiled_visit_properties(Json properties, PropertyVisit *visit, void *context);
