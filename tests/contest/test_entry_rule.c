#include "common/base/alloc.h"
#include "tests/contest/arena.h"

/* Each function writes a file that plays Mastermind, making the folders on its way. */
static const char tools[] =
    "put() { mkdir -p \"$(dirname \"$1\")\" && printf \"$2\" > \"$1\"; }\n"
    "script() { put \"$1\" '#!/bin/sh\\nexec syrtis-bot \"$@\"\\n'; }\n"
    "js() { put \"$1\" 'require(\"child_process\").spawnSync(\"syrtis-bot\", "
    "process.argv.slice(2));'; }\n"
    "py() { put \"$1\" 'import os, sys\\r\\nos.execvp(\"syrtis-bot\", sys.argv)\\r\\n'; }\n"
    "c() { put \"$1\" '#include <unistd.h>\\nint main(int n, char **v) { "
    "execvp(\"syrtis-bot\", v); }'; }\n"
    "zipped() { name=$1; shift; mkdir -p \"$(dirname \"$name\")\"; "
    "python3 -I -S -m zipfile -c \"$name\" \"$@\"; }\n"
    "member() { python3 -I -S -c 'import sys, zipfile as z\n"
    "with z.ZipFile(sys.argv[1], \"a\", z.ZIP_DEFLATED) as a:\n"
    "  i = z.ZipInfo(sys.argv[2]); i.create_system = 0; a.writestr(i, sys.stdin.buffer.read())' "
    "\"$@\"; }\n"
    "script one/run; script deep/er/bot/bin/run\n";

/* How it is made in the folder `in`, and what a dry run says of it. */
typedef struct Case {
  const char *name, *recipe, *verdict;
} Case;

static const Case playing[] = {
    {"zip", "zipped in/zip.ZIP one", "one/run"},
    {"Zoë Müller_42_assignsubmission_file_",
     "cp -r one 'mön bot'; zipped 'in/Zoë Müller_42_assignsubmission_file_/my bot (1).zip' 'mön "
     "bot'",
     "mön bot/run"},
    {"deep", "cp -r deep in; put in/deep/report.pdf x; py in/deep/plot.py", "er/bot/bin/run"},
    {"nested", "tar -cJf a.tar.xz one; zipped in/nested/b.zip a.tar.xz; put in/nested/notes x",
     "b.zip/a.tar.xz/one/run"},
    {"mac", "script __MACOSX/one/run; put ._a.zip x; zipped in/mac.zip one __MACOSX ._a.zip",
     "one/run"},
    {"windows",
     "printf '\\357\\273\\277#!/bin/sh\\r\\nexec lib/go \"$@\"\\r\\n' | member in/windows.zip "
     "'é\\run'; "
     "printf '#!/bin/sh\\r\\nexec syrtis-bot \"$@\"\\r\\n' | member in/windows.zip 'é\\lib\\go'",
     "é/run"},
    {"no-shebang", "put in/no-shebang/run 'exec syrtis-bot \"$@\"\\r\\n'", "run"},
    {"snake", "py in/snake.py", "snake.py, with python3"},
    {"node", "js \"in/node/src/it's.js\"; js in/node/node_modules/a/b.js",
     "src/it's.js, with node"},
    {"sea", "c 'in/sea/-my bot.c'; put in/sea/notes.h ''", "-my bot.c, with cc"},
    {"make",
     "c in/make/p/main.c; put in/make/p/lib/Makefile x; put in/make/p/bot '\\177ELF stale'; "
     "put in/make/p/Makefile 'bot: main.c\\r\\n\\tcc -o bot main.c\\r\\n'",
     "p/bot, after p/Makefile"},
    {"make-run", "script in/make-run/a; put in/make-run/makefile 'run:\\n\\tcp a run'",
     "run, after makefile"},
    {"make-above",
     "put in/make-above/s/run 'exec sh ../made \"$@\"'; script in/make-above/a; "
     "put in/make-above/Makefile 'made:\\n\\tcp a made'",
     "s/run, after Makefile"},
    {"install-first",
     "cp -r one in/install-first; put in/install-first/install :; put in/install-first/Makefile x",
     "run, after install"},
    {"own-data",
     "put in/own-data/run '[ $(ls | wc -l) = 2 -a -f w.zip ] && exec syrtis-bot \"$@\"'; "
     "put table x; zipped in/own-data/w.zip table",
     "run"},
    {"alias", "script in/alias/bin/run; ln -s bin/run in/alias/run", "bin/run"},
    {"venv", "py in/venv/bot.py; py in/venv/env/lib/x.py; put in/venv/env/pyvenv.cfg ''",
     "bot.py, with python3"},
};

static const Case refused[] = {
    {"tutorial", "script in/tutorial/before/run; script in/tutorial/mybot/run",
     "keep only one of before/run, mybot/run"},
    {"old-and-new", "zipped in/old-and-new/new.zip one; tar -czf in/old-and-new/old.tgz one",
     "new.zip/one/run, old.tgz/one/run"},
    {"inside", "script in/inside/run; zipped in/inside/v2.zip one", "run, v2.zip/one/run"},
    {"twice", "zipped in/twice.zip one; tar -czf in/twice.tgz one", "twice.tgz, twice.zip"},
    {"two-makes", "put in/two-makes/v1/Makefile x; c in/two-makes/v2/bot.c",
     "v1/Makefile, v2/bot.c"},
    {"modules", "py in/modules/a.py; py in/modules/b.py",
     "add a script named run that starts the bot. Found a.py, b.py"},
    {"Java", "put in/Java.java x", "add a script named run that starts the bot. Found Java.java"},
    {"empty", "mkdir in/empty", "Found no file"},
    {"makes-two", "put in/makes-two/Makefile 'all:\\n\\ttouch a b; chmod +x a b'", "Built a, b"},
    {"makes-none", "put in/makes-none/Makefile 'all:'", "builds no bin/run or other program; add"},
    {"typo", "put in/typo.c '#error ‘é’'", "typo.c:1:2: error: "},
    {"accents", "put in/accents/install 'echo error: ‘é’; exit 1'", "status 1: error: ‘é’"},
    {"cries-wolf", "put in/cries-wolf/install 'echo No space left on device; exit 1'", "status 1"},
    {"not-a-zip", "put in/not-a-zip.zip hello", "cannot be unpacked"},
    {"climbs", "echo | member in/climbs.zip '..\\..\\escaped'", "reaches outside its folder"},
    {"link", "mkdir in/link; ln -s ../deep/er/bot/bin/run in/link/run",
     "a link that leads to no file"},
    {"bomb", "truncate -s 2G hole; tar -cSf in/bomb.tar hole one", "past the limit of 1024 MB"},
    {"onion",
     "cp in/climbs.zip 0.tar; for i in 1 2 3 4; do tar -cf $i.tar $((i - 1)).tar; done; "
     "mv 4.tar in/onion.tar",
     "more than 4 deep"},
};

static void hand_in(const Case *cases, size_t count) {
  arena_write_maps();
  Text script = {0};
  text_format(&script, "set -e; mkdir in\n%s", tools);
  for (size_t i = 0; i < count; i++)
    text_format(&script, "%s\n", cases[i].recipe);
  arena_do("sh %s", scratch_file("recipes", script.data));
  text_free(&script);
}

static const char *line_of(const char *out, const char *name) {
  const char *start = formatted("{\"bot\":\"%s\",", name);
  ASSERT_CONTAINS(out, start);
  return formatted("%.*s", (int)strcspn(strstr(out, start), "\n"), strstr(out, start));
}

TEST(what_a_class_hands_in_plays) {
  hand_in(playing, COUNT_OF(playing));
  const char *out = arena_do("syrtis tournament --dry-run --json --entries in pegs.json").out;
  for (size_t i = 0; i < COUNT_OF(playing); i++)
    ASSERT_CONTAINS(line_of(out, playing[i].name),
                    formatted("\"runs\":\"%s\"", playing[i].verdict));
  arena_do("syrtis tournament --store s.db --entries in pegs.json");
  for (size_t i = 0; i < COUNT_OF(playing); i++)
    ASSERT_CONTAINS(arena_standing("s.db", playing[i].name), "\"successes\":3");
}

TEST(the_same_plays_in_a_match_and_leaves_nothing_behind) {
  hand_in(playing, COUNT_OF(playing));
  Finished match =
      arena_do("mkdir tmp && for each in in/*; do set -- \"$@\" --bot \"$each\"; done && "
               "TMPDIR=$PWD/tmp syrtis match --json \"$@\" pegs.json && rmdir tmp");
  ck_assert_msg(!strstr(match.out, "reason"), "%.1500s", match.err);
  ASSERT_CONTAINS(match.out, "\"bot\":\"in/zip.ZIP\"");
}

TEST(what_is_unclear_is_refused_and_stays_in_the_standings) {
  hand_in(refused, COUNT_OF(refused));
  arena_do("echo > in/grades.csv");
  Finished dry = arena_do("syrtis tournament --dry-run --store s.db --entries in pegs.json");
  ASSERT_CONTAINS(dry.out, formatted("0 can play, %zu cannot", COUNT_OF(refused)));
  ASSERT_CONTAINS(dry.err, "left out \"grades.csv\"");
  arena_do("! ls s.db* && syrtis tournament --store s.db --entries in pegs.json");
  for (size_t i = 0; i < COUNT_OF(refused); i++) {
    ASSERT_CONTAINS(dry.out, refused[i].verdict);
    ASSERT_CONTAINS(arena_standing("s.db", refused[i].name), refused[i].verdict);
  }
  ck_assert_str_eq(arena_do("find . -name '*escaped*'").out, "");
}

TEST_LOOP(a_users_own_commands_name_the_candidates, 2) {
  hand_in(refused, 1);
  Finished finished = arena_run(_i ? "syrtis match --bot in/tutorial pegs.json 2>&1"
                                   : "syrtis check-bot in/tutorial");
  ck_assert_int_eq(finished.status, 1);
  ASSERT_CONTAINS(finished.out, "before/run,");
  ASSERT_CONTAINS(finished.out, "mybot/run");
}

TEST(check_bot_confines_a_folder_as_a_contest_would) {
  arena_write_script("bot/run",
                     formatted("cat %s && exec syrtis-bot \"$@\"", scratch_file("table", "")));
  const char *check = "syrtis check-bot --start-time 100 --think-time 60 --game mastermind bot";
  ASSERT_CONTAINS(arena_run("%s", check).out, "table: No such file");
  ASSERT_CONTAINS(arena_do("%s --share table", check).out, "ok    entry             run\n");
}

static const char *const awkward_programs[][2] = {
    {"start", "#!/bin/sh\r\nexec syrtis-bot \"$@\"\r\n"},
    {"my bots/it's (1)", "#!/bin/sh\nexec syrtis-bot \"$@\"\n"},
    {"a=b/run",
     "\xef\xbb\xbf#!/usr/bin/env bash\r\n[ -f \"${BASH_SOURCE[0]}\" -a -f \"$0\" ] &&\r\n"
     "exec syrtis-bot \"$@\"\r\n"},
    {"snake", "#!/usr/bin/env python3\r\nimport os, sys\r\nos.execvp('syrtis-bot', sys.argv)\r\n"},
};

TEST_LOOP(a_script_from_windows_or_with_spaces_starts_in_every_command,
          COUNT_OF(awkward_programs)) {
  static const char *const commands[] = {"match", "tournament --store a.db",
                                         "tournament --no-confine --store b.db"};
  arena_write_maps();
  scratch_file(awkward_programs[_i][0], awkward_programs[_i][1]);
  for (size_t i = 0; i < COUNT_OF(commands); i++) {
    Finished played =
        arena_do("syrtis %s --bot \"./%s\" pegs.json", commands[i], awkward_programs[_i][0]);
    ck_assert_msg(strstr(played.out, "3 of 3"), "%s: %s", commands[i], played.err);
  }
  ck_assert_str_eq(contents_of(scratch_path(awkward_programs[_i][0])), awkward_programs[_i][1]);
}
