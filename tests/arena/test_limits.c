/* A started bot's limits are fair: neither the machine's load nor the way it counts can cost one.
 */
#include "common/base/alloc.h"
#include "tests/support/shell.h"
#include "tests/support/small_maps.h"
#include "tests/support/test.h"

#include <sched.h>

/* Python that ends by playing; `think` runs before its first reply. */
static const char *bot_with(const char *start, const char *think) {
  return scratch_file("bot.py",
                      formatted("import mmap, os, socket, sys, time\n%s\n"
                                "s = socket.create_connection((sys.argv[1], int(sys.argv[2])))\n"
                                "s.recv(99)\n%s\n"
                                "s.sendall(b'a;' + b'ok;' * 11)\n"
                                "while s.recv(999): pass\n",
                                start, think));
}

static const char *match(const char *options, const char *bot) {
  return shell_run("syrtis match --lockstep --json %s --bot 'python3 %s' %s", options, bot,
                   dash_map())
      .out;
}

#define BURN(seconds) "t = time.process_time()\nwhile time.process_time() < t + " seconds ": pass"

TEST(sharing_one_core_among_many_jobs_changes_no_score) {
  const char *out =
      shell_run("taskset -c %d syrtis match --lockstep --json --jobs 8 --seeds 8 --think-time 0.3 "
                "--bot 'python3 %s' %s | grep -c '\"home\"'",
                sched_getcpu(), bot_with("", BURN("0.1")), dash_map())
          .out;
  ck_assert_str_eq(out, "8\n");
}

TEST(starting_and_sleeping_do_not_count_as_thinking) {
  ASSERT_CONTAINS(match("--think-time 0.1", bot_with(BURN("0.3"), "time.sleep(0.3)")), "\"home\"");
}

TEST(a_childs_thinking_counts) {
  ASSERT_CONTAINS(match("--think-time 0.1", bot_with("", "os.system('while :; do :; done')")),
                  "of CPU time");
}

/* It keeps what it holds until its keeper has had a second to look. */
#define HOLD "time.sleep(1)"

TEST(pages_that_processes_share_count_once) {
  const char *start =
      "table = b'x' * (40 << 20)\nshared = mmap.mmap(-1, 20 << 20); shared.write(table[:20 << "
      "20])\n"
      "for _ in range(8):\n  if not os.fork(): shared.find(b'y', 0); time.sleep(1); os._exit(0)";
  ASSERT_CONTAINS(match("--memory-limit 120", bot_with(start, HOLD)), "\"home\"");
}

static const char *const hoards[] = {
    "f = open('/tmp/a', 'wb')",         "f = open('/dev/shm/a', 'wb'); os.remove('/dev/shm/a')",
    "f = open('beside-the-bot', 'wb')", "f = open(os.memfd_create('a'), 'wb')",
    "f = mmap.mmap(-1, 80 << 20)",
};

static const char *confined(const char *start, const char *options) {
  bot_with(start, "");
  return shell_run("cd %s && mkdir e && mv bot.py e && printf '#!/bin/sh\\nexec python3 bot.py "
                   "\"$@\"' > e/run && "
                   "syrtis tournament --store s.db --lockstep --json %s --bot e=e %s",
                   scratch_path("."), options, dash_map())
      .out;
}

TEST_LOOP(files_in_memory_count, COUNT_OF(hoards)) {
  const char *start =
      formatted("%s\nfor _ in range(80): f.write(b'x' * (1 << 20))\ntime.sleep(600)", hoards[_i]);
  ASSERT_CONTAINS(confined(start, "--memory-limit 60"), "limit of 60 MB of memory");
}

TEST(a_file_in_memory_that_is_mapped_counts_once) {
  const char *start =
      "f = open('/dev/shm/a', 'w+b'); f.truncate(60 << 20); m = mmap.mmap(f.fileno(), 0)\n"
      "for _ in range(60): m.write(b'x' * (1 << 20))\n" HOLD;
  ASSERT_CONTAINS(confined(start, "--memory-limit 110"), "\"successes\":1");
}

TEST(java_and_node_are_told_the_limit) {
  const char *start =
      "assert '-XX:MaxRAM=200m' in os.environ['JAVA_TOOL_OPTIONS']\n"
      "heap = os.popen('node -p v8.getHeapStatistics\\\\(\\\\).heap_size_limit').read()\n"
      "assert 50 << 20 < int(heap) < 160 << 20";
  ASSERT_CONTAINS(confined(start, "--memory-limit 200"), "\"successes\":1");
}
