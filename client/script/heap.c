#include "client/script/heap.h"

#include "client/script/vm.h"
#include "common/base/alloc.h"

#include <inttypes.h>

/* These let AddressSanitizer see the use of a free cell. Not every compiler has the header. */
#if __has_include(<sanitizer/asan_interface.h>)
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(start, size) ((void)(size))
#define ASAN_UNPOISON_MEMORY_REGION(start, size) ((void)(size))
#endif

enum {
  CHECKS_PER_LIMIT = 8,
  SMALLEST_PAUSE = 256 << 10, /* bytes between two collections */
  BYTES_PER_INSTRUCTION = 8,
  BLOCK_CELLS = 1024,
};

_Static_assert(sizeof(void *) == 8, "the sizes of the objects are those that scripts are held to");

static void plan_review(Heap *heap) {
  bool checks_first = heap->next_check < heap->next_collection;
  heap->next_review = checks_first ? heap->next_check : heap->next_collection;
}

void heap_init(Heap *heap, int64_t limit) {
  *heap = (Heap){.limit = limit, .next_check = limit / CHECKS_PER_LIMIT};
}

static _Noreturn void stop_for_memory(Vm *vm) {
  vm_stop(vm, VM_OVER_LIMIT, "over the limit of %" PRId64 " MB of memory", vm->heap.limit >> 20);
}

void heap_require(Vm *vm, double bytes) {
  if (bytes > (double)vm->heap.limit)
    stop_for_memory(vm);
}

static void account(Vm *vm, size_t bytes) {
  vm_charge(vm, bytes / BYTES_PER_INSTRUCTION);
  vm->heap.allocated += (int64_t)bytes;
  /* One word has made more than the limit, and is not waited for. */
  if (vm->heap.allocated - vm->heap.next_check > vm->heap.limit)
    stop_for_memory(vm);
}

static void free_cell(Heap *heap, Cell *cell) {
  cell->next = heap->free_cells;
  heap->free_cells = cell;
  ASAN_POISON_MEMORY_REGION(cell, sizeof *cell);
}

static void *take_cell(Heap *heap, size_t size) {
  if (!heap->free_cells) {
    Cell *block = NEW(Cell, BLOCK_CELLS);
    block->next = heap->blocks;
    heap->blocks = block;
    for (int i = BLOCK_CELLS - 1; i > 0; i--)
      free_cell(heap, &block[i]);
  }
  Cell *cell = heap->free_cells;
  ASAN_UNPOISON_MEMORY_REGION(cell, size);
  heap->free_cells = cell->next;
  return cell;
}

void *heap_allocate(Vm *vm, Type type, size_t size) {
  account(vm, size);
  Heap *heap = &vm->heap;
  Object *object =
      size <= sizeof(Cell) ? take_cell(heap, size) : alloc_reserve(NULL, &(size_t){0}, size, 1);
  *object = (Object){.hash = ++heap->serial, .type = (uint8_t)type};
  if (heap->count == heap->capacity)
    RESERVE(heap->objects, heap->capacity, heap->count + 1);
  heap->objects[heap->count++] = object;
  return object;
}

void *heap_resize(Vm *vm, void *array, size_t old_size, size_t size) {
  account(vm, size);
  vm->heap.freed += (int64_t)old_size;
  return alloc_reserve(array, &(size_t){0}, size ? size : 1, 1);
}

/* What heap_allocate() was asked for. */
static size_t size_of(const Object *object) {
  switch (object->type) {
  case TYPE_FRACTION:
    return sizeof(Fraction);
  case TYPE_IDENT:
    return sizeof(Ident);
  case TYPE_STRING:
    return sizeof(String) + ((const String *)object)->size + 1;
  case TYPE_PAIR:
    return sizeof(Pair);
  case TYPE_BLOB:
    return sizeof(Blob);
  case TYPE_LIST:
    return sizeof(List);
  case TYPE_DICT:
    return sizeof(Dict);
  case TYPE_CLOSURE:
    return sizeof(Closure);
  case TYPE_GENERATOR:
    return sizeof(Generator) + ((const Generator *)object)->count * sizeof(Value);
  default:
    return sizeof(Environment) + ((const Environment *)object)->count * sizeof(Value);
  }
}

static void release(Heap *heap, Object *object) {
  size_t arrays = 0;
  if (object->type == TYPE_BLOB) {
    arrays = ((Blob *)object)->size;
    free(((Blob *)object)->bytes);
  } else if (object->type == TYPE_LIST) {
    arrays = ((List *)object)->capacity * sizeof(Value);
    free(((List *)object)->items);
  } else if (object->type == TYPE_DICT) {
    arrays = ((Dict *)object)->capacity * (sizeof(DictEntry) + 2 * sizeof(uint32_t));
    free(((Dict *)object)->entries);
    free(((Dict *)object)->table);
  }
  size_t size = size_of(object);
  heap->freed += (int64_t)(size + arrays);
  if (size <= sizeof(Cell))
    free_cell(heap, (Cell *)object);
  else
    free(object);
}

void heap_free(Heap *heap) {
  for (size_t i = 0; i < heap->count; i++)
    release(heap, heap->objects[i]);
  for (Cell *block = heap->blocks, *next = NULL; block; block = next) {
    next = block->next;
    free(block);
  }
  free((void *)heap->objects);
  free((void *)heap->unscanned);
}

/* Built-in words are constants, and are born marked. */
static void mark(Heap *heap, void *pointer) {
  Object *object = pointer;
  if (!object || object->marked)
    return;
  object->marked = true;
  const Pair *pair = object->type == TYPE_PAIR ? pointer : NULL;
  if (object->type == TYPE_STRING || (pair && pair->first < TAG_DATA && pair->second < TAG_DATA))
    return;
  if (heap->unscanned_count == heap->unscanned_capacity)
    RESERVE(heap->unscanned, heap->unscanned_capacity, heap->unscanned_count + 1);
  heap->unscanned[heap->unscanned_count++] = object;
}

static void mark_values(Heap *heap, const Value *values, size_t count) {
  for (size_t i = 0; i < count; i++)
    if (values[i] >= TAG_DATA)
      mark(heap, value_object(values[i]));
}

static void scan(Heap *heap, Object *object) {
  if (object->type == TYPE_IDENT) {
    mark_values(heap, &((Ident *)object)->global, 1);
  } else if (object->type == TYPE_PAIR) {
    mark_values(heap, (Value[]){((Pair *)object)->first, ((Pair *)object)->second}, 2);
  } else if (object->type == TYPE_LIST) {
    mark_values(heap, ((List *)object)->items, ((List *)object)->count);
  } else if (object->type == TYPE_DICT) {
    const Dict *dict = (Dict *)object;
    mark_values(heap, &dict->fallback, 1);
    for (uint32_t i = 0; i < dict->used; i++)
      mark_values(heap, (Value[]){dict->entries[i].key, dict->entries[i].value}, 2);
  } else if (object->type == TYPE_CLOSURE) {
    mark(heap, ((Closure *)object)->environment);
  } else if (object->type == TYPE_GENERATOR) {
    mark(heap, ((Generator *)object)->environment);
    mark_values(heap, ((Generator *)object)->slots, ((Generator *)object)->count);
  } else if (object->type == TYPE_ENVIRONMENT) {
    mark(heap, ((Environment *)object)->outer);
    mark_values(heap, ((Environment *)object)->slots, ((Environment *)object)->count);
  }
}

static void sweep(Heap *heap) {
  enum { LOOK_AHEAD = 16 };
  size_t kept = 0;
  for (size_t i = 0; i < heap->count; i++) {
    Object *object = heap->objects[i];
    if (i + LOOK_AHEAD < heap->count)
      __builtin_prefetch(heap->objects[i + LOOK_AHEAD], 1);
    if (object->marked) {
      object->marked = false;
      heap->objects[kept++] = object;
    } else {
      release(heap, object);
    }
  }
  heap->count = kept;
}

static void collect(Vm *vm) {
  Heap *heap = &vm->heap;
  mark(heap, vm->idents);
  mark(heap, vm->literals);
  mark(heap, vm->eva);
  mark_values(heap, vm->characters, COUNT_OF(vm->characters));
  mark_values(heap, vm->stack, (size_t)(vm->top - vm->stack));
  for (const Frame *frame = vm->frame; frame; frame = frame->caller) {
    mark(heap, frame->environment);
    mark(heap, frame->generator);
    mark_values(heap, frame->slots, (size_t)frame->size);
  }
  while (heap->unscanned_count)
    scan(heap, heap->unscanned[--heap->unscanned_count]);

  sweep(heap);
  int64_t scanned = heap->allocated - heap->freed + ((char *)vm->top - (char *)vm->stack) +
                    ((char *)vm->frame - (char *)vm->frames);
  heap->next_collection = heap->allocated + (heap->eager ? 1 : scanned + SMALLEST_PAUSE);
}

void heap_review(Vm *vm) {
  Heap *heap = &vm->heap;
  bool checks = heap->allocated >= heap->next_check;
  /* If all that is held fits, then so does what can be reached. */
  if (heap->allocated >= heap->next_collection ||
      (checks && heap->allocated - heap->freed > heap->limit))
    collect(vm);
  if (checks && heap->allocated - heap->freed > heap->limit)
    stop_for_memory(vm);
  if (checks)
    heap->next_check = heap->allocated + heap->limit / CHECKS_PER_LIMIT;
  plan_review(heap);
}
