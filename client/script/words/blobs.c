/* Blobs, which are arrays of bytes, and turning values into them and back. */
#include "client/script/format.h"
#include "client/script/words/words.h"

#include <endian.h>
#include <math.h>

static size_t size_from(Vm *vm, Value size) {
  if (!(value_number(size) >= 0))
    vm_raise(vm, VALUE_ERROR, "a size cannot be negative");
  heap_require(vm, value_number(size));
  return (size_t)value_number(size);
}

/* The place of `count` bytes at the index. */
static char *place_in(Vm *vm, Value given, Value index, size_t count) {
  const Blob *blob = value_object(given);
  if (value_type(index) != TYPE_NUMBER)
    words_refuse_type(vm, "a number as a blob's index", index);
  int64_t offset = words_clamp(index, -1, (int64_t)blob->size + 1);
  if (offset < 0 || (size_t)offset + count > blob->size)
    vm_raise(vm, VALUE_ERROR, "that lies outside a blob of %zu bytes", blob->size);
  return blob->bytes + offset;
}

Value blob_get(Vm *vm, const Value *args) {
  return value_of_number((unsigned char)*place_in(vm, args[0], args[1], 1));
}

Value blob_set(Vm *vm, const Value *args) {
  if (value_type(args[2]) != TYPE_NUMBER)
    words_refuse_type(vm, "a number as a byte", args[2]);
  int64_t byte = words_clamp(args[2], -1, UINT8_MAX + 1);
  if (byte < 0 || byte > UINT8_MAX)
    vm_raise(vm, VALUE_ERROR, "a byte lies between 0 and 255");
  *place_in(vm, args[0], args[1], 1) = (char)byte;
  return VALUE_NONE;
}

EXPRESSION(make_blob, blob_create(vm, size_from(vm, args[0]), span_of("")))

static Value resize(Vm *vm, const Value *args) {
  Blob *blob = value_object(args[0]);
  size_t size = size_from(vm, args[1]);
  blob->bytes = heap_resize(vm, blob->bytes, blob->size, size);
  if (size > blob->size)
    memset(blob->bytes + blob->size, 0, size - blob->size);
  blob->size = size;
  return VALUE_NONE;
}

static Value blit(Vm *vm, const Value *args) {
  const Blob *source = value_object(args[1]);
  vm_charge_bytes(vm, source->size);
  memmove(place_in(vm, args[0], args[2], source->size), source->bytes, source->size);
  return VALUE_NONE;
}

static Value encode(Vm *vm, const Value *args) {
  Span encoding = string_span(((Ident *)value_object(args[0]))->name);
  Text *bytes = format_begin(vm);
  if (span_is(encoding, "quoted")) {
    format_value(vm, bytes, args[1]);
  } else if (span_is(encoding, "utf-8")) {
    if (value_type(args[1]) != TYPE_STRING)
      words_refuse_type(vm, "a string", args[1]);
    format_add(vm, bytes, value_span(args[1]));
  } else if (span_is(encoding, "ieee-754")) {
    if (value_type(args[1]) != TYPE_NUMBER)
      words_refuse_type(vm, "a number", args[1]);
    double number = value_number(args[1]);
    uint64_t bits = htobe64(value_of_number(isnan(number) ? NAN : number));
    format_add(vm, bytes, (Span){(const char *)&bits, sizeof bits});
  } else {
    vm_raise(vm, VALUE_ERROR, "the encodings are :utf-8, :quoted and :ieee-754");
  }
  return blob_create(vm, bytes->length, text_span(bytes));
}

static Value decode(Vm *vm, const Value *args) {
  const Blob *blob = value_object(args[1]);
  vm_charge(vm, blob->size);
  /* A NUL, at which span_utf8_length() stops, is a character like any other here. */
  for (size_t valid = 0; valid < blob->size; valid++) {
    valid += span_utf8_length((Span){blob->bytes + valid, blob->size - valid});
    if (valid < blob->size && blob->bytes[valid])
      vm_raise(vm, UNICODE_ERROR, "byte %zu is not UTF-8", valid);
  }
  return string_create(vm, (Span){blob->bytes, blob->size});
}

const Builtin blob_words[] = {
    WORD("make-blob", "n", make_blob),    WORD("get-from-blob", "b.", blob_get),
    WORD("set-to-blob", "b..", blob_set), WORD("resize-blob", "bn", resize),
    WORD("blit-blob", "bbn", blit),       WORD("!encode", "i.", encode),
    WORD("!decode", "ib", decode),        {.name = NULL},
};
