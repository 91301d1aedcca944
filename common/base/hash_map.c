#include "common/base/hash_map.h"

#include "common/base/alloc.h"

#include <string.h>

enum { FIRST_CAPACITY = 1024 };

void hash_map_grow(HashMap *table) {
  HashMap larger = {.capacity = table->capacity ? 2 * table->capacity : FIRST_CAPACITY};
  larger.entries = NEW(HashEntry, larger.capacity);
  for (size_t i = 0; i < table->capacity; i++)
    if (table->entries[i].value)
      *hash_map_at(&larger, table->entries[i].key) = table->entries[i].value;
  free(table->entries);
  *table = larger;
}

void hash_map_clear(HashMap *table) {
  if (table->count)
    memset(table->entries, 0, table->capacity * sizeof *table->entries);
  table->count = 0;
}
