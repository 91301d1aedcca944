/* Déjà Vu's values. A Value is a double, or else one of the NaNs that no arithmetic makes, with a
 * tag in its top 16 bits and a pointer or a truth value below. */
#pragma once

#include "common/base/span.h"

typedef uint64_t Value;

#define TAG_BOOLEAN (UINT64_C(0xfffd) << 48)
#define TAG_DATA (UINT64_C(0xfffe) << 48)
#define TAG_FUNCTION (UINT64_C(0xffff) << 48)
#define VALUE_FALSE TAG_BOOLEAN
#define VALUE_TRUE (TAG_BOOLEAN | 1)
/* No value at all. It has a function's tag, so that one test clears a variable for pushing. */
#define VALUE_NONE TAG_FUNCTION

typedef enum Type {
  TYPE_NUMBER, /* `true` and `false` too: they are 1 and 0 that print as words */
  TYPE_FRACTION,
  TYPE_IDENT,
  TYPE_STRING,
  TYPE_PAIR,
  TYPE_BLOB,
  TYPE_LIST,
  TYPE_DICT,
  TYPE_CLOSURE,
  TYPE_BUILTIN,
  TYPE_GENERATOR,
  TYPE_ENVIRONMENT, /* never seen by a script */
  TYPE_COUNT,
} Type;

typedef struct Object {
  uint32_t hash; /* never from an address, which would differ from run to run */
  uint8_t type;
  bool marked;
} Object;

/* In lowest terms, with a denominator above 1. */
typedef struct Fraction {
  Object object;
  int64_t numerator, denominator;
} Fraction;

typedef struct String {
  Object object;
  uint32_t size, length; /* in bytes and in characters */
  char bytes[];          /* UTF-8, terminated */
} String;

typedef struct Builtin Builtin;

/* There is one for each name, and it holds the global variable of that name. */
typedef struct Ident {
  Object object;
  String *name;
  Value global;
  const Builtin *builtin; /* the standard word of that name, or NULL */
  uint32_t number;
  bool reassigned; /* the script may give the global another value */
} Ident;

typedef struct Pair {
  Object object;
  Value first, second;
} Pair;

typedef struct Blob {
  Object object;
  char *bytes;
  size_t size;
} Blob;

typedef struct List {
  Object object;
  Value *items;
  size_t count, capacity;
} List;

typedef struct DictEntry {
  Value key, value; /* the key is VALUE_NONE once it is deleted */
} DictEntry;

typedef struct Dict {
  Object object;
  DictEntry *entries; /* in the order of their insertion */
  uint32_t *table;    /* 2 * capacity places, each 0 or leading to an entry */
  uint32_t count, used, capacity;
  Value fallback; /* for a key that is absent, or VALUE_NONE */
} Dict;

/* The variables of a block that a closure may outlive. */
typedef struct Environment {
  Object object;
  struct Environment *outer;
  size_t count;
  Value slots[];
} Environment;

typedef struct Closure {
  Object object;
  const struct Scope *scope;
  Environment *environment;
} Closure;

/* A call that `yield` has put aside. */
typedef struct Generator {
  Object object;
  const struct Instruction *yielded_at; /* NULL while it runs, and once it has returned */
  Environment *environment;
  size_t count;
  Value slots[];
} Generator;

static inline bool value_is_double(Value value) {
  return value < TAG_BOOLEAN;
}

static inline bool value_is_function(Value value) {
  return value >= TAG_FUNCTION;
}

static inline double value_double(Value value) {
  double number = 0;
  memcpy(&number, &value, sizeof number);
  return number;
}

static inline Value value_of_number(double number) {
  Value value = 0;
  memcpy(&value, &number, sizeof value);
  return value;
}

/* Of any TYPE_NUMBER. The language has no negative zero. */
static inline double value_number(Value value) {
  return value_is_double(value) ? value_double(value) + 0.0 : value == VALUE_TRUE;
}

static inline Value value_of_bool(bool truth) {
  return TAG_BOOLEAN | truth;
}

static inline void *value_object(Value value) {
  return (void *)(uintptr_t)(value & ~TAG_FUNCTION); /* NOLINT(performance-no-int-to-ptr) */
}

static inline Value value_of(const void *object) {
  return (((const Object *)object)->type >= TYPE_CLOSURE ? TAG_FUNCTION : TAG_DATA) |
         (uintptr_t)object;
}

/* Not for VALUE_NONE. */
static inline Type value_type(Value value) {
  return value < TAG_DATA ? TYPE_NUMBER : (Type)((Object *)value_object(value))->type;
}

/* The object if it has that type, which is no function's; otherwise NULL. */
static inline void *value_as(Value value, Type type) {
  return value >> 48 == TAG_DATA >> 48 && value_type(value) == type ? value_object(value) : NULL;
}

static inline bool value_is_true(Value value) {
  if (value == VALUE_TRUE || value == VALUE_FALSE)
    return value == VALUE_TRUE;
  switch (value_type(value)) {
  case TYPE_NUMBER:
    return value_double(value) != 0;
  case TYPE_STRING:
    return ((String *)value_object(value))->size;
  case TYPE_BLOB:
    return ((Blob *)value_object(value))->size;
  case TYPE_LIST:
    return ((List *)value_object(value))->count;
  case TYPE_DICT:
    return ((Dict *)value_object(value))->count;
  default:
    return true;
  }
}

/* Whether it is a whole number that an int64_t holds. */
static inline bool number_is_whole(double number) {
  return number > -0x1p63 && number < 0x1p63 && (double)(int64_t)number == number;
}

static inline Span string_span(const String *string) {
  return (Span){string->bytes, string->size};
}

static inline Span value_span(Value string) {
  return string_span(value_object(string));
}
