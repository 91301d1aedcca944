#include "client/script/objects.h"

#include "common/base/alloc.h"

#include <math.h>

enum { DIVISION_COST = 2 };

Value string_create(Vm *vm, Span text) {
  bool is_shared = text.length == 1;
  if (is_shared && vm->characters[text.data[0] & 0x7f])
    return vm->characters[text.data[0] & 0x7f];
  vm_charge_bytes(vm, text.length);
  String *string = heap_allocate(vm, TYPE_STRING, sizeof(String) + text.length + 1);
  uint32_t hash = 2166136261U; /* FNV-1a */
  uint32_t length = 0;
  for (size_t i = 0; i < text.length; i++) {
    hash = (hash ^ (uint8_t)text.data[i]) * 16777619U;
    length += (text.data[i] & 0xc0) != 0x80;
    string->bytes[i] = text.data[i];
  }
  string->bytes[text.length] = '\0';
  string->object.hash = hash;
  string->size = (uint32_t)text.length;
  string->length = length;
  if (is_shared)
    vm->characters[text.data[0] & 0x7f] = value_of(string);
  return value_of(string);
}

static void list_grow(Vm *vm, List *list, size_t capacity) {
  list->items =
      heap_resize(vm, list->items, list->capacity * sizeof(Value), capacity * sizeof(Value));
  list->capacity = capacity;
}

List *list_create(Vm *vm, size_t capacity) {
  List *list = heap_allocate(vm, TYPE_LIST, sizeof(List));
  *list = (List){.object = list->object};
  if (capacity)
    list_grow(vm, list, capacity);
  return list;
}

void list_add(Vm *vm, List *list, Value item) {
  if (list->count == list->capacity)
    list_grow(vm, list, list->capacity < 2 ? 4 : 2 * list->capacity);
  list->items[list->count++] = item;
}

void list_reverse(List *list) {
  for (size_t low = 0, end = list->count; low + 1 < end; low++, end--) {
    Value item = list->items[low];
    list->items[low] = list->items[end - 1];
    list->items[end - 1] = item;
  }
}

Value pair_create(Vm *vm, Value first, Value second) {
  if (value_type(first) > TYPE_BLOB || value_type(second) > TYPE_BLOB)
    vm_raise(vm, TYPE_ERROR, "a pair cannot hold a list, a dictionary or a function");
  Pair *pair = heap_allocate(vm, TYPE_PAIR, sizeof(Pair));
  uint64_t hashes = (uint64_t)value_hash(first) << 32 | value_hash(second);
  pair->object.hash = (uint32_t)(hash_map_salt(hash_map_salt(hashes + 1) >> 24) >> 32);
  pair->first = first;
  pair->second = second;
  return value_of(pair);
}

Value closure_create(Vm *vm, const Scope *scope, Environment *environment) {
  Closure *closure = heap_allocate(vm, TYPE_CLOSURE, sizeof(Closure));
  closure->scope = scope;
  closure->environment = environment;
  return value_of(closure);
}

Value blob_create(Vm *vm, size_t size, Span start) {
  Blob *blob = heap_allocate(vm, TYPE_BLOB, sizeof(Blob));
  *blob = (Blob){.object = blob->object};
  blob->bytes = heap_resize(vm, NULL, 0, size);
  blob->size = size;
  memset(blob->bytes, 0, size);
  memcpy(blob->bytes, start.data, start.length < size ? start.length : size);
  return value_of(blob);
}

Value fraction_create(Vm *vm, __int128 numerator, __int128 denominator) {
  if (!denominator)
    vm_raise(vm, VALUE_ERROR, "division by zero");
  __int128 divisor = denominator;
  for (__int128 rest = numerator; rest;) {
    vm_charge(vm, DIVISION_COST);
    __int128 next = divisor % rest;
    divisor = rest;
    rest = next;
  }
  if ((divisor < 0) != (denominator < 0))
    divisor = -divisor;
  numerator /= divisor;
  denominator /= divisor;
  if (denominator == 1)
    return value_of_number((double)numerator);
  if (numerator < -INT64_MAX || numerator > INT64_MAX || denominator > INT64_MAX)
    vm_raise(vm, VALUE_ERROR, "the fraction's terms are too large; to-num makes a number of one");
  Fraction *fraction = heap_allocate(vm, TYPE_FRACTION, sizeof(Fraction));
  fraction->numerator = (int64_t)numerator;
  fraction->denominator = (int64_t)denominator;
  fraction->object.hash =
      (uint32_t)(hash_map_salt(hash_map_salt((uint64_t)numerator) ^ (uint64_t)denominator) >> 32);
  return value_of(fraction);
}

void value_postpone(Vm *vm, size_t *count, Value value) {
  vm_charge(vm, 1);
  RESERVE(vm->pending, vm->pending_capacity, *count + 1);
  vm->pending[(*count)++] = value;
}

static bool value_equals_itself(Value value) {
  return !value_is_double(value) || !isnan(value_double(value));
}

/* Leaves the parts of two pairs in `pending`. */
static bool may_equal(Vm *vm, Value a, Value b, size_t *count) {
  if (a < TAG_DATA || b < TAG_DATA)
    return a < TAG_DATA && b < TAG_DATA && value_number(a) == value_number(b);
  if (a == b)
    return true;
  Type type = value_type(a);
  if (type != value_type(b) || value_hash(a) != value_hash(b))
    return false;
  if (type == TYPE_STRING) {
    Span text = value_span(a);
    vm_charge_bytes(vm, text.length);
    return text.length == value_span(b).length &&
           !memcmp(text.data, value_span(b).data, text.length);
  }
  if (type == TYPE_FRACTION) {
    const Fraction *x = value_object(a);
    const Fraction *y = value_object(b);
    return x->numerator == y->numerator && x->denominator == y->denominator;
  }
  if (type != TYPE_PAIR)
    return false;
  const Pair *x = value_object(a);
  const Pair *y = value_object(b);
  const Value parts[] = {x->second, y->second, x->first, y->first};
  /* The usual key of a search, such as a place. */
  if (x->first == y->first && x->second == y->second && value_equals_itself(x->first) &&
      value_equals_itself(x->second)) {
    vm_charge(vm, COUNT_OF(parts));
    return true;
  }
  for (size_t i = 0; i < COUNT_OF(parts); i++)
    value_postpone(vm, count, parts[i]);
  return true;
}

bool value_equals(Vm *vm, Value a, Value b) {
  size_t count = 0;
  while (may_equal(vm, a, b, &count)) {
    if (!count)
      return true;
    b = vm->pending[--count];
    a = vm->pending[--count];
  }
  return false;
}
