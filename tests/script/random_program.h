/* Random programs that always end, and that try scopes, closures, loops and errors together. The
 * reference VM runs them too. */
#pragma once

#include "common/base/random.h"
#include "common/base/text.h"

typedef struct Author {
  Random random;
  Text *out;
  int callable; /* the functions that this code may call: f0 and on */
  int loops;    /* so far, to tell their counters apart */
  bool in_function;
  bool in_clause; /* in which the reference VM overlooks a function that needs a loop's variable */
} Author;

static inline int author_pick(Author *author, int count) {
  return random_between(&author->random, 0, count - 1);
}

static inline char author_variable(Author *author) {
  return "abcd"[author_pick(author, 4)];
}

static inline void author_expression(Author *author, int depth) {
  static const char *const operators[] = {"+", "-", "<", ">=", "=", "and", "or", "drop swap"};
  int kind = author_pick(author, depth ? 7 : 3);
  if (kind == 0) {
    text_format(author->out, " %d", author_pick(author, 9) - 2);
  } else if (kind <= 2) {
    text_format(author->out, " %s%c", author_pick(author, 4) ? "" : "@", author_variable(author));
  } else if (kind == 3 && author->callable) {
    text_format(author->out, " f%d", author_pick(author, author->callable));
    author_expression(author, depth - 1);
  } else if (kind == 4) {
    text_add(author->out, " % swap 7 *");
    author_expression(author, depth - 1);
    author_expression(author, depth - 1);
  } else {
    text_format(author->out, " %s", operators[author_pick(author, 8)]);
    author_expression(author, depth - 1);
    author_expression(author, depth - 1);
  }
}

/* `start`, then an expression if `end` is given, and then that. */
static inline void author_line(Author *author, int level, const char *start, const char *end) {
  text_format(author->out, "%.*s%s", level, "\t\t\t\t\t\t\t\t\t\t", start);
  if (end)
    author_expression(author, 2);
  text_format(author->out, "%s\n", end ? end : "");
}

static inline void author_statement(Author *author, int level);

static inline void author_block(Author *author, int level, bool is_clause) {
  bool was_in_clause = author->in_clause;
  author->in_clause |= is_clause;
  for (int count = 1 + author_pick(author, 3); count--;)
    author_statement(author, level);
  author->in_clause = was_in_clause;
}

/* It takes one argument, and gives one number. */
static inline void author_function(Author *author, int level, const char *name) {
  Text head = {0};
  text_format(&head, "%s %c:", name, author_variable(author));
  author_line(author, level, head.data, NULL);
  text_free(&head);
  bool was_in_function = author->in_function;
  author->in_function = true;
  author_block(author, level + 1, false);
  author_line(author, level + 1, "pass", "");
  author->in_function = was_in_function;
}

static inline void author_compound(Author *author, int level, Text *head) {
  int kind = author_pick(author, author->in_clause ? 6 : 8);
  if (kind <= 1) {
    author_line(author, level, "if", ":");
    author_block(author, level + 1, false);
    for (int clause = author_pick(author, 3); clause--;) {
      author_line(author, level, clause ? "elseif" : "else:", clause ? ":" : NULL);
      author_block(author, level + 1, true);
    }
  } else if (kind <= 4) {
    if (kind == 2)
      text_format(head, "for %c %s:", author_variable(author),
                  author_pick(author, 2) ? "range 1 2" : "in [ 3 a ]");
    else if (kind == 3)
      text_add(head, "repeat 2:");
    else
      text_format(head, "while another-pass %d:", author->loops++);
    author_line(author, level, head->data, NULL);
    author_block(author, level + 1, false);
  } else if (kind == 5) {
    author_line(author, level, "try:", NULL);
    author_block(author, level + 1, false);
    author_line(author, level + 1, "drop / 1 %", " 2");
    author_line(author, level, "catch error value-error:", NULL);
    author_block(author, level + 1, true);
  } else {
    author_function(author, level, "labda");
    author_line(author, level, "push-to kept", NULL);
  }
}

static inline void author_statement(Author *author, int level) {
  static const char *const setters[] = {"local", "local", "set", "set", "setglobal"};
  int kind = author_pick(author, level < 4 ? 12 : 8);
  Text head = {0};
  if (kind < 5) {
    text_format(&head, "%s :%c", setters[kind], author_variable(author));
    author_line(author, level, head.data, "");
  } else if (kind == 7 && author->in_function && !author_pick(author, 3)) {
    author_line(author, level, "return", "");
  } else if (kind < 8) {
    author_line(author, level, "!.( a b c d", " )");
  } else {
    author_compound(author, level, &head);
  }
  text_free(&head);
}

static inline void random_program(uint64_t seed, Text *out) {
  Author author = {.random = random_seeded(seed, 0), .out = out};
  text_add(out, "set :a 1 set :b 2 set :c 3 set :d 4 set :kept [] set :passes set{ }\n"
                "another-pass loop:\n"
                "\tset-to passes loop dup % ++ passes! loop 3\n");
  for (; author.callable < 2; author.callable++)
    author_function(&author, 0, author.callable ? "f1" : "f0");
  for (int i = 0; i < 6; i++)
    author_statement(&author, 0);
  text_add(out, "for f in copy kept:\n\t!. f 5\n");
}
