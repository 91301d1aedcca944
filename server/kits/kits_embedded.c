#include "server/kits/kits.h"
#include "server/support/embed.h"

#define X(game) EMBED_TEXT(kit_c_##game, "client/kits/c/" #game ".c");
C_KITS
#undef X
#define X(game) {#game, kit_c_##game},
static const KitBot c_bots[] = {C_KITS{0}};
#undef X

#define X(game) EMBED_TEXT(kit_python_##game, "client/kits/python/" #game ".py");
PYTHON_KITS
#undef X
#define X(game) {#game, kit_python_##game},
static const KitBot python_bots[] = {PYTHON_KITS{0}};
#undef X

#define X(game) EMBED_TEXT(kit_javascript_##game, "client/kits/javascript/" #game ".js");
JS_KITS
#undef X
#define X(game) {#game, kit_javascript_##game},
static const KitBot javascript_bots[] = {JS_KITS{0}};
#undef X

#define X(game) EMBED_TEXT(kit_rust_##game, "client/kits/rust/" #game ".rs");
RUST_KITS
#undef X
#define X(game) {#game, kit_rust_##game},
static const KitBot rust_bots[] = {RUST_KITS{0}};
#undef X

#define X(game) EMBED_TEXT(kit_java_##game, "client/kits/java/" #game ".java");
JAVA_KITS
#undef X
#define X(game) {#game, kit_java_##game},
static const KitBot java_bots[] = {JAVA_KITS{0}};
#undef X

#define X(game) EMBED_TEXT(kit_deja_##game, "client/kits/deja/" #game ".deja");
DEJA_KITS
#undef X
#define X(game) {#game, kit_deja_##game},
static const KitBot deja_bots[] = {DEJA_KITS{0}};
#undef X

EMBED_TEXT(kit_readme, "client/kits/README.md.in");
EMBED_TEXT(kit_deja_readme, "client/kits/deja/README.md.in");
EMBED_TEXT(kit_c_connection, "client/kits/c/connection.c");
EMBED_TEXT(kit_c_header, "client/kits/c/connection.h");
EMBED_TEXT(kit_c_makefile, "client/kits/c/Makefile");
EMBED_TEXT(kit_c_run, "client/kits/c/run");
EMBED_TEXT(kit_c_install, "client/kits/c/install");
EMBED_TEXT(kit_python_connection, "client/kits/python/connection.py");
EMBED_TEXT(kit_python_run, "client/kits/python/run");
EMBED_TEXT(kit_javascript_connection, "client/kits/javascript/connection.js");
EMBED_TEXT(kit_javascript_package, "client/kits/javascript/package.json");
EMBED_TEXT(kit_javascript_run, "client/kits/javascript/run");
EMBED_TEXT(kit_rust_connection, "client/kits/rust/connection.rs");
EMBED_TEXT(kit_rust_makefile, "client/kits/rust/Makefile");
EMBED_TEXT(kit_java_connection, "client/kits/java/Connection.java");
EMBED_TEXT(kit_java_makefile, "client/kits/java/Makefile");
EMBED_TEXT(kit_java_run, "client/kits/java/run");

const KitLanguage kit_languages[] = {
    {"c",
     "bot.c",
     c_bots,
     {{"connection.c", kit_c_connection, false},
      {"connection.h", kit_c_header, false},
      {"Makefile", kit_c_makefile, false},
      {"run", kit_c_run, true},
      {"bin/install", kit_c_install, true}},
     kit_readme},
    {"python",
     "bot.py",
     python_bots,
     {{"connection.py", kit_python_connection, false}, {"run", kit_python_run, true}},
     kit_readme},
    {"javascript",
     "bot.js",
     javascript_bots,
     {{"connection.js", kit_javascript_connection, false},
      {"package.json", kit_javascript_package, false},
      {"run", kit_javascript_run, true}},
     kit_readme},
    {"rust",
     "bot.rs",
     rust_bots,
     {{"connection.rs", kit_rust_connection, false},
      {"Makefile", kit_rust_makefile, false},
      {"run", kit_c_run, true}},
     kit_readme},
    {"java",
     "Bot.java",
     java_bots,
     {{"Connection.java", kit_java_connection, false},
      {"Makefile", kit_java_makefile, false},
      {"run", kit_java_run, true}},
     kit_readme},
    {"deja", "bot.deja", deja_bots, {{0}}, kit_deja_readme},
    {0},
};
