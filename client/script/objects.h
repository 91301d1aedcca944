/* Making and comparing values. Each of these charges for its work. */
#pragma once

#include "client/script/vm.h"

/* `text` is UTF-8. */
Value string_create(Vm *vm, Span text);

List *list_create(Vm *vm, size_t capacity);
void list_add(Vm *vm, List *list, Value item);
void list_reverse(List *list);

/* Raises an error for a part that can change, or is a function. */
Value pair_create(Vm *vm, Value first, Value second);
Value closure_create(Vm *vm, const Scope *scope, Environment *environment);
/* Zeros follow the bytes of `start`, if it is shorter. */
Value blob_create(Vm *vm, size_t size, Span start);

/* A whole number if that is what it comes to. Raises an error if a term needs more than 63 bits. */
Value fraction_create(Vm *vm, __int128 numerator, __int128 denominator);

/* Numbers, fractions, strings and pairs by their contents; the others by their identity. */
bool value_equals(Vm *vm, Value a, Value b);

static inline uint32_t value_hash(Value value) {
  if (value >= TAG_DATA)
    return ((const Object *)value_object(value))->hash;
  /* Neighbouring whole numbers stay neighbours, which spares the cache. NaNs' bits vary. */
  double number = value_number(value);
  if (number > INT32_MIN && number < INT32_MAX && (int32_t)number == number)
    return (uint32_t)(int32_t)number;
  return number != number ? 0 : (uint32_t)(hash_map_salt(value ^ value >> 32) >> 32);
}

/* For a walk through nested pairs: `*count` is how many values wait in the Vm's `pending`. */
void value_postpone(Vm *vm, size_t *count, Value value);
