#include "client/script/dict.h"

#include "client/script/objects.h"

enum { FIRST_CAPACITY = 4 };

Dict *dict_create(Vm *vm) {
  Dict *dict = heap_allocate(vm, TYPE_DICT, sizeof(Dict));
  *dict = (Dict){.object = dict->object, .fallback = VALUE_NONE};
  return dict;
}

/* A place in the table holds an entry's index plus 1 in these bits. */
static uint32_t index_mask(const Dict *dict) {
  return 2 * dict->capacity - 1;
}

static uint32_t scramble(uint32_t hash) {
  return (uint32_t)(hash_map_salt(hash) >> 32);
}

/* The other bits of a place hold this, which spares a look at most entries that do not match. */
static uint32_t tag_of(const Dict *dict, uint32_t hash) {
  return scramble(hash) & ~index_mask(dict);
}

/* The stride is odd, and so reaches every place. */
static uint32_t next_place(Vm *vm, const Dict *dict, uint32_t place, uint32_t hash) {
  vm_charge(vm, 1);
  return (place + (scramble(hash) | 1)) & index_mask(dict);
}

/* The key's entry, or else NULL and the place in the table where it would go. A key that is deleted
 * and set again gets its old place, or its search would grow longer each time. */
__attribute__((always_inline)) static inline DictEntry *search(Vm *vm, const Dict *dict, Value key,
                                                               uint32_t **vacancy) {
  *vacancy = NULL;
  if (!dict->capacity)
    return NULL;
  uint32_t hash = value_hash(key);
  uint32_t tag = tag_of(dict, hash);
  uint32_t place = hash & index_mask(dict);
  for (; dict->table[place]; place = next_place(vm, dict, place, hash)) {
    if ((dict->table[place] ^ tag) > index_mask(dict))
      continue;
    DictEntry *entry = &dict->entries[(dict->table[place] ^ tag) - 1];
    /* A NaN, whose hash is 0, does not equal itself. */
    if (entry->key == VALUE_NONE)
      *vacancy = *vacancy ? *vacancy : &dict->table[place];
    else if ((entry->key == key && hash) || value_equals(vm, entry->key, key))
      return entry;
  }
  *vacancy = *vacancy ? *vacancy : &dict->table[place];
  return NULL;
}

Value *dict_find(Vm *vm, Dict *dict, Value key) {
  DictEntry *entry = search(vm, dict, key, &(uint32_t *){NULL});
  return entry ? &entry->value : NULL;
}

/* Drops the deleted entries, and leaves room for as many again as there are. */
static void rebuild(Vm *vm, Dict *dict) {
  uint32_t kept = 0;
  for (uint32_t i = 0; i < dict->used; i++)
    if (dict->entries[i].key != VALUE_NONE)
      dict->entries[kept++] = dict->entries[i];
  size_t old = dict->capacity;
  size_t capacity = FIRST_CAPACITY;
  while (capacity < 2 * (size_t)kept)
    capacity *= 2;
  dict->used = kept;
  dict->entries =
      heap_resize(vm, dict->entries, old * sizeof(DictEntry), capacity * sizeof(DictEntry));
  dict->table =
      heap_resize(vm, dict->table, 2 * old * sizeof(uint32_t), 2 * capacity * sizeof(uint32_t));
  dict->capacity = (uint32_t)capacity;
  memset(dict->table, 0, 2 * capacity * sizeof(uint32_t));
  for (uint32_t i = 0; i < kept; i++) {
    uint32_t hash = value_hash(dict->entries[i].key);
    uint32_t place = hash & index_mask(dict);
    while (dict->table[place])
      place = next_place(vm, dict, place, hash);
    dict->table[place] = tag_of(dict, hash) | (i + 1);
  }
}

Value *dict_insert(Vm *vm, Dict *dict, Value key) {
  for (;; rebuild(vm, dict)) {
    uint32_t *vacancy = NULL;
    DictEntry *entry = search(vm, dict, key, &vacancy);
    if (entry)
      return &entry->value;
    if (vacancy && dict->used < dict->capacity) {
      entry = &dict->entries[dict->used++];
      *entry = (DictEntry){key, VALUE_NONE};
      *vacancy = tag_of(dict, value_hash(key)) | dict->used;
      dict->count++;
      return &entry->value;
    }
  }
}

void dict_delete(Vm *vm, Dict *dict, Value key) {
  DictEntry *entry = search(vm, dict, key, &(uint32_t *){NULL});
  if (entry) {
    *entry = (DictEntry){VALUE_NONE, VALUE_NONE};
    dict->count--;
  }
}

const DictEntry *dict_next(Vm *vm, const Dict *dict, uint32_t *index) {
  while (*index < dict->used) {
    vm_charge(vm, 1);
    const DictEntry *entry = &dict->entries[(*index)++];
    if (entry->key != VALUE_NONE)
      return entry;
  }
  return NULL;
}
