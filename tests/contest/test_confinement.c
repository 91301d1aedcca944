#include "common/base/alloc.h"
#include "server/support/file.h"
#include "tests/contest/arena.h"
#include "tests/support/peer.h"

#include <stdlib.h>
#include <unistd.h>

static void assert_got_home(const char *bot) {
  const char *standing = arena_standing("s.db", bot);
  ck_assert_msg(arena_number(standing, "successes") == 1, "%s: %.1000s", standing,
                arena_query("s.db", "SELECT log FROM results WHERE log NOT NULL"));
}

#define PYTHON_BOT                                                                                 \
  "import socket, sys\nfrom tools.reply import REPLY\n"                                            \
  "s = socket.create_connection((sys.argv[-2], int(sys.argv[-1])))\n"                              \
  "while data := s.recv(4096):\n  s.sendall(REPLY * data.count(b'T '))\n"

static const char *const commands[] = {
    "./bot.sh",
    "$PWD/bot.sh",
    "'bash bot.sh'",
    "'MODE=fast nice ./bot.sh --name=x'",
    "\"'a folder/bot.sh'\"",
    "'cd own && ./bot.sh'",
    "own/../link/bot.sh",
    "own/reader.sh",
    "'~/bot.sh'",
    "\"sh -c 'exec ./bot.sh \\$0 \\$1'\"",
    "'./wrapper.sh bot.sh'",
    "'a folder/bot.sh'",
    "own/windows.sh",
    "'./passer.sh own/bot.sh'",
    "'tool/bin/interpreter bot.sh'",
    "'python3 py/bot.py'",
    "'cd py && python3 -m bot'",
    "'env PYTHONPATH=py/tools/.. python3 bot.py'",
    "'syrtis-bot --strategy field'",
};

TEST(an_entry_gets_the_python_of_a_virtual_environment_on_the_path) {
  arena_write_maps();
  arena_write_driver("entry/driver.sh", "");
  arena_write_script("entry/run", "exec python3 \"$@\"");
  arena_write_script("pythons/3.99.1/bin/python3.99", "exec ./driver.sh \"$@\"");
  arena_do("mkdir -p env/bin && touch env/pyvenv.cfg && ln -s 3.99.1 pythons/3.99 && "
           "ln -s $PWD/pythons/3.99/bin/python3.99 env/bin/python && ln -s python env/bin/python3");
  arena_do("PATH=$PWD/env/bin:$PATH syrtis tournament --store s.db --lockstep --bot entry "
           "dash.json");
  assert_got_home("entry");
}

/* The scratch folder also holds the maps and the store, and stands in for the home folder. */
TEST_LOOP(a_command_works_wherever_its_files_lie, COUNT_OF(commands)) {
  arena_write_maps();
  arena_write_driver("bot.sh", "echo note > scratch.txt && echo note > /tmp/note || exit 1");
  arena_write_driver("own/bot.sh", "");
  arena_write_driver("a folder/bot.sh", "");
  arena_write_driver("own/reader.sh", "cat $(dirname $0)/data/* || exit 1");
  arena_write_script("wrapper.sh", "exec \"$(dirname \"$0\")/bot.sh\" \"$@\"");
  arena_write_script("passer.sh", "exec \"$@\"");
  arena_write_script("tool/bin/interpreter", "exec $(dirname $0)/../lib/engine \"$@\"");
  arena_write_script("tool/lib/engine", "exec bash \"$@\"");
  scratch_file("tool/include/tool.h", "");
  scratch_file("own/data/table", "");
  scratch_file("bot.py", PYTHON_BOT);
  scratch_file("py/bot.py", PYTHON_BOT);
  scratch_file("own/windows.sh", "#!/bin/sh\r\nexec own/bot.sh \"$@\"\r\n");
  scratch_file("py/tools/reply.py", "REPLY = b'a;ok;'\n");
  arena_do(
      "ln -s own link && HOME=$PWD syrtis tournament --store s.db --lockstep --bot x=%s dash.json",
      commands[_i]);
  assert_got_home("x");
}

/* Each reports what it can read or reach, and so ends in a fault that keeps its log. */
TEST(an_entry_sees_nothing_but_its_own) {
  arena_write_maps();
  int port = 0;
  int listener = peer_listen(&port);
  const char *here = scratch_path(".");
  const char *source = keep(realpath(".", NULL));
  arena_write_driver("rival.sh", "# RIVAL");
  arena_write_driver("far/rival.sh", "# RIVAL");
  arena_write_script("far/helper.sh", "# RIVAL");
  arena_write_driver("field/rival/run", "# RIVAL");
  scratch_file("notes.txt", "PRIVATE");
  arena_do("mkdir next && cp dash.json next/round2.json && "
           "syrtis tournament --store old.db --lockstep --record old --bot field dash.json");
  const char *spying =
      formatted("exec 2>/dev/null; echo looked; shopt -s nullglob\n"
                "for path in $(find %s -type f -not -name '*spy*' -not -name run -not -name "
                "install) %s/maps/*/* dash.json rival.sh far/helper.sh notes.txt "
                "next/round2.json s.db old.db %s/field/rival/run \"$@\"; do [ -f $path ] && echo "
                "SAW $path; done\n"
                "grep -a -l -e 'd[a]sh' -e 'PR[I]VATE' /proc/[0-9]*/environ /proc/self/mountinfo "
                "/proc/1/cmdline | sed 's/^/SAW /'\n"
                "grep -a -l -e '--st[o]re' /proc/[0-9]*/cmdline | sed 's/^/SAW /'\n"
                "(exec 3<>/dev/tcp/127.0.0.1/%d) && echo SAW the network\n"
                "echo > %s/escaped; exit 1",
                here, source, here, port, here);
  arena_write_script("spy.sh", spying);
  arena_write_script("next/spy.sh", spying);
  arena_write_script("field/spy/run", spying);
  arena_write_script("field/spy-too/install", spying);
  arena_write_script("naming-spy.sh", "echo looked; for path; do [ ! -f $path ] && [ -z \"$(ls "
                                      "$path/*.json)\" ] || echo SAW $path; done; exit 1");
  arena_do("KEY=PRIVATE syrtis tournament --store s.db --lockstep --record tapes --entries field "
           "--bot ./rival.sh --bot far/rival.sh "
           "--bot ./spy.sh --bot next/spy.sh --bot './naming-spy.sh dash.json next/round2.json "
           "old.db old/0001-dash-field-seed1.jsonl.gz "
           "rival.sh far/helper.sh field/rival/run . %s/maps/tictactoe' dash.json",
           source);
  const char *logs = formatted("%s%s", arena_query("s.db", "SELECT group_concat(log) FROM results"),
                               arena_do("cat s.db.entries/*/*/log").out);
  ck_assert_msg(!strstr(logs, "SAW"), "%.1500s", logs);
  ck_assert_str_eq(arena_query("s.db", "SELECT count(*) FROM results WHERE log LIKE 'looked%'"),
                   "5");
  ASSERT_CONTAINS(arena_do("cat s.db.entries/*/*/log").out, "looked");
  ck_assert(access(scratch_path("escaped"), F_OK));
  assert_got_home("./rival.sh");
  assert_got_home("far/rival.sh");
  assert_got_home("rival");
  /* The same spy does see all that, once it is let out. */
  arena_do("syrtis tournament --store open.db --lockstep --no-confine --bot ./spy.sh dash.json");
  ASSERT_CONTAINS(arena_query("open.db", "SELECT log FROM results"), "SAW the network");
  ASSERT_CONTAINS(arena_query("open.db", "SELECT log FROM results"), "SAW dash.json");
  close(listener);
}

TEST(a_shared_folder_is_seen_without_the_secrets_in_it) {
  arena_write_maps();
  arena_write_driver(
      "field/x/run",
      formatted("cd %s && grep -q yes table.txt && ! cat dash.json && ! cat s.db || exit 1",
                scratch_path(".")));
  arena_do("echo yes > table.txt && syrtis tournament --store s.db --lockstep --share . --entries "
           "field dash.json");
  assert_got_home("x");
}

TEST(a_stdio_bot_is_confined_too) {
  arena_write_maps();
  arena_write_script("bot.sh", "[ ! -e dash.json ] || exit 1; while read -r line; do [[ $line != "
                               "T* ]] || echo 'a;ok;'; done");
  arena_do("syrtis tournament --store s.db --lockstep --stdio plain --bot x=./bot.sh dash.json");
  assert_got_home("x");
}

TEST(without_bubblewrap_it_refuses_and_says_what_to_do) {
  arena_write_maps();
  arena_write_driver("bot.sh", "");
  arena_write_script("broken/bwrap",
                     "echo 'bwrap: No permissions to create new namespace' >&2; exit 1");
  const char *command =
      "PATH=$PWD/broken:$PATH syrtis tournament --store s.db --lockstep dash.json";
  Finished refused = arena_run("%s --bot x=./bot.sh", command);
  ck_assert_int_eq(refused.status, 1);
  ASSERT_CONTAINS(refused.err, "No permissions to create new namespace");
  ASSERT_CONTAINS(refused.err, "--no-confine");
  ck_assert(access(scratch_path("s.db"), F_OK));
  arena_do("%s --bot field && rm s.db && %s --bot x=./bot.sh --no-confine", command, command);
  assert_got_home("x");
}

TEST_LOOP(a_denial_by_apparmor_is_named, 2) {
  arena_write_maps();
  arena_write_script(
      "denied/bwrap",
      _i ? "echo 'bwrap: setting up uid map: Permission denied' >&2; exit 1"
         : "echo 'bwrap: loopback: Failed RTM_NEWADDR: Operation not permitted' >&2; exit 1");
  ASSERT_CONTAINS(
      arena_run("PATH=$PWD/denied:$PATH syrtis tournament --store s.db --bot false pegs.json").err,
      "AppArmor");
}

TEST_LOOP(a_submission_is_installed_once_and_trials_cannot_change_it, 2) {
  arena_write_maps();
  arena_write_script("icfp08/bin/install",
                     "cp src/bot bin/run && chmod +x bin/run && echo once >> installs");
  arena_write_driver("icfp08/src/bot",
                     "[ ! -e log ] && echo > log && [ $(cat installs) = once ] && "
                     "echo twice > installs && rm -r src || exit 1");
  const char *command =
      formatted("syrtis tournament --store s.db --lockstep %s --entries field dash.json",
                _i ? "--no-confine" : "");
  arena_do(
      "chmod 644 icfp08/*/* && mkdir -p field/team && tar -czf field/team/icfp08.tgz icfp08 && %s",
      command);
  arena_do(
      "touch -d 2000-01-01 s.db.entries/*/*/ready && %s --seeds 3 && find s.db.entries/*/*/ready "
      "-mtime +999 | grep -q .",
      command);
  ck_assert_double_eq(arena_number(arena_standing("s.db", "team"), "successes"), 3);
}
