#include "client/script/format.h"

#include "client/script/dict.h"
#include "client/script/objects.h"

#include <inttypes.h>
#include <math.h>

enum { PRINTF_COST = 40, LEVELS_SHOWN = 4, BLOB_BYTES_SHOWN = 30 };

Text *format_begin(Vm *vm) {
  text_truncate(&vm->scratch, 0);
  return &vm->scratch;
}

void format_add(Vm *vm, Text *out, Span text) {
  vm_charge(vm, 1);
  vm_charge_bytes(vm, text.length);
  heap_require(vm, (double)(out->length + text.length));
  text_add_span(out, text);
}

/* printf rounds exactly, and so gives the same digits everywhere; but a NaN's sign varies. */
void format_number(Vm *vm, Text *out, double number) {
  bool is_short = number_is_whole(number) && fabs(number) < 1e15;
  vm_charge(vm, is_short ? 2 : PRINTF_COST);
  if (is_short)
    text_add_integer(out, (int64_t)number);
  else if (isnan(number))
    text_add(out, "nan");
  else
    text_format(out, "%.15g", number);
}

static void add(Vm *vm, Text *out, const char *text) {
  format_add(vm, out, span_of(text));
}

static void add_quoted(Vm *vm, Text *out, Span text) {
  static const char special[] = "\\\t\n\r\"";
  add(vm, out, "\"");
  for (size_t i = 0; i < text.length; i++) {
    const char *found = text.data[i] ? strchr(special, text.data[i]) : NULL;
    if (found) {
      format_add(vm, out, (Span){(char[]){'\\', "\\tnrq"[found - special]}, 2});
    } else if ((unsigned char)text.data[i] < ' ') {
      add(vm, out, "\\{");
      format_number(vm, out, text.data[i]);
      add(vm, out, "}");
    } else {
      format_add(vm, out, (Span){&text.data[i], 1});
    }
  }
  add(vm, out, "\"");
}

static void add_blob(Vm *vm, Text *out, const Blob *blob) {
  Span shown = {blob->bytes, blob->size > BLOB_BYTES_SHOWN + 1 ? BLOB_BYTES_SHOWN : blob->size};
  bool is_ascii = true;
  for (size_t i = 0; i < shown.length; i++)
    is_ascii &= !(shown.data[i] & 0x80);
  add(vm, out, "(blob:");
  if (is_ascii)
    add_quoted(vm, out, shown);
  for (size_t i = 0; !is_ascii && i < shown.length; i++) {
    vm_charge(vm, PRINTF_COST);
    text_format(out, "%02x", (unsigned char)shown.data[i]);
  }
  add(vm, out, shown.length < blob->size ? "...)" : ")");
}

/* For what holds no other value. */
static void add_atom(Vm *vm, Text *out, Value value) {
  Type type = value_type(value);
  if (value == VALUE_TRUE || value == VALUE_FALSE) {
    add(vm, out, value == VALUE_TRUE ? "true" : "false");
  } else if (type == TYPE_NUMBER) {
    format_number(vm, out, value_number(value));
  } else if (type == TYPE_FRACTION) {
    const Fraction *fraction = value_object(value);
    vm_charge(vm, PRINTF_COST);
    text_format(out, "%" PRId64 "/%" PRId64, fraction->numerator, fraction->denominator);
  } else if (type == TYPE_IDENT) {
    add(vm, out, ":");
    format_add(vm, out, string_span(((Ident *)value_object(value))->name));
  } else if (type == TYPE_STRING) {
    add_quoted(vm, out, value_span(value));
  } else if (type == TYPE_BLOB) {
    add_blob(vm, out, value_object(value));
  } else {
    add(vm, out, "(func)");
  }
}

static void add_pairs(Vm *vm, Text *out, Value value) {
  for (size_t count = 0;; value = vm->pending[--count]) {
    for (const Pair *pair = NULL; (pair = value_as(value, TYPE_PAIR)); value = pair->first) {
      add(vm, out, "& ");
      value_postpone(vm, &count, pair->second);
    }
    add_atom(vm, out, value);
    if (!count)
      return;
    add(vm, out, " ");
  }
}

static bool is_set(Vm *vm, const Dict *dict) {
  bool all_true = dict->fallback == VALUE_FALSE;
  uint32_t index = 0;
  for (const DictEntry *entry = NULL; all_true && (entry = dict_next(vm, dict, &index));)
    all_true = entry->value == VALUE_TRUE;
  return all_true;
}

/* Lists and dictionaries may hold themselves, so only the outer levels are shown. */
static void add_value(Vm *vm, Text *out, Value value, int level) {
  const List *list = value_as(value, TYPE_LIST);
  const Dict *dict = value_as(value, TYPE_DICT);
  if (!list && !dict) {
    add_pairs(vm, out, value);
  } else if (level == LEVELS_SHOWN) {
    add(vm, out, list ? "[...]" : "{...}");
  } else if (list) {
    add(vm, out, "[ ");
    for (size_t i = 0; i < list->count; i++) {
      add_value(vm, out, list->items[i], level + 1);
      add(vm, out, " ");
    }
    add(vm, out, "]");
  } else {
    bool keys_only = is_set(vm, dict);
    add(vm, out, keys_only ? "set{ " : "{ ");
    uint32_t index = 0;
    for (const DictEntry *entry = NULL; (entry = dict_next(vm, dict, &index));) {
      for (int i = 0; i < 2 - keys_only; i++) {
        add_value(vm, out, i ? entry->value : entry->key, level + 1);
        add(vm, out, " ");
      }
    }
    add(vm, out, "}");
  }
}

void format_value(Vm *vm, Text *out, Value value) {
  add_value(vm, out, value, 0);
}

const char *format_type(Type type) {
  static const char *const names[] = {"a number", "a fraction", "an ident", "a string",
                                      "a pair",   "a blob",     "a list",   "a dictionary"};
  return type < TYPE_CLOSURE ? names[type] : "a function";
}
