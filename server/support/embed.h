/* Builds a text file into the program as `const char name[]`, terminated. `path` starts at the
 * top of the source tree. Use it in a file named *_embedded.c, which make then keeps fresh. */
#pragma once

#define EMBED_TEXT(name, path)                                                                     \
  __asm__(".pushsection .rodata\n" #name ":\n.incbin \"" path "\"\n.byte 0\n.popsection");         \
  extern const char name[] /* NOLINT(bugprone-macro-parentheses): a declared name */
