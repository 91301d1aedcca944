/* Dictionaries, which keep their keys in the order of insertion. Collisions are charged for, so
 * keys that were chosen to collide buy no time. */
#pragma once

#include "client/script/vm.h"

Dict *dict_create(Vm *vm);

/* The key's value, or NULL. Like the next, it is valid until the dictionary changes. */
Value *dict_find(Vm *vm, Dict *dict, Value key);
/* The same, but a new key gets VALUE_NONE, which the caller must replace. */
Value *dict_insert(Vm *vm, Dict *dict, Value key);
void dict_delete(Vm *vm, Dict *dict, Value key);

/* Gives the entries in turn, from an `*index` of 0, and then NULL. */
const DictEntry *dict_next(Vm *vm, const Dict *dict, uint32_t *index);
