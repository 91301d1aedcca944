/* Random numbers, which the Vm's seed fixes. */
#include "client/script/words/words.h"

static uint64_t random_below(Vm *vm, uint64_t count) {
  return (uint64_t)((unsigned __int128)random_next(&vm->random) * count >> 64);
}

EXPRESSION(uniform, value_of_number(random_uniform(&vm->random, value_number(args[0]),
                                                   value_number(args[1]))))
EXPRESSION(any_integer, value_of_number((double)(random_next(&vm->random) >> 32)))

static Value integer_between(Vm *vm, const Value *args) {
  const int64_t largest = INT64_C(1) << 53;
  int64_t low = words_clamp(args[0], -largest, largest);
  int64_t end = words_clamp(args[1], -largest, largest);
  if (low >= end)
    vm_raise(vm, VALUE_ERROR, "its first number must be less than its second");
  return value_of_number((double)(low + (int64_t)random_below(vm, (uint64_t)(end - low))));
}

static Value choose(Vm *vm, const Value *args) {
  const List *list = value_object(args[0]);
  if (!list->count)
    vm_raise(vm, VALUE_ERROR, "the list is empty");
  return list->items[random_below(vm, list->count)];
}

static Value chance(Vm *vm, const Value *args) {
  double probability = words_rational(args[0]);
  if (!(probability >= 0 && probability <= 1))
    vm_raise(vm, VALUE_ERROR, "a probability lies between 0 and 1");
  return value_of_bool(random_uniform(&vm->random, 0, 1) < probability);
}

const Builtin random_words[] = {
    WORD("rand", "nn", uniform),
    WORD("random-int", "", any_integer),
    WORD("random-range", "nn", integer_between),
    WORD("choose", "l", choose),
    WORD("chance", "r", chance),
    {.name = NULL},
};
