#include "client/script/syntax.h"

#include "client/script/vm.h"
#include "common/base/alloc.h"

typedef struct Block {
  Span indentation;
  int opener;     /* the line of its statement */
  Statement last; /* in it so far */
} Block;

typedef struct Parser {
  Vm *vm;
  Syntax *syntax;
  const char *file;
  Block blocks[NESTING_LIMIT + 1];
  int depth;
  bool awaits_block;
} Parser;

static _Noreturn void refuse(const Parser *parser, int token, const char *reason) {
  const Token *culprit = &parser->syntax->tokens[token];
  vm_refuse_syntax(parser->vm, parser->file, culprit->line, culprit->text, reason);
}

static _Noreturn void refuse_opener(const Parser *parser, int opener, const char *reason) {
  refuse(parser, parser->syntax->lines[opener].head, reason);
}

/* Moves the first `count` of its words to its names. */
static void take_names(const Parser *parser, SourceLine *line, int count) {
  line->names = (Tokens){line->words.first, line->words.first + count};
  line->words.first += count;
  for (int i = line->names.first; i < line->names.end; i++) {
    Token *token = &parser->syntax->tokens[i];
    if (token->kind != TOKEN_WORD)
      refuse(parser, i, "a line that ends with a colon needs a plain name here");
    token->kind = TOKEN_SET_LOCAL;
  }
}

/* The name comes first: a plain one, or `dictionary!key`, which was read as four tokens. */
static void read_function(const Parser *parser, SourceLine *line, TokenKind binding) {
  enum { CALL, GET_FROM, DICTIONARY, KEY, METHOD_TOKENS };
  Token *name = &parser->syntax->tokens[line->words.first];
  int count = line->words.end - line->words.first;
  if (!count)
    refuse(parser, line->head, "the function needs a name");
  Tokens naming = {line->words.first, line->words.first + 1};
  if (name->kind == TOKEN_WORD) {
    name->kind = binding;
  } else if (binding == TOKEN_SET_GLOBAL && count >= METHOD_TOKENS &&
             name[GET_FROM].kind == TOKEN_STANDARD && name[KEY].text.data == name->text.data) {
    name[GET_FROM].value = value_of(vm_intern(parser->vm, span_of("set-to")));
    naming = (Tokens){naming.first + GET_FROM, naming.first + METHOD_TOKENS};
  } else {
    refuse(parser, naming.first, "a line that ends with a colon starts with a keyword or a name");
  }
  line->words.first = naming.end;
  take_names(parser, line, line->words.end - naming.end);
  line->words = naming;
}

static void read_statement(const Parser *parser, SourceLine *line) {
  static const char *const keywords[] = {
      [STATEMENT_FUNCTION] = "labda", [STATEMENT_IF] = "if",       [STATEMENT_ELSEIF] = "elseif",
      [STATEMENT_ELSE] = "else",      [STATEMENT_WHILE] = "while", [STATEMENT_REPEAT] = "repeat",
      [STATEMENT_FOR] = "for",        [STATEMENT_TRY] = "try",     [STATEMENT_CATCH] = "catch"};
  Span head = parser->syntax->tokens[line->head].text;
  Statement statement = STATEMENT_CATCH;
  while (statement && !span_is(head, keywords[statement]))
    statement--;
  line->statement = statement ? statement : STATEMENT_FUNCTION;
  line->words.first += statement || span_is(head, "func") || span_is(head, "local");
  int count = line->words.end - line->words.first;
  if (!statement)
    read_function(parser, line, span_is(head, "local") ? TOKEN_SET_LOCAL : TOKEN_SET_GLOBAL);
  else if (count && (statement == STATEMENT_ELSE || statement == STATEMENT_TRY))
    refuse(parser, line->head, "it takes no words before its colon");
  else if (!count && (statement == STATEMENT_FOR || statement == STATEMENT_CATCH))
    refuse(parser, line->head, "it needs a name before its colon");
  else if (statement == STATEMENT_FOR)
    take_names(parser, line, 1);
  else if (statement == STATEMENT_FUNCTION || statement == STATEMENT_CATCH)
    take_names(parser, line, count);
}

/* `next` is the statement that follows in the innermost block. */
static void check_order(Parser *parser, Statement next, int token) {
  Block *block = &parser->blocks[parser->depth];
  bool after_if = block->last == STATEMENT_IF || block->last == STATEMENT_ELSEIF;
  if ((next == STATEMENT_ELSEIF || next == STATEMENT_ELSE) && !after_if)
    refuse(parser, token, "it must follow an \"if\" or \"elseif\" with the same indentation");
  if (next == STATEMENT_CATCH && block->last != STATEMENT_TRY && block->last != STATEMENT_CATCH)
    refuse(parser, token, "it must follow a \"try\" or \"catch\" with the same indentation");
  if (block->last == STATEMENT_TRY && next != STATEMENT_CATCH)
    refuse_opener(parser, block[1].opener, "it needs a \"catch\" after its block");
  block->last = next;
}

static void close_block(Parser *parser) {
  check_order(parser, STATEMENT_NONE, 0);
  int opener = parser->blocks[parser->depth--].opener;
  parser->syntax->lines[opener].end = (int)parser->syntax->line_count;
}

static bool starts_with(Span text, Span start) {
  return text.length >= start.length && !memcmp(text.data, start.data, start.length);
}

static void enter_block(Parser *parser, Span indentation) {
  int opener = (int)parser->syntax->line_count - 1;
  Span outer = parser->blocks[parser->depth].indentation;
  if (indentation.length <= outer.length)
    refuse_opener(parser, opener, "an indented block must follow the colon");
  if (!starts_with(indentation, outer))
    refuse_opener(parser, opener, "its block mixes tabs and spaces in another way than it does");
  if (parser->depth == NESTING_LIMIT)
    refuse_opener(parser, opener, "blocks are nested more than the limit of 100 deep");
  parser->blocks[++parser->depth] = (Block){indentation, opener, STATEMENT_NONE};
}

static void find_block(Parser *parser, Span indentation, int token) {
  while (parser->blocks[parser->depth].indentation.length > indentation.length)
    close_block(parser);
  if (!starts_with(parser->blocks[parser->depth].indentation, indentation))
    refuse(parser, token,
           "its indentation matches no block above; look for a missing colon, or for tabs among "
           "spaces");
}

static void read_line(Parser *parser, Span text, int number) {
  Syntax *syntax = parser->syntax;
  if (span_utf8_length(text) < text.length)
    vm_refuse_syntax(parser->vm, parser->file, number, span_of(""),
                     "this is not UTF-8 text; save the file as UTF-8");
  int first = (int)syntax->token_count;
  bool has_colon = syntax_read_tokens(parser->vm, syntax, parser->file, number, text);
  SourceLine line = {.head = first, .words = {first, (int)syntax->token_count}};
  if (line.words.end == first && has_colon)
    vm_refuse_syntax(parser->vm, parser->file, number, span_of(":"), "the statement is missing");
  if (line.words.end == first)
    return;
  Span indentation = {text.data, (size_t)(syntax->tokens[first].text.data - text.data)};
  if (parser->awaits_block)
    enter_block(parser, indentation);
  else
    find_block(parser, indentation, first);
  if ((parser->awaits_block = has_colon))
    read_statement(parser, &line);
  check_order(parser, line.statement, first);
  line.end = (int)syntax->line_count + 1;
  RESERVE(syntax->lines, syntax->line_capacity, syntax->line_count + 1);
  syntax->lines[syntax->line_count++] = line;
}

void syntax_parse(Vm *vm, Syntax *syntax, const char *file, Span source) {
  Parser parser = {.vm = vm, .syntax = syntax, .file = file, .blocks = {{.indentation = {"", 0}}}};
  if (source.length > SOURCE_LIMIT)
    vm_stop(vm, VM_FAILED, "the script is longer than the limit of %d KB", SOURCE_LIMIT >> 10);
  source = span_skip_byte_order_marks(source);
  int number = 0;
  for (Span text; span_line(&source, &text);)
    read_line(&parser, text, ++number);
  if (parser.awaits_block)
    enter_block(&parser, span_of(""));
  while (parser.depth)
    close_block(&parser);
  check_order(&parser, STATEMENT_NONE, 0);
  /* For the code at the file's end, even if there is no other. */
  syntax_add_token(syntax, (Token){.line = number, .text = {"", 0}, .value = VALUE_NONE});
}
