/* Sorting a list by numbers or by strings. The sort is stable. */
#include "client/script/words/words.h"
#include "common/base/alloc.h"

#include <math.h>

typedef struct SortKey {
  uint64_t rank; /* decides most comparisons without a look at the key, which may be uncached */
  size_t index;
} SortKey;

enum { RANKED_BYTES = 7 };

/* A whole number in the keys' order: a number's bits, or a string's first bytes and then its size,
 * as far as one more than those. */
static uint64_t rank_of(Value key) {
  if (value_type(key) != TYPE_STRING) {
    uint64_t bits = value_of_number(words_rational(key));
    return bits >> 63 ? ~bits : bits | UINT64_C(1) << 63;
  }
  Span text = value_span(key);
  uint64_t rank = 0;
  for (size_t i = 0; i < RANKED_BYTES; i++)
    rank = rank << 8 | (i < text.length ? (uint8_t)text.data[i] : 0);
  return rank << 8 | (text.length > RANKED_BYTES ? RANKED_BYTES + 1 : text.length);
}

static int compare_strings(Span x, Span y) {
  int order = memcmp(x.data, y.data, x.length < y.length ? x.length : y.length);
  return order ? order : (x.length > y.length) - (x.length < y.length);
}

/* No two tie, so every qsort() gives the same order. */
static int compare_keys(const void *first, const void *second, void *context) {
  const SortKey *a = first, *b = second;
  const Value *keys = context;
  int order = (a->rank > b->rank) - (a->rank < b->rank);
  if (!order && (uint8_t)a->rank > RANKED_BYTES && value_type(keys[0]) == TYPE_STRING)
    order = compare_strings(value_span(keys[a->index]), value_span(keys[b->index]));
  return order ? order : (a->index > b->index) - (a->index < b->index);
}

/* Gives the cost of comparing each key once. */
static size_t check_keys(Vm *vm, const List *keys) {
  size_t cost = 0;
  vm_charge(vm, keys->count);
  for (size_t i = 0; i < keys->count; i++) {
    Value key = keys->items[i];
    bool are_strings = value_type(keys->items[0]) == TYPE_STRING;
    if (are_strings ? value_type(key) != TYPE_STRING : value_type(key) > TYPE_FRACTION)
      words_refuse_type(vm, "only numbers or only strings to sort by", key);
    if (!are_strings && isnan(words_rational(key)))
      vm_raise(vm, VALUE_ERROR, "nan has no place in an order");
    cost += 2 + (are_strings ? value_span(key).length / 16 : 0);
  }
  return cost;
}

Value list_sort(Vm *vm, const Value *args) {
  List *list = value_object(args[1]);
  const List *keys = args[0] == VALUE_FALSE ? list : value_as(args[0], TYPE_LIST);
  if (!keys)
    words_refuse_type(vm, "a list of keys", args[0]);
  if (keys->count != list->count)
    vm_raise(vm, VALUE_ERROR, "it needs one key for each item");
  size_t cost = check_keys(vm, keys);
  if (list->count < 2)
    return args[1];
  for (size_t rest = list->count - 1; rest; rest /= 2)
    vm_charge(vm, cost);
  Value *sorted = list_create(vm, list->count)->items;
  SortKey *order = NEW(SortKey, list->count);
  for (size_t i = 0; i < list->count; i++)
    order[i] = (SortKey){rank_of(keys->items[i]), i};
  qsort_r(order, list->count, sizeof *order, compare_keys, keys->items);
  for (size_t i = 0; i < list->count; i++)
    sorted[i] = list->items[order[i].index];
  memcpy(list->items, sorted, list->count * sizeof *sorted);
  free(order);
  return args[1];
}
