/* Lists, dictionaries and pairs. */
#include "client/script/dict.h"
#include "client/script/format.h"
#include "client/script/words/words.h"

EXPRESSION(new_list, value_of(list_create(vm, 0)))
EXPRESSION(new_dict, value_of(dict_create(vm)))
EXPRESSION(new_pair, pair_create(vm, args[0], args[1]))
EXPRESSION(first_part, ((Pair *)value_object(args[0]))->first)
EXPRESSION(second_part, ((Pair *)value_object(args[0]))->second)
EXPRESSION(has, value_of_bool(dict_find(vm, value_object(args[0]), args[1])))

static Value both_parts(Vm *vm, const Value *args) {
  vm_push(vm, second_part(vm, args));
  return first_part(vm, args);
}

static Value gather_list(Vm *vm, const Value *args) {
  (void)args;
  List *list = list_create(vm, words_count_to_mark(vm, vm->list_end));
  for (Value item = 0; (item = *--vm->top) != vm->list_end;)
    list->items[list->count++] = item;
  return value_of(list);
}

static Value gather_keys(Vm *vm, bool as_set) {
  Dict *dict = dict_create(vm);
  dict->fallback = as_set ? VALUE_FALSE : VALUE_NONE;
  for (Value key = 0; (key = vm_pop(vm)) != vm->dict_end;) {
    vm_charge(vm, 2);
    Value value = as_set ? VALUE_TRUE : vm_pop(vm);
    *dict_insert(vm, dict, key) = value;
  }
  return value_of(dict);
}

EXPRESSION(gather_dict, gather_keys(vm, false))
EXPRESSION(gather_set, gather_keys(vm, true))

static Value push_to(Vm *vm, const Value *args) {
  list_add(vm, value_object(args[0]), args[1]);
  return VALUE_NONE;
}

static Value push_through(Vm *vm, const Value *args) {
  push_to(vm, args);
  return args[0];
}

static Value pop_from(Vm *vm, const Value *args) {
  List *list = value_object(args[0]);
  if (!list->count)
    vm_raise(vm, VALUE_ERROR, "the list is empty");
  return list->items[--list->count];
}

/* A negative index counts from the end. */
static Value *list_place(Vm *vm, const Value *args) {
  const List *list = value_as(args[0], TYPE_LIST);
  if (!list)
    words_refuse_type(vm, "a list or a dictionary", args[0]);
  if (value_type(args[1]) != TYPE_NUMBER)
    words_refuse_type(vm, "a number as a list's index", args[1]);
  int64_t count = (int64_t)list->count;
  int64_t index = words_clamp(args[1], -count - 1, count);
  if (index < -count || index >= count) {
    Text *shown = format_begin(vm);
    format_number(vm, shown, value_number(args[1]));
    vm_raise(vm, VALUE_ERROR, "a list of %zu has no item %s", list->count, shown->data);
  }
  return &list->items[index < 0 ? count + index : index];
}

static _Noreturn void refuse_key(Vm *vm, Value key) {
  enum { LONGEST_SHOWN = 60 };
  Type type = value_type(key);
  Text *shown = format_begin(vm);
  if (type <= TYPE_IDENT || (type == TYPE_STRING && value_span(key).length <= LONGEST_SHOWN))
    format_value(vm, shown, key);
  vm_raise(vm, VALUE_ERROR, "the dictionary has no key %s",
           shown->length ? shown->data : "like it");
}

static Value get_from(Vm *vm, const Value *args) {
  Dict *dict = value_as(args[0], TYPE_DICT);
  if (!dict)
    return value_as(args[0], TYPE_BLOB) ? blob_get(vm, args) : *list_place(vm, args);
  const Value *value = dict_find(vm, dict, args[1]);
  if (!value && dict->fallback == VALUE_NONE)
    refuse_key(vm, args[1]);
  return value ? *value : dict->fallback;
}

static Value set_to(Vm *vm, const Value *args) {
  if (value_as(args[0], TYPE_BLOB))
    return blob_set(vm, args);
  Dict *dict = value_as(args[0], TYPE_DICT);
  *(dict ? dict_insert(vm, dict, args[1]) : list_place(vm, args)) = args[2];
  return VALUE_NONE;
}

static Value get_if_there(Vm *vm, const Value *args) {
  const Value *value = dict_find(vm, value_object(args[0]), args[1]);
  if (value)
    vm_push(vm, *value);
  return value_of_bool(value);
}

static Value delete_from(Vm *vm, const Value *args) {
  dict_delete(vm, value_object(args[0]), args[1]);
  return VALUE_NONE;
}

static Value set_default(Vm *vm, const Value *args) {
  (void)vm;
  ((Dict *)value_object(args[0]))->fallback = args[1];
  return VALUE_NONE;
}

static Value list_entries(Vm *vm, Value given, bool keys, bool values) {
  const Dict *dict = value_object(given);
  List *list = list_create(vm, dict->count);
  uint32_t index = 0;
  for (const DictEntry *entry = NULL; (entry = dict_next(vm, dict, &index));)
    list_add(vm, list,
             !values ? entry->key
             : !keys ? entry->value
                     : pair_create(vm, entry->key, entry->value));
  return value_of(list);
}

EXPRESSION(list_keys, list_entries(vm, args[0], true, false))
EXPRESSION(list_values, list_entries(vm, args[0], false, true))
EXPRESSION(list_pairs, list_entries(vm, args[0], true, true))

static Value length(Vm *vm, const Value *args) {
  const void *object = value_object(args[0]);
  switch (value_type(args[0])) {
  case TYPE_STRING:
    return value_of_number(((const String *)object)->length);
  case TYPE_LIST:
    return value_of_number((double)((const List *)object)->count);
  case TYPE_BLOB:
    return value_of_number((double)((const Blob *)object)->size);
  default:
    words_refuse_type(vm, "a list or a string", args[0]);
  }
}

static List *copy_list(Vm *vm, const List *list) {
  List *twin = list_create(vm, list->count);
  for (; twin->count < list->count; twin->count++)
    twin->items[twin->count] = list->items[twin->count];
  return twin;
}

static Value copy(Vm *vm, const Value *args) {
  const Blob *blob = value_as(args[0], TYPE_BLOB);
  const Dict *dict = value_as(args[0], TYPE_DICT);
  if (blob)
    return blob_create(vm, blob->size, (Span){blob->bytes, blob->size});
  if (!dict)
    return value_as(args[0], TYPE_LIST) ? value_of(copy_list(vm, value_object(args[0]))) : args[0];
  Dict *twin = dict_create(vm);
  twin->fallback = dict->fallback;
  uint32_t index = 0;
  for (const DictEntry *entry = NULL; (entry = dict_next(vm, dict, &index));)
    *dict_insert(vm, twin, entry->key) = entry->value;
  return value_of(twin);
}

static List *copy_reversed(Vm *vm, Value list) {
  List *twin = copy_list(vm, value_object(list));
  list_reverse(twin);
  return twin;
}

/* The items move to the new list. */
static Value reversed(Vm *vm, const Value *args) {
  List *twin = copy_reversed(vm, args[0]);
  ((List *)value_object(args[0]))->count = 0;
  return value_of(twin);
}

/* An iterator that takes the items off the list's end. */
static Value in(Vm *vm, const Value *args) {
  if (!value_is_true(args[0]))
    return VALUE_FALSE;
  vm_push(vm, pop_from(vm, args));
  vm_push(vm, args[0]);
  return value_of(vm->in);
}

EXPRESSION(each, in(vm, &(Value){value_of(copy_reversed(vm, args[0]))}))

static Value flatten(Vm *vm, const Value *args) {
  const List *list = value_object(args[0]);
  vm_charge(vm, list->count);
  for (size_t i = 0; i < list->count; i++)
    vm_push(vm, list->items[i]);
  return VALUE_NONE;
}

const Builtin collection_words[] = {
    WORD("[]", "", new_list),
    WORD("[", "", gather_list),
    WORD("{}", "", new_dict),
    WORD("{", "", gather_dict),
    WORD("set{", "", gather_set),
    FAST_WORD("&", "..", new_pair, OP_PAIR),
    FAST_WORD("&<", "p", first_part, OP_FIRST),
    FAST_WORD("&>", "p", second_part, OP_SECOND),
    WORD("&<>", "p", both_parts),
    FAST_WORD("get-from", "..", get_from, OP_GET_FROM),
    FAST_WORD("set-to", "...", set_to, OP_SET_TO),
    FAST_WORD("push-to", "l.", push_to, OP_PUSH_TO),
    FAST_WORD("pop-from", "l", pop_from, OP_POP_FROM),
    WORD("push-through", "l.", push_through),
    FAST_WORD("has", "d.", has, OP_HAS),
    WORD("opt-get", "d.", get_if_there),
    WORD("delete-from", "d.", delete_from),
    WORD("set-default", "d.", set_default),
    WORD("keys", "d", list_keys),
    WORD("values", "d", list_values),
    WORD("pairs", "d", list_pairs),
    WORD("len", ".", length),
    WORD("copy", ".", copy),
    WORD("clone-blob", "b", copy),
    WORD("reversed", "l", reversed),
    WORD("in", "l", in),
    WORD("each", "l", each),
    WORD("flatten", "l", flatten),
    WORD("(sort)", ".l", list_sort),
    {.name = NULL},
};
