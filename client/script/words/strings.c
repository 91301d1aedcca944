/* Strings. Places in them count characters, not bytes. A list of pieces has the first one last,
 * where `in` and `pop-from` start; only `chars` gives them in order. */
#include "client/script/format.h"
#include "client/script/words/words.h"

#include <utf8proc.h>

/* The first character of a text that is not empty. */
static Span first_character(Span text, int32_t *code) {
  const utf8proc_uint8_t *bytes = (const utf8proc_uint8_t *)text.data;
  return (Span){text.data, (size_t)utf8proc_iterate(bytes, (utf8proc_ssize_t)text.length, code)};
}

static Span take_character(Vm *vm, Span *rest) {
  vm_charge(vm, 1);
  Span character = first_character(*rest, &(int32_t){0});
  *rest = (Span){rest->data + character.length, rest->length - character.length};
  return character;
}

/* Where `part` first is in `text`, or NULL. */
static const char *search(Vm *vm, Span text, Span part) {
  const char *found = memmem(text.data, text.length, part.data, part.length);
  vm_charge(vm, 1);
  vm_charge_bytes(vm, found ? (size_t)(found - text.data) + part.length : text.length);
  return found;
}

/* As span_cut(). An empty separator is found before each character, and at the end. */
static bool cut(Vm *vm, Span *rest, Span separator, bool is_first, Span *piece) {
  if (!separator.length) {
    if (!is_first && !rest->length)
      return false;
    *piece = is_first ? span_of("") : take_character(vm, rest);
    return true;
  }
  const char *found = search(vm, *rest, separator);
  if (!found)
    return false;
  *piece = (Span){rest->data, (size_t)(found - rest->data)};
  *rest = (Span){found + separator.length, rest->length - piece->length - separator.length};
  return true;
}

static Value finish_pieces(Vm *vm, List *pieces, Span last) {
  list_add(vm, pieces, string_create(vm, last));
  list_reverse(pieces);
  return value_of(pieces);
}

static Value split(Vm *vm, const Value *args) {
  List *pieces = list_create(vm, 0);
  Span rest = value_span(args[0]);
  for (Span piece; cut(vm, &rest, value_span(args[1]), !pieces->count, &piece);)
    list_add(vm, pieces, string_create(vm, piece));
  return finish_pieces(vm, pieces, rest);
}

static Value split_at_any(Vm *vm, const Value *args) {
  List *pieces = list_create(vm, 0);
  Span rest = value_span(args[0]);
  const char *start = rest.data;
  while (rest.length) {
    Span character = take_character(vm, &rest);
    if (search(vm, value_span(args[1]), character)) {
      list_add(vm, pieces, string_create(vm, (Span){start, (size_t)(character.data - start)}));
      start = rest.data;
    }
  }
  return finish_pieces(vm, pieces, (Span){start, (size_t)(rest.data - start)});
}

static Value count(Vm *vm, const Value *args) {
  double found = 0;
  Span rest = value_span(args[0]);
  for (Span piece; cut(vm, &rest, value_span(args[1]), found == 0, &piece);)
    found++;
  return value_of_number(found);
}

static Value find(Vm *vm, const Value *args) {
  Span text = value_span(args[0]);
  const char *found = search(vm, text, value_span(args[1]));
  double place = found ? 0 : -1;
  for (const char *byte = text.data; found && byte < found; byte++)
    place += (*byte & 0xc0) != 0x80;
  return value_of_number(place);
}

static Value has_at_end(Vm *vm, const Value *args, bool at_start) {
  Span text = value_span(args[0]);
  Span part = value_span(args[1]);
  vm_charge_bytes(vm, part.length);
  return value_of_bool(
      part.length <= text.length &&
      !memcmp(text.data + (at_start ? 0 : text.length - part.length), part.data, part.length));
}

EXPRESSION(contains, value_of_bool(search(vm, value_span(args[0]), value_span(args[1]))))
EXPRESSION(starts_with, has_at_end(vm, args, true))
EXPRESSION(ends_with, has_at_end(vm, args, false))

/* From the last of the pieces to the first. */
static Value join_values(Vm *vm, const Value *pieces, size_t piece_count, Span separator) {
  Text *text = format_begin(vm);
  for (size_t i = piece_count; i--;) {
    if (value_type(pieces[i]) != TYPE_STRING)
      words_refuse_type(vm, "strings", pieces[i]);
    format_add(vm, text, value_span(pieces[i]));
    if (i && separator.length)
      format_add(vm, text, separator);
  }
  return string_create(vm, text_span(text));
}

static Value join_list(Vm *vm, const List *list, Span separator) {
  return join_values(vm, list->items, list->count, separator);
}

EXPRESSION(join, join_list(vm, value_object(args[1]), value_span(args[0])))
EXPRESSION(concatenate_list, join_list(vm, value_object(args[0]), span_of("")))

static Value concatenate(Vm *vm, const Value *args) {
  (void)args;
  size_t piece_count = words_count_to_mark(vm, vm->arguments_end);
  Value joined = join_values(vm, vm->top - piece_count, piece_count, span_of(""));
  vm->top -= piece_count + 1;
  return joined;
}

/* A negative place counts from the end. */
static size_t byte_at(Vm *vm, const String *string, Value given) {
  int64_t length = string->length;
  int64_t place = words_clamp(given, -length, length);
  place += place < 0 ? length : 0;
  if (string->size == string->length)
    return (size_t)place;
  Span rest = string_span(string);
  while (place--)
    take_character(vm, &rest);
  return string->size - rest.length;
}

static Value slice(Vm *vm, const Value *args) {
  const String *string = value_object(args[0]);
  size_t start = byte_at(vm, string, args[1]);
  size_t end = byte_at(vm, string, args[2]);
  return string_create(vm, (Span){string->bytes + start, end > start ? end - start : 0});
}

static Value characters(Vm *vm, const Value *args) {
  List *list = list_create(vm, ((String *)value_object(args[0]))->length);
  for (Span rest = value_span(args[0]); rest.length;)
    list_add(vm, list, string_create(vm, take_character(vm, &rest)));
  return value_of(list);
}

static Value code_of(Vm *vm, const Value *args) {
  if (!value_span(args[0]).length)
    vm_raise(vm, VALUE_ERROR, "the string is empty");
  int32_t code = 0;
  first_character(value_span(args[0]), &code);
  return value_of_number(code);
}

static Value character_of(Vm *vm, const Value *args) {
  int32_t code = (int32_t)words_clamp(args[0], -1, INT32_MAX);
  if (code < 0 || !utf8proc_codepoint_valid(code))
    vm_raise(vm, UNICODE_ERROR, "no character has that number");
  utf8proc_uint8_t bytes[4];
  return string_create(vm, (Span){(char *)bytes, (size_t)utf8proc_encode_char(code, bytes)});
}

static Value is_digits(Vm *vm, const Value *args) {
  Span text = value_span(args[0]);
  vm_charge_bytes(vm, text.length);
  return value_of_bool(strspn(text.data, "0123456789") == text.length);
}

const Builtin string_words[] = {
    WORD("concat(", "", concatenate),
    WORD("concat", "l", concatenate_list),
    WORD("join", "sl", join),
    WORD("split", "ss", split),
    WORD("split-any", "ss", split_at_any),
    WORD("slice", "snn", slice),
    WORD("chars", "s", characters),
    WORD("contains", "ss", contains),
    WORD("starts-with", "ss", starts_with),
    WORD("ends-with", "ss", ends_with),
    WORD("find", "ss", find),
    WORD("count", "ss", count),
    WORD("ord", "s", code_of),
    WORD("chr", "n", character_of),
    WORD("is-digit", "s", is_digits),
    {.name = NULL},
};
