#include "server/games/platformer/tiled/meaning.h"

#include "common/base/alloc.h"

#include <ctype.h>
#include <stdio.h>
#include <strings.h>

const char *const tiled_meaning_names[MEANING_COUNT] = {
    "",       "scenery", "enemy", "hazard", "ladder", "rope", "coin",
    "target", "start",   "exit",  "moving", "ledge",  "block"};

#define COLLISION_WORDS "collision collide collider collidable"

/* Of several words, the one in the highest row decides: a "moving spike" is a hazard, an "enemy
 * spawn" an enemy and a "player exit" an exit. */
static const struct {
  Meaning meaning;
  const char *words;
} vocabulary[] = {
    {MEANS_SCENERY, "background bg backdrop parallax deco decor decoration decorative scenery sky "
                    "empty above below behind"},
    {MEANS_ENEMY, "enemy enemies monster"},
    {MEANS_HAZARD, "hazard spike lava acid saw trap danger dangerous deadly lethal death kill "
                   "damage hurt"},
    {MEANS_LADDER, "ladder vine climbable"},
    {MEANS_ROPE, "rope"},
    {MEANS_COIN, "coin gem gold diamond treasure item collectible collectable pickup"},
    {MEANS_TARGET, "target"},
    {MEANS_START, "start starting spawn spawnpoint"},
    {MEANS_EXIT, "exit goal finish door flag portal"},
    {MEANS_START, "player hero"},
    {MEANS_MOVING, "moving mover lift elevator ferry"},
    {MEANS_LEDGE, "oneway way ledge jumpthrough jumpthru through semisolid semi"},
    {MEANS_BLOCK, "solid block blocking blocked wall ground floor terrain platform "
                  "obstacle " COLLISION_WORDS},
};

enum { SOLID = 1U << (COUNT_OF(vocabulary) - 1) };

static bool is_capital(char c) {
  return isupper((unsigned char)c);
}

/* Takes the next word of a name such as "oneWay", "HUDLayer" or "spikes_2". */
static Span next_word(const char **name) {
  const char *first = *name;
  while (*first && !isalpha((unsigned char)*first))
    first++;
  const char *end = first + (*first != 0);
  while (isalpha((unsigned char)*end) &&
         !(is_capital(*end) && (!is_capital(end[-1]) || islower((unsigned char)end[1]))))
    end++;
  *name = end;
  return (Span){first, (size_t)(end - first)};
}

/* In any case, and also as a plural. */
static bool is_one_of(Span word, const char *words) {
  Span rest = span_of(words);
  for (Span known; (known = span_word(&rest)).length;) {
    bool plural = word.length == known.length + 1 && tolower(word.data[known.length]) == 's';
    if ((plural || word.length == known.length) &&
        !strncasecmp(word.data, known.data, known.length))
      return true;
  }
  return false;
}

static bool holds_one_of(const char *name, const char *words) {
  for (Span word; (word = next_word(&name)).length;)
    if (is_one_of(word, words))
      return true;
  return false;
}

/* Adds the rows of the name's words to `yes`, and those of words after a "no" to `no`. */
static void find_rows(const char *name, uint32_t *yes, uint32_t *no) {
  bool negated = false;
  for (Span word; (word = next_word(&name)).length; negated = is_one_of(word, "no non not"))
    for (size_t row = 0; row < COUNT_OF(vocabulary); row++)
      if (is_one_of(word, vocabulary[row].words))
        *(negated ? no : yes) |= 1U << row;
}

static Meaning first_meaning(uint32_t rows) {
  return rows ? vocabulary[__builtin_ctz(rows)].meaning : MEANS_UNKNOWN;
}

static const char *choice_key(Meaning meaning) {
  return meaning ? tiled_meaning_names[meaning] : "show";
}

void tiled_read_choices(Json settings, Choices *choices) {
  for (Meaning meaning = 0; meaning < MEANING_COUNT; meaning++) {
    Json value = json_find(settings, choice_key(meaning));
    char *list = cJSON_IsNumber(value.item) ? alloc_format("%.15g,", value.item->valuedouble)
                                            : alloc_format("%s,", json_as_string(value));
    for (Span rest = span_of(list), name; span_cut(&rest, ',', &name);) {
      name = span_trim(name);
      if (!name.length)
        continue;
      RESERVE(choices->items, choices->capacity, choices->count + 1);
      choices->items[choices->count++] =
          (Choice){alloc_format("%.*s", (int)name.length, name.data), meaning, false};
    }
    free(list);
  }
}

static const Choice *find_choice(const Choices *choices, const char *name, bool shown) {
  for (size_t i = 0; i < choices->count; i++) {
    Choice *choice = &choices->items[i];
    if (!choice->meaning == shown && !strcasecmp(choice->name, name)) {
      choice->was_met = true;
      return choice;
    }
  }
  return NULL;
}

bool tiled_is_shown(const Choices *choices, const char *layer) {
  return find_choice(choices, layer, true);
}

void tiled_check_choices(const Choices *choices, Json settings) {
  for (size_t i = 0; i < choices->count; i++)
    if (!choices->items[i].was_met)
      json_fail(json_find(settings, choice_key(choices->items[i].meaning)),
                "nothing in the map is called %s, or that name is given twice",
                span_quote(span_of(choices->items[i].name)).text);
}

void tiled_free_choices(Choices *choices) {
  for (size_t i = 0; i < choices->count; i++)
    free(choices->items[i].name);
  free(choices->items);
}

void tiled_visit_properties(Json properties, PropertyVisit *visit, void *context) {
  /* Before Tiled 1.2, and in a class, they are an object of names and values. */
  bool is_table = cJSON_IsObject(properties.item);
  Json property =
      is_table ? (Json){properties.document, properties.item->child} : json_first(properties);
  for (; property.item; property = json_next(property)) {
    const char *name = is_table ? property.item->string : json_string(property, "name");
    Json value = is_table ? property : json_find(property, "value");
    if (!value.item || cJSON_IsObject(value.item)) {
      tiled_visit_properties(value.item ? value : json_find(property, "properties"), visit,
                             context);
    } else if (!cJSON_IsArray(value.item)) {
      char *printed = cJSON_IsString(value.item) ? NULL : cJSON_PrintUnformatted(value.item);
      visit(context, name, printed ? printed : value.item->valuestring,
            !is_table && json_find(property, "propertytype").item);
      free(printed);
    }
  }
}

typedef struct Labelling {
  Label label;
  const Choices *choices;
} Labelling;

static void set_name(Label *label, const char *name) {
  Span start = {name, strnlen(name, sizeof label->name - 1)};
  snprintf(label->name, sizeof label->name, "%.*s", (int)span_utf8_length(start), name);
}

static void consider_choices(Labelling *labelling, const char *name) {
  const Choice *choice = find_choice(labelling->choices, name, false);
  if (choice && !labelling->label.chosen) {
    labelling->label.chosen = choice->meaning;
    set_name(&labelling->label, name);
  }
}

/* The label is known by the name that decides its meaning, or else by its first. */
static void add_rows(Labelling *labelling, const char *name, uint32_t rows) {
  Label *label = &labelling->label;
  if (!label->chosen &&
      (!*label->name || first_meaning(label->said | rows) != first_meaning(label->said)))
    set_name(label, name);
  label->said |= rows;
  label->is_collision |= rows & SOLID && holds_one_of(name, COLLISION_WORDS);
  consider_choices(labelling, name);
}

static void add_name(Labelling *labelling, const char *name) {
  uint32_t rows = 0;
  find_rows(name, &rows, &labelling->label.denied);
  add_rows(labelling, name, rows);
}

static void add_property(void *context, const char *name, const char *value, bool is_enum) {
  Labelling *labelling = context;
  uint32_t yes = 0, no = 0;
  find_rows(name, &yes, &no);
  /* "solid = 1" is a switch, but "coins = 1" is a count. */
  Meaning meaning = first_meaning(yes);
  bool may_be_digit = meaning == MEANS_BLOCK || meaning == MEANS_HAZARD;
  Span word = span_of(value);
  if (is_one_of(word, "true yes") || (may_be_digit && span_is(word, "1"))) {
    if (yes)
      add_rows(labelling, name, yes);
    consider_choices(labelling, name);
    labelling->label.flags_solid |= yes & SOLID;
    labelling->label.denied |= no;
  } else if (is_one_of(word, "false no none") || (may_be_digit && span_is(word, "0"))) {
    labelling->label.denied |= yes == SOLID || !(yes & SOLID) ? yes : yes & ~SOLID;
  } else if (is_enum || holds_one_of(name, "type class kind " COLLISION_WORDS)) {
    add_name(labelling, value);
  }
}

Label tiled_label(Json thing, const char *alias, const Choices *choices) {
  Labelling labelling = {.choices = choices};
  Label *label = &labelling.label;
  if (alias)
    consider_choices(&labelling, alias);
  add_name(&labelling, json_string_or(thing, "class", ""));
  add_name(&labelling, json_string_or(thing, "type", ""));
  tiled_visit_properties(json_find(thing, "properties"), add_property, &labelling);
  /* A name is free text, so it counts only where class and properties say little. */
  const char *name = json_string_or(thing, "name", "");
  if (label->said & ~SOLID)
    consider_choices(&labelling, name);
  else
    add_name(&labelling, name);
  if (!label->flags_solid)
    label->said &= ~(label->denied & SOLID);
  return *label;
}

Label tiled_label_of_name(const char *name, const Choices *choices) {
  Labelling labelling = {.choices = choices};
  add_name(&labelling, name);
  return labelling.label;
}

void tiled_label_add_shape(Label *label, const Label *shape) {
  if (!*label->name || (!label->chosen && !(label->said & ~SOLID) && shape->said & ~SOLID))
    set_name(label, *shape->name ? shape->name : "(collision shape)");
  label->chosen = label->chosen ? label->chosen : shape->chosen;
  label->said |= shape->said | (SOLID & ~label->denied & ~shape->denied);
}

static bool is_terrain(Meaning meaning) {
  return meaning == MEANS_HAZARD || meaning == MEANS_LEDGE || meaning == MEANS_MOVING ||
         meaning == MEANS_LADDER;
}

Meaning tiled_layer_meaning(const Label *layer, Meaning group) {
  Meaning own = first_meaning(layer->said);
  if (layer->chosen)
    return layer->chosen;
  if (own == MEANS_BLOCK && !layer->is_collision && (is_terrain(group) || group == MEANS_SCENERY))
    return group;
  return own ? own : layer->denied & SOLID ? MEANS_SCENERY : group;
}

/* The nearest label that says more than "solid" decides, since most of what kills or can be jumped
 * through is marked as solid too. An object that calls itself solid can only become other terrain.
 */
Reading tiled_resolve(const Labels *labels) {
  enum { OWN_LABELS = 2 };
  const Label *chain[] = {labels->object, labels->template, labels->tile, labels->tileset};
  Reading reading = {.name = ""};
  Meaning layer = labels->layer;
  bool solid_object = false;
  uint32_t denied = 0;
  for (size_t i = 0; i < COUNT_OF(chain); i++) {
    const Label *label = chain[i];
    if (!label)
      continue;
    if (label->chosen && (i < OWN_LABELS || layer != MEANS_SCENERY))
      return (Reading){.meaning = label->chosen, .name = label->name};
    if (i >= OWN_LABELS && layer == MEANS_SCENERY)
      break;
    Meaning said = first_meaning(label->said & ~denied);
    if (said && said != MEANS_BLOCK && (!solid_object || is_terrain(said)))
      return (Reading){.meaning = said, .name = label->name};
    if (!*reading.name && (said || label != labels->tileset))
      reading.name = label->name;
    if (said == MEANS_BLOCK)
      reading = (Reading){said, reading.name, .flagged = reading.flagged || label->flags_solid};
    solid_object |= said == MEANS_BLOCK && i < OWN_LABELS;
    denied |= label->denied;
  }
  if (layer && layer != MEANS_BLOCK && (!solid_object || is_terrain(layer)))
    return (Reading){.meaning = layer, .name = reading.name, .by_layer = true};

  /* A picture's name is the weakest sign: "castleWall.png" may well be scenery. */
  const Label *picture = labels->picture;
  if (picture && picture->chosen)
    return (Reading){.meaning = picture->chosen, .name = picture->name};
  Meaning shown = picture ? first_meaning(picture->said & ~denied) : MEANS_UNKNOWN;
  bool is_solid = solid_object || layer == MEANS_BLOCK;
  if (shown && !(picture->said & SOLID) && (!is_solid || is_terrain(shown)))
    return (Reading){.meaning = shown, .name = picture->name};

  if (!reading.meaning && denied & SOLID)
    return (Reading){MEANS_SCENERY, reading.name, .reason = "marked as not solid"};
  if (!reading.meaning && layer == MEANS_BLOCK)
    return (Reading){.meaning = layer, .name = reading.name, .by_layer = true};
  if (!reading.meaning && !*reading.name && picture)
    reading.name = picture->name;
  return reading;
}
