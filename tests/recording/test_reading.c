#include "common/base/alloc.h"
#include "common/base/random.h"
#include "server/referee/recording/format.h"
#include "server/referee/recording/line.h"
#include "server/referee/recording/recorded_map.h"
#include "server/support/file.h"
#include "server/support/gzip.h"
#include "tests/recording/support.h"

static Span bytes_of(const char *path) {
  Text bytes = {0};
  Error error;
  ck_assert(file_read(path, TEXT_FILE_LIMIT, &bytes, &error));
  keep(bytes.data);
  return text_span(&bytes);
}

/* Every command that takes a recording must refuse it, and name the file and the cause. */
static void assert_refused(const char *path, const char *cause) {
  static const char *const commands[] = {"replay --verify", "replay -p 0", "view -p 0", "view -o -",
                                         "serve -p 0"};
  for (size_t i = 0; i < COUNT_OF(commands); i++) {
    Finished finished = shell_run("syrtis %s %s", commands[i], path);
    ck_assert_msg(finished.status == 1, "%s: status %d", commands[i], finished.status);
    ASSERT_CONTAINS(finished.err, path);
    ASSERT_CONTAINS(finished.err, cause);
    ck_assert_str_eq(finished.out, "");
  }
}

TEST(format_version_1_keeps_opening) {
  const char *path = "tests/recording/version1.jsonl.gz";
  Recording recording;
  Error error;
  ck_assert(recording_read(&recording, path, &error));
  ck_assert_int_eq(recording.state, RECORDING_WHOLE);
  ck_assert_str_eq(recording.game, "rover");
  ck_assert_str_eq(recording.labels[0], "field");
  recording_free(&recording);
  ASSERT_CONTAINS(shell_run("syrtis match --lockstep --json --bot field %s", path).out,
                  "\"map\":\"dash\",\"bot\":\"field\",\"seed\":\"7\"");
}

TEST(a_copy_with_windows_line_ends_is_refused_for_them) {
  const char *path = scratch_path("windows.jsonl");
  shell_run("gzip -dc %s | sed 's/$/\\r/' > %s", recorded_rover(), path);
  assert_refused(path, "Windows line ends");
}

TEST(a_file_of_several_gzip_members_is_one_recording) {
  const char *path = scratch_path("members.jsonl.gz");
  const char *whole = recorded_rover();
  shell_run("(zcat %s | head -c 900 | gzip; zcat %s | tail -c +901 | gzip) > %s", whole, whole,
            path);
  ASSERT_CONTAINS(shell_run("syrtis replay --verify %s", path).out, ": verified");
}

TEST(a_foreign_file_is_refused) {
  shell_run("gzip < Makefile > %s", scratch_path("foreign.gz"));
  assert_refused(scratch_path("foreign.gz"), "not a Syrtis recording");
  ASSERT_CONTAINS(verify_error(span_of("")), "is empty");
  ASSERT_CONTAINS(verify_error(span_of("{\"game\": \"rover\"}\n")), "not a Syrtis recording");
}

TEST(a_later_format_is_named) {
  assert_refused(scratch_file("later.jsonl", RECORDING_SIGNATURE "\"version\":2}\n"),
                 "format version 2, which needs a newer Syrtis");
}

TEST(an_altered_file_is_refused) {
  const char *lines = edited(lines_of(recorded_rover()), "\"text\":\"ok;\"", "\"text\":\" ok;\"");
  assert_refused(scratch_file("altered.jsonl", lines), "altered");
}

TEST(every_cut_is_reported_as_one) {
  const char *path = recorded_rover();
  const Span forms[] = {bytes_of(path), span_of(lines_of(path))};
  for (size_t form = 0; form < COUNT_OF(forms); form++)
    for (size_t lost = 1; lost < forms[form].length - 40; lost += 1 + lost / 8)
      ASSERT_CONTAINS(verify_error((Span){forms[form].data, forms[form].length - lost}),
                      "cut short");
}

TEST(a_cut_file_opens_with_a_note) {
  const char *path = scratch_path("cut.gz");
  shell_run("head -c -600 %s > %s", recorded_rover(), path);
  Finished view = shell_run("syrtis view -o - %s", path);
  ck_assert_int_eq(view.status, 0);
  ASSERT_CONTAINS(view.err, "cut.gz: cut short in run 2 at ");
  ck_assert_int_eq(shell_run("syrtis match --lockstep --bot field %s", path).status, 0);
  ck_assert_int_eq(shell_run("syrtis replay --verify %s", path).status, 1);
}

TEST(no_changed_byte_goes_unnoticed) {
  enum { GZIP_HEADER_SIZE = 10 }; /* which holds a time and a system's code that nothing checks */
  const char *path = recorded_rover();
  const Span forms[] = {bytes_of(path), span_of(lines_of(path))};
  Random random = random_seeded(1, 0);
  for (int i = 0; i < 200; i++) {
    Text bytes = {0};
    text_add_span(&bytes, forms[i % 2]);
    int place = random_between(&random, GZIP_HEADER_SIZE, i % 4 == 1 ? 900 : (int)bytes.length - 1);
    bytes.data[place] = (char)~bytes.data[place];
    ck_assert_str_ne(verify_error(text_span(&bytes)), "");
    text_free(&bytes);
  }
}

/* Of a map that names the file words.txt. */
static const char *recorded_ladder(void) {
  const char *words = scratch_file("words.txt", "cat\ncot\ncog\ndog\n");
  const char *map =
      scratch_file("map.json", formatted("{\"game\": \"ladders\", \"words\": \"%s\", \"puzzles\": "
                                         "[{\"from\": \"cat\", \"to\": \"dog\"}]}",
                                         words));
  return recorded("words.gz", formatted("--bot champion %s", map));
}

TEST(a_recording_brings_its_rules_seed_and_files) {
  const char *path = recorded_ladder();
  shell_run("rm %s %s", scratch_path("words.txt"), scratch_path("map.json"));
  ASSERT_CONTAINS(shell_run("syrtis match --json --bot champion %s", path).out, "\"score\":3");

  const char *first = recorded(
      "first.gz", "--lockstep --rules 2008 --seed 9 --bot field tests/recording/dash.json");
  const char *again = recorded("again.gz", formatted("--lockstep --bot field %s", first));
  ck_assert(!strcmp(lines_of(first), lines_of(again)));
}

TEST(a_recording_reads_no_file_of_ours) {
  char *lines = keep(alloc_string(lines_of(recorded_ladder())));
  strstr(lines, "\"files\":{\"/")[strlen("\"files\":{\"")] = '_';
  Error error;
  ck_assert_ptr_null(recording_open_map(scratch_file("forged.jsonl", resealed(lines)), &error));
  ASSERT_CONTAINS(error.message, "words.txt");
}

TEST_LOOP(inflating_stops_at_its_limit, 2) {
  size_t limit = _i ? 9 << 20 : 1000;
  char *zeros = keep(NEW(char, limit + 1));
  for (size_t extra = 0; extra < 2; extra++) {
    Text packed = {0};
    Text plain = {0};
    gzip_deflate((Span){zeros, limit + extra}, &packed);
    ck_assert_int_eq(gzip_inflate(text_span(&packed), limit, &plain),
                     extra ? GZIP_TOO_LARGE : GZIP_WHOLE);
    ck_assert_uint_eq(plain.length, extra ? 0 : limit);
    text_free(&packed);
    text_free(&plain);
  }
}

TEST(a_bomb_is_refused_without_memory) {
  const char *path = scratch_path("bomb.gz");
  shell_run("(gzip -dc %s | head -n 4; yes {}) | head -c %d | gzip -1 > %s", recorded_rover(),
            RECORDING_SIZE_LIMIT + 1, path);
  Finished view = shell_run("syrtis view %s", path);
  ck_assert_int_eq(view.status, 1);
  ASSERT_CONTAINS(view.err, "inflates to more than 256 MB");
  ck_assert_int_lt(view.peak_kb, (RECORDING_SIZE_LIMIT >> 10) / 2);
}

TEST_LOOP(a_line_holds_a_limited_number_of_values, 2) {
  Text line = {0};
  text_add(&line, "{\"a\":[\"\\\",,,\"");
  for (int values = 3; values < RECORDING_VALUE_LIMIT + _i; values++)
    text_add(&line, ",0");
  text_add(&line, "]}");
  Error error = {""};
  cJSON_Delete(line_parse(text_span(&line), &error));
  ck_assert_str_eq(error.message, _i ? "holds more than 1048576 values" : "");
  text_free(&line);
}
