/* Cuts one line into tokens, and makes its literals. */
#include "client/script/objects.h"
#include "common/base/alloc.h"

#include <errno.h>
#include <utf8proc.h>

#define DIGITS "0123456789"

typedef struct Reader {
  Vm *vm;
  Syntax *syntax;
  const char *file;
  int line;
  size_t first; /* of this line's tokens */
  Span word;
} Reader;

static _Noreturn void refuse(const Reader *reader, const char *reason) {
  vm_refuse_syntax(reader->vm, reader->file, reader->line, reader->word, reason);
}

void syntax_add_token(Syntax *syntax, Token token) {
  RESERVE(syntax->tokens, syntax->token_capacity, syntax->token_count + 1);
  syntax->tokens[syntax->token_count++] = token;
}

static void add_literal(const Reader *reader, Value value) {
  list_add(reader->vm, reader->vm->literals, value);
  syntax_add_token(reader->syntax, (Token){TOKEN_LITERAL, reader->line, reader->word, value});
}

static void add_name(const Reader *reader, TokenKind kind, Span name) {
  Value ident = value_of(vm_intern(reader->vm, name));
  syntax_add_token(reader->syntax, (Token){kind, reader->line, reader->word, ident});
}

static Span after(Span text, size_t skipped) {
  return (Span){text.data + skipped, text.length - skipped};
}

/* Takes the digits and the brace that follow `\{`. */
static void add_code_point(const Reader *reader, Span *rest, Text *out) {
  enum { LONGEST = 7 };
  Span digits = {"", 0};
  int64_t code = -1;
  if (!span_cut(rest, '}', &digits) || digits.length > LONGEST ||
      strspn(digits.data, DIGITS) != digits.length || !span_integer(&digits, &code) ||
      !utf8proc_codepoint_valid((int32_t)code))
    refuse(reader, "\\{ takes a character's number in decimal, as in \\{233}");
  utf8proc_uint8_t bytes[4];
  text_add_span(out, (Span){(char *)bytes, (size_t)utf8proc_encode_char((int32_t)code, bytes)});
}

static void add_string(const Reader *reader, Span rest) {
  static const char letters[] = "qnrt\\";
  Text *out = &reader->vm->scratch;
  text_truncate(out, 0);
  for (Span plain; span_cut(&rest, '\\', &plain);) {
    text_add_span(out, plain);
    const char *letter = rest.length ? strchr(letters, rest.data[0]) : NULL;
    bool is_code = rest.length && rest.data[0] == '{';
    rest = after(rest, letter || is_code);
    if (is_code)
      add_code_point(reader, &rest, out);
    else
      text_add_char(out, letter ? "\"\n\r\t\\"[letter - letters] : '\\');
  }
  text_add_span(out, rest);
  add_literal(reader, string_create(reader->vm, text_span(out)));
}

static bool add_if_number(const Reader *reader) {
  Text *copy = &reader->vm->scratch;
  text_truncate(copy, 0);
  text_add_span(copy, reader->word);
  const char *start = copy->data + (copy->data[0] == '-');
  size_t before = strspn(start, DIGITS);
  char mark = start[before];
  size_t behind = mark ? strspn(start + before + 1, DIGITS) : 0;
  if (mark && start[before + 1 + behind])
    return false;
  if (mark == '/' && before && behind) {
    errno = 0;
    int64_t numerator = strtoll(copy->data, NULL, 10);
    int64_t denominator = strtoll(start + before + 1, NULL, 10);
    if (errno || !denominator || numerator == INT64_MIN)
      refuse(reader, denominator ? "the fraction's terms are too large" : "division by zero");
    add_literal(reader, fraction_create(reader->vm, numerator, denominator));
    return true;
  }
  bool is_number = (!mark || mark == '.') && before + behind;
  if (is_number)
    add_literal(reader, value_of_number(strtod(copy->data, NULL)));
  return is_number;
}

/* `a!b!c` is `call get-from a :b :c`, and "a" is "eva" if it is left out. */
static void add_path(const Reader *reader, Span path, bool calls) {
  if (calls)
    add_name(reader, TOKEN_STANDARD, span_of("call"));
  add_name(reader, TOKEN_STANDARD, span_of("get-from"));
  Span part;
  span_cut(&path, '!', &part);
  add_name(reader, TOKEN_WORD, part.length ? part : span_of("eva"));
  while (span_cut(&path, '!', &part))
    add_name(reader, TOKEN_LITERAL, part);
  if (path.length)
    add_name(reader, TOKEN_LITERAL, path);
}

/* With its name spelt out, `set :x` is one token, and the compiler can find the variable. */
static void add_ident(const Reader *reader, Span name) {
  static const char *const words[] = {[TOKEN_GET] = "get",
                                      [TOKEN_SET] = "set",
                                      [TOKEN_SET_LOCAL] = "local",
                                      [TOKEN_SET_GLOBAL] = "setglobal"};
  Syntax *syntax = reader->syntax;
  add_name(reader, TOKEN_LITERAL, name);
  if (syntax->token_count < reader->first + 2)
    return;
  Token *word = &syntax->tokens[syntax->token_count - 2];
  for (TokenKind kind = TOKEN_GET; kind < COUNT_OF(words); kind++) {
    if (word->kind == TOKEN_WORD && span_is(word->text, words[kind])) {
      Span both = {word->text.data, (size_t)(name.data + name.length - word->text.data)};
      *word = (Token){kind, reader->line, both, syntax->tokens[--syntax->token_count].value};
    }
  }
}

static void add_word(const Reader *reader) {
  Span word = reader->word;
  bool is_path = memchr(word.data, '!', word.length);
  if (word.data[0] == ':' && is_path)
    refuse(reader, "an ident cannot have \"!\" in it");
  if (word.data[0] == ':')
    add_ident(reader, after(word, 1));
  else if (is_path)
    add_path(reader, after(word, word.data[0] == '@'), word.data[0] != '@');
  else if (word.data[0] == '@')
    add_name(reader, TOKEN_GET, after(word, 1));
  else if (!add_if_number(reader))
    add_name(reader, TOKEN_WORD, word);
}

/* In bytes, of the space that a text starts with, or 0. Pasting brings in no-break spaces. */
static size_t space_length(Span text) {
  if (text.length >= 2 && !memcmp(text.data, "\xc2\xa0", 2))
    return 2;
  return text.length && (unsigned char)text.data[0] <= ' ';
}

/* Leaves `text` empty at a comment. */
static void skip_space(Span *text) {
  while (space_length(*text))
    *text = after(*text, space_length(*text));
  if (text->length && text->data[0] == '#')
    *text = after(*text, text->length);
}

bool syntax_read_tokens(Vm *vm, Syntax *syntax, const char *file, int line, Span text) {
  Reader reader = {vm, syntax, file, line, syntax->token_count, {"", 0}};
  bool has_colon = false;
  for (skip_space(&text); text.length; skip_space(&text)) {
    reader.word = text;
    if (text.data[0] == '"') {
      Span contents;
      text = after(text, 1);
      if (!span_cut(&text, '"', &contents))
        refuse(&reader, "the string has no closing quote; write \\q for a quote within one");
      reader.word.length -= text.length;
      add_string(&reader, contents);
      continue;
    }
    while (text.length && !space_length(text) && !strchr("#\"", text.data[0]))
      text = after(text, 1);
    reader.word.length -= text.length;
    skip_space(&text);
    has_colon = !text.length && reader.word.data[reader.word.length - 1] == ':';
    if (reader.word.length -= has_colon)
      add_word(&reader);
  }
  return has_colon;
}
