#include "server/games/platformer/tiled/document.h"

#include "common/base/alloc.h"
#include "common/base/text.h"
#include "server/support/json_syntax.h"

#include <expat.h>

typedef enum Placement {
  LISTED, /* appended to the parent's list `key` */
  MEMBER, /* the parent's `key` */
  MERGED, /* its attributes are the parent's */
  FLAG,   /* the parent's `key` is true */
  POINTS, /* the parent's `key` lists its points */
  CELL,   /* one more number of the parent's data */
} Placement;

/* Where the JSON format has what an element holds. The first row that fits decides, and an element
 * without a row is skipped with all that it holds. */
static const struct Rule {
  const char *element, *parent; /* NULL for any parent */
  Placement placement;
  const char *key;
} rules[] = {
    {"tileset", "map", LISTED, "tilesets"},
    {"tileset", "template", MEMBER, "tileset"},
    {"tileoffset", "tileset", MEMBER, "tileoffset"},
    {"tile", "tileset", LISTED, "tiles"},
    {"tile", "data", CELL, NULL},
    {"tile", "chunk", CELL, NULL},
    {"image", "tile", MERGED, NULL},
    {"objectgroup", "tile", MEMBER, "objectgroup"},
    {"objectgroup", NULL, LISTED, "layers"},
    {"layer", NULL, LISTED, "layers"},
    {"imagelayer", NULL, LISTED, "layers"},
    {"group", NULL, LISTED, "layers"},
    {"data", "layer", MERGED, NULL},
    {"chunk", "data", LISTED, "chunks"},
    {"object", "template", MEMBER, "object"},
    {"object", "objectgroup", LISTED, "objects"},
    {"ellipse", "object", FLAG, "ellipse"},
    {"capsule", "object", FLAG, "capsule"},
    {"point", "object", FLAG, "point"},
    {"text", "object", FLAG, "text"},
    {"polygon", "object", POINTS, "polygon"},
    {"polyline", "object", POINTS, "polyline"},
    {"properties", NULL, MERGED, NULL},
    {"property", "properties", LISTED, "properties"},
};

typedef struct OpenElement {
  const char *name; /* NULL if it is skipped */
  cJSON *node;
} OpenElement;

typedef struct XmlReader {
  XML_Parser parser;
  const char *kind;
  OpenElement open[JSON_DEPTH_LIMIT];
  int depth;
  size_t values;
  Text data; /* of the layer or chunk that is open */
  cJSON *root;
  Error *error;
  bool failed;
} XmlReader;

static void refuse(XmlReader *reader, const char *cause) {
  if (!reader->failed)
    error_set(reader->error, "line %lu: %s", XML_GetCurrentLineNumber(reader->parser), cause);
  reader->failed = true;
  XML_StopParser(reader->parser, XML_FALSE);
}

static bool count_values(XmlReader *reader, size_t count) {
  if ((reader->values += count) > JSON_VALUE_LIMIT)
    refuse(reader, "the file holds too many values");
  return !reader->failed;
}

static bool is_among(const char *name, const char *names) {
  Span rest = span_of(names);
  for (Span word; (word = span_word(&rest)).length;)
    if (span_is(word, name))
      return true;
  return false;
}

/* What should be a number and is none stays a string, which its reader then refuses. */
static cJSON *attribute_value(const char *name, const char *text) {
  Span rest = span_of(text);
  double number;
  if (is_among(name, "name type class value source template") || !span_number(&rest, &number) ||
      span_word(&rest).length)
    return cJSON_CreateString(text);
  return is_among(name, "visible infinite") ? cJSON_CreateBool(number != 0)
                                            : cJSON_CreateNumber(number);
}

static void add_attributes(XmlReader *reader, cJSON *node, const char *element,
                           const char **attributes) {
  bool is_image = !strcmp(element, "image");
  for (; *attributes && count_values(reader, 1); attributes += 2) {
    char *key = is_image ? alloc_format("image%s", strcmp(*attributes, "source") ? *attributes : "")
                         : alloc_string(*attributes);
    cJSON_AddItemToObject(node, key, attribute_value(attributes[0], attributes[1]));
    free(key);
  }
}

static const char *attribute_or(const char **attributes, const char *name, const char *fallback) {
  for (; *attributes; attributes += 2)
    if (!strcmp(*attributes, name))
      return attributes[1];
  return fallback;
}

static void add_points(XmlReader *reader, cJSON *list, const char *text) {
  Span rest = span_of(text);
  for (Span pair; (pair = span_word(&rest)).length && count_values(reader, 3);) {
    Span first;
    double x, y;
    if (!span_cut(&pair, ',', &first) || !span_number(&first, &x) || !span_number(&pair, &y)) {
      refuse(reader, "points must be pairs of numbers, as in \"0,0 16,8\"");
      return;
    }
    cJSON *point = cJSON_CreateObject();
    cJSON_AddNumberToObject(point, "x", x);
    cJSON_AddNumberToObject(point, "y", y);
    cJSON_AddItemToArray(list, point);
  }
}

/* Puts a member first, where it is found at once however many follow. */
static cJSON *add_first(cJSON *node, const char *key, cJSON *member) {
  cJSON_AddItemToObject(node, key, member);
  cJSON_InsertItemInArray(node, 0, cJSON_DetachItemViaPointer(node, member));
  return member;
}

static cJSON *add_listed(cJSON *parent, const char *key) {
  cJSON *list = cJSON_GetObjectItem(parent, key);
  if (!cJSON_IsArray(list))
    list = add_first(parent, key, cJSON_CreateArray());
  cJSON *node = cJSON_CreateObject();
  cJSON_AddItemToArray(list, node);
  return node;
}

/* Gives the node that takes the element's attributes and children, if there is one. */
static cJSON *place(XmlReader *reader, const struct Rule *rule, cJSON *parent,
                    const char **attributes) {
  switch (rule->placement) {
  case LISTED:
    return add_listed(parent, rule->key);
  case MEMBER:
    return cJSON_AddObjectToObject(parent, rule->key);
  case MERGED:
    return parent;
  case FLAG:
    cJSON_AddTrueToObject(parent, rule->key);
    break;
  case POINTS:
    add_points(reader, cJSON_AddArrayToObject(parent, rule->key),
               attribute_or(attributes, "points", ""));
    break;
  case CELL:
    text_format(&reader->data, "%s,", attribute_or(attributes, "gid", "0"));
    break;
  }
  return NULL;
}

static OpenElement open_child(XmlReader *reader, OpenElement parent, const char *name,
                              const char **attributes) {
  for (const struct Rule *rule = rules; parent.name && rule < rules + COUNT_OF(rules); rule++) {
    if (strcmp(rule->element, name) != 0 ||
        (rule->parent && strcmp(rule->parent, parent.name) != 0))
      continue;
    cJSON *node = place(reader, rule, parent.node, attributes);
    if (rule->key && !strcmp(rule->key, "layers"))
      cJSON_AddStringToObject(node, "type", strcmp(name, "layer") ? name : "tilelayer");
    return (OpenElement){node ? rule->element : NULL, node};
  }
  return (OpenElement){0};
}

static bool holds_data(OpenElement element) {
  return element.name && is_among(element.name, "data chunk");
}

static void on_start(void *context, const char *name, const char **attributes) {
  XmlReader *reader = context;
  if (reader->depth == JSON_DEPTH_LIMIT)
    refuse(reader, "elements are nested too deeply");
  if (!count_values(reader, 1))
    return;
  OpenElement element = {reader->kind, reader->root};
  if (reader->depth)
    element = open_child(reader, reader->open[reader->depth - 1], name, attributes);
  else
    cJSON_AddStringToObject(reader->root, "type", name);
  if (element.name)
    add_attributes(reader, element.node, name, attributes);
  if (holds_data(element))
    text_truncate(&reader->data, 0);
  reader->open[reader->depth++] = element;
}

static void on_text(void *context, const char *text, int length) {
  XmlReader *reader = context;
  if (!reader->failed && holds_data(reader->open[reader->depth - 1]))
    text_add_span(&reader->data, (Span){text, (size_t)length});
}

static void on_end(void *context, const char *name) {
  (void)name;
  XmlReader *reader = context;
  if (reader->failed)
    return;
  OpenElement element = reader->open[--reader->depth];
  if (!holds_data(element))
    return;
  if (span_trim(text_span(&reader->data)).length)
    cJSON_AddStringToObject(element.node, "data", reader->data.data);
  if (!cJSON_GetObjectItem(element.node, "encoding"))
    cJSON_AddStringToObject(element.node, "encoding", "csv");
  text_truncate(&reader->data, 0);
}

/* Tiled writes none, and an entity could name any file or grow without bound. */
static void on_doctype(void *context, const char *name, const char *system_id,
                       const char *public_id, int has_declarations) {
  (void)name, (void)system_id, (void)public_id;
  if (has_declarations)
    refuse(context, "a DOCTYPE may not declare anything");
}

static JsonDocument *open_xml(Span text, const char *kind, Error *error) {
  XmlReader reader = {.parser = XML_ParserCreate("UTF-8"),
                      .kind = kind,
                      .root = cJSON_CreateObject(),
                      .error = error};
  XML_SetUserData(reader.parser, &reader);
  XML_SetElementHandler(reader.parser, on_start, on_end);
  XML_SetCharacterDataHandler(reader.parser, on_text);
  XML_SetStartDoctypeDeclHandler(reader.parser, on_doctype);
  if (XML_Parse(reader.parser, text.data, (int)text.length, true) != XML_STATUS_OK)
    refuse(&reader, XML_ErrorString(XML_GetErrorCode(reader.parser)));
  XML_ParserFree(reader.parser);
  text_free(&reader.data);
  if (!reader.failed)
    return json_adopt(reader.root);
  cJSON_Delete(reader.root);
  return NULL;
}

/* Old maps and tilesets do not say what they are, but both give the size of a tile. */
static bool is_of_kind(Json root, const char *kind) {
  const char *type = cJSON_GetStringValue(json_find(root, "type").item);
  return type ? !strcmp(type, kind) : json_find(root, "tilewidth").item != NULL;
}

JsonDocument *tiled_open(Span text, const char *kind, Error *error) {
  Span content = span_trim(text);
  bool is_xml = content.length && content.data[0] == '<';
  JsonDocument *document = is_xml ? open_xml(text, kind, error) : json_open(text, error);
  if (document) {
    json_ignore(json_root(document));
    if (is_of_kind(json_root(document), kind))
      return document;
    json_close(document, error);
    error_set(error, "this is not a %s of Tiled's", kind);
  } else if (!is_xml && strcmp(kind, "map") != 0) {
    /* A level may name any file, so only the place of the error is kept, and none of its text. */
    Error cause = *error;
    error_set(error, "%.*s: this is neither XML nor sound JSON", (int)strcspn(cause.message, ":"),
              cause.message);
  }
  return NULL;
}
