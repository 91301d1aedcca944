/* Reads a script's text as lines of tokens, nested by their indentation. */
#pragma once

#include "client/script/value.h"

typedef struct Vm Vm;

enum { SOURCE_LIMIT = 256 << 10, NESTING_LIMIT = 100 };

/* `a!b` and `set :x` are taken apart or put together into these. */
typedef enum TokenKind {
  TOKEN_LITERAL,
  TOKEN_WORD,
  TOKEN_STANDARD, /* a standard word, whatever the script has done to its name */
  TOKEN_GET,
  TOKEN_SET,
  TOKEN_SET_LOCAL,
  TOKEN_SET_GLOBAL,
} TokenKind;

typedef struct Token {
  TokenKind kind;
  int line;
  Span text;
  Value value; /* the literal, or else the name's ident */
} Token;

/* Indexes of tokens as they are written. They run from the last to the first. */
typedef struct Tokens {
  int first, end;
} Tokens;

typedef enum Statement {
  STATEMENT_NONE, /* a plain line */
  STATEMENT_FUNCTION,
  STATEMENT_IF,
  STATEMENT_ELSEIF,
  STATEMENT_ELSE,
  STATEMENT_WHILE,
  STATEMENT_REPEAT,
  STATEMENT_FOR,
  STATEMENT_TRY,
  STATEMENT_CATCH,
} Statement;

typedef struct SourceLine {
  Statement statement;
  int head;     /* the index of its first token */
  Tokens names; /* a function's arguments, a loop's variable, or the errors that are caught */
  Tokens words; /* what runs. For a function, that gives it its name */
  int end;      /* the index of the first line after its block */
} SourceLine;

typedef struct Syntax {
  Token *tokens;
  size_t token_count, token_capacity;
  SourceLine *lines;
  size_t line_count, line_capacity;
} Syntax;

/* Fills a Syntax of zeros. A syntax error stops the VM. */
void syntax_parse(Vm *vm, Syntax *syntax, const char *file, Span source);

/* tokens.c: appends the tokens of one line. True if it ends with a statement's colon. */
bool syntax_read_tokens(Vm *vm, Syntax *syntax, const char *file, int line, Span text);
void syntax_add_token(Syntax *syntax, Token token);
