#include "common/base/alloc.h"
#include "server/process/entries/installer.h"
#include "tests/contest/arena.h"

#include <unistd.h>

#define PLAY_AS_TOLD "exec syrtis-bot --strategy $(cat $(dirname $0)/data/strategy) \"$@\""

static const char *const spellings[] = {"ada", "ada/run", "'bash ada/run'"};

static double score_in(const char *store) {
  const char *standing = arena_standing(store, "x");
  ASSERT_CONTAINS(standing, "\"faults\":0");
  return arena_number(standing, "score");
}

static const char *write_ada(int spelling) {
  arena_write_maps();
  arena_write_script("ada/run", PLAY_AS_TOLD);
  scratch_file("ada/data/strategy", "simple");
  return formatted("syrtis tournament --seed 1 --seeds 4 --bot x=%s pegs.json",
                   spellings[spelling]);
}

TEST_LOOP(a_changed_data_file_is_a_changed_entry, COUNT_OF(spellings)) {
  const char *command = write_ada(_i);
  arena_do("%s --store s.db", command);
  double before = score_in("s.db");
  arena_do("echo knuth > ada/data/strategy && %s --store s.db && %s --store fresh.db", command,
           command);
  ck_assert_double_eq(score_in("s.db"), score_in("fresh.db"));
  ck_assert_double_ne(score_in("s.db"), before);
}

/* Another entry's install step holds the tournament between freezing and playing. */
TEST_LOOP(an_edit_during_a_tournament_changes_nothing, COUNT_OF(spellings)) {
  const char *command = write_ada(_i);
  arena_write_script("a/install", "echo begun > begun; until [ -e go ]; do sleep 0.01; done");
  arena_do("%s --store calm.db", command);
  Started started = arena_start("%s --store s.db --bot a --jobs 1", command);
  arena_do("until [ -e s.db.entries/a-*/*/files/begun ]; do sleep 0.01; done; echo exit > ada/run; "
           "rm -r ada/data; cd s.db.entries/a-*/*/files; touch go");
  ck_assert_int_eq(shell_wait(started).status, 0);
  ck_assert_double_eq(score_in("s.db"), score_in("calm.db"));
}

TEST_LOOP(a_trial_may_overwrite_its_folder_and_leaves_no_trace, COUNT_OF(spellings)) {
  const char *command = write_ada(_i);
  arena_write_script("ada/run",
                     "cd $(dirname $0) && [ ! -e data/new ] && grep -q simple data/strategy "
                     "&& echo > data/new && echo > data/strategy && rm run && "
                     "exec syrtis-bot \"$@\"");
  arena_do("chmod -R a-w ada && %s --store s.db; chmod -R u+w ada", command);
  score_in("s.db");
  ck_assert_str_eq(contents_of(scratch_path("ada/data/strategy")), "simple");
}

TEST(a_moved_contest_plays_and_installs_nothing_again) {
  write_ada(0);
  arena_write_script("ada/install", "date +%N > stamp");
  const char *command =
      "syrtis tournament --store s.db --seed 1 --bot x=ada --bot y=bob/run pegs.json";
  const char *stamp = "cat s.db.entries/x*/*/files/stamp";
  const char *before =
      arena_do("mkdir old && cp -r ada old/bob && mv ada pegs.json old && cd old && "
               "%s >&2 && %s",
               command, stamp)
          .out;
  Finished moved =
      arena_do("mv old 'new, a:b' && cd new* && %s --seeds 2 >&2 && %s", command, stamp);
  ASSERT_CONTAINS(moved.err, "played 2 trials; 2 were");
  ck_assert_str_eq(moved.out, before);
  score_in("new*/s.db");
}

TEST(a_folder_keeps_the_fingerprint_that_version_0_1_0_gave_it) {
  arena_write_maps();
  arena_do(
      "mkdir -p a/bin w && echo exit > a/bin/run && chmod +x a/bin/run && ln -s bin a/b && "
      "echo damaged > w/icfp08.tgz && syrtis tournament --store s.db --bot a --bot w pegs.json");
  ck_assert_str_eq(arena_query("s.db", "SELECT group_concat(fingerprint) FROM entries"),
                   "34fe6e5840c3e05a8c3ff7d979ed809d,a91ebfdd8c3044f4a847789ebb687a4b");
}

TEST(in_a_shared_folder_a_command_gets_only_what_it_names) {
  arena_write_maps();
  scratch_file("bots/search.sh", "PRIVATE=1");
  arena_write_script("bots/ada.sh", ". $1 && shift && exec syrtis-bot \"$@\"");
  arena_write_script("bots/bob.sh", "# search.sh\ncat bots/*; exit 1");
  Finished league = arena_do("syrtis tournament --store s.db --bot 'x=bots/ada.sh bots/search.sh' "
                             "--bot bots/bob.sh pegs.json");
  ASSERT_CONTAINS(league.err, "\"bots/bob.sh\" gets only the files that its command names");
  ASSERT_CONTAINS(league.err, "cat bots/*");
  ck_assert_ptr_null(strstr(league.err, "PRIVATE"));
  score_in("s.db");
}

#define BIG "head -c 3M /dev/zero > big"

static const char *const disk_fillers[] = {
    "echo '" BIG " || { rm big; exit 1; }' > e/install",
    "echo '" BIG " 2>/dev/null || { rm big; exit 1; }' > e/install",
    "echo '" BIG "; rm big' > e/install",
    "cd e && " BIG,
    BIG " && tar -czf e/data.tgz big",
};

TEST_LOOP(a_full_disk_is_not_the_entrys_fault, COUNT_OF(disk_fillers)) {
  arena_write_maps();
  arena_write_script("e/run", "exec syrtis-bot \"$@\"");
  arena_write_script("twice", "play() { syrtis tournament --store disk/s.db --bot e pegs.json; }\n"
                              "mount -t tmpfs -o size=2500k tmpfs disk && ! play && "
                              "mount -o remount,size=20m disk && play");
  Finished twice = arena_do("mkdir disk && (%s) && unshare -rm ./twice", disk_fillers[_i]);
  ck_assert_msg(strstr(twice.err, "disk is full") || strstr(twice.err, "No space left"), "%s",
                twice.err);
  ASSERT_CONTAINS(twice.out, "3 of 3");
}

TEST(other_files_on_a_disk_in_memory_are_not_an_install_steps_memory) {
  arena_write_maps();
  arena_write_script("e/run", "exec syrtis-bot \"$@\"");
  /* Memory is measured only in a step that lasts. */
  arena_write_script("e/install", "sleep 0.3");
  arena_write_script("play",
                     "mount -t tmpfs tmpfs disk && head -c 60M /dev/zero > disk/other && "
                     "syrtis tournament --store disk/s.db --memory-limit 50 --bot e pegs.json");
  const char *out = arena_do("mkdir disk && unshare -rm ./play").out;
  ASSERT_CONTAINS(out, "3 of 3");
}

typedef struct Uploads {
  EventLoop *loop;
  Installer *installer;
  Entry entries[3];
  int answers;
} Uploads;

static void on_entry(void *context, Entry *entry, const Error *failure) {
  Uploads *uploads = context;
  ck_assert_msg(!failure, "%s", failure->message);
  ck_assert_ptr_ne(entry, &uploads->entries[0]);
  if (++uploads->answers == 1)
    installer_add(uploads->installer, &uploads->entries[2], ENTRY_READY, on_entry, uploads);
  else if (uploads->answers == 2)
    installer_add(uploads->installer, &uploads->entries[1], ENTRY_DISCARDED, on_entry, uploads);
  else
    uv_stop(event_loop_uv(uploads->loop));
}

TEST(entries_can_be_added_while_another_installs) {
  arena_write_script("slow/install", "sleep 60");
  arena_write_script("good/run", "");
  arena_write_script("bad/install", "echo first; echo last; exit 1");
  Bot bots[3];
  const char *const names[] = {"slow", "good", "bad"};
  Error error;
  Secrets secrets = {0};
  InstallOptions options = {
      .folder = scratch_path("kept"), .secrets = &secrets, .time_s = 60, .jobs = 2};
  Uploads uploads = {.loop = event_loop_create()};
  uploads.installer = installer_create(uploads.loop, &options, &error);
  ck_assert_msg(uploads.installer, "%s", error.message);
  for (size_t i = 0; i < COUNT_OF(bots); i++) {
    bots[i] = (Bot){.label = (char *)names[i],
                    .command = alloc_string(scratch_path(names[i])),
                    .submitted = true};
    ck_assert(entry_init(&uploads.entries[i], &bots[i], &error));
    if (i < 2)
      installer_add(uploads.installer, &uploads.entries[i], ENTRY_READY, on_entry, &uploads);
  }
  event_loop_run(uploads.loop);
  installer_free(uploads.installer);
  event_loop_free(uploads.loop);
  ck_assert_str_eq(uploads.entries[1].summary, "run");
  ck_assert_str_eq(arena_do("ls kept/good*").out, "lock\n");
  ck_assert_str_eq(bots[2].refusal, "its install step exited with status 1: last");
  ck_assert_str_eq(uploads.entries[2].log.data, "first\nlast\n");
  for (size_t i = 0; i < COUNT_OF(bots); i++) {
    entry_free(&uploads.entries[i]);
    free(bots[i].command);
    free(bots[i].refusal);
  }
}

TEST(a_quote_keeps_accents_and_escapes_what_cannot_be_seen) {
  ck_assert_str_eq(span_quote(span_of("Zoë ‘x’ 火")).text, "\"Zoë ‘x’ 火\"");
  ck_assert_str_eq(span_quote(span_of("\xe9\x1b\xc2\x9b\xc2\xa0\n")).text,
                   "\"\\xe9\\x1b\\xc2\\x9b\\xc2\\xa0\\n\"");
  ck_assert_str_eq(span_quote(span_of(formatted("a%s", repeated("火", 40)))).text,
                   formatted("\"a%s...\"", repeated("火", 20)));
}

/* The bot itself makes the edit, in its third trial. It also writes to a file that it is given. */
TEST_LOOP(a_command_that_is_edited_in_place_stops_the_play, 2) {
  arena_write_maps();
  scratch_file("notes.txt", "");
  arena_write_script("ada/bot", "echo >> $1; [ $(wc -l < $1) = 3 ] && echo '# new' >> $0\n"
                                "exec syrtis-bot --strategy simple $2 $3");
  Finished played =
      arena_run("syrtis %s --json --jobs 1 --seeds 9 --bot 'ada=ada/bot notes.txt' pegs.json",
                _i ? "compare --bot knuth" : "tournament --no-confine --store s.db");
  ck_assert_int_eq(played.status, 1);
  ASSERT_CONTAINS(played.err, "ada/bot changed while \"ada\" was playing");
  if (_i)
    ck_assert_double_eq(arena_number(played.out, "pairs"), 2);
  else
    ck_assert_str_eq(arena_query("s.db", "SELECT count(*) FROM trials"), "2");
}
