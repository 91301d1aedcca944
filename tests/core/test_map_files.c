#include "common/base/alloc.h"
#include "server/games/games.h"
#include "server/maps/map_source.h"
#include "server/support/file.h"
#include "server/support/json_syntax.h"
#include "tests/support/play.h"
#include "tests/support/shell.h"
#include "tests/support/test.h"

#define RUNS "\"runs\": [{\"vehicle\": {\"x\": 20, \"y\": 0}}]"
#define CLEAN "{\"game\": \"rover\", \"timeLimit\": 300, " RUNS "}"

static const char *telemetry_of(const char *contents) {
  Trial *trial = play_start(play_map(scratch_file("map.json", contents)), NULL, 1);
  play_send(trial, 0, "a;ok;ok;ok;ok;");
  ck_assert(trial_ended(trial));
  return formatted("%s", play_read(trial, 0));
}

static const char *refusal_of(const char *contents) {
  Error error;
  ck_assert_ptr_null(map_open(scratch_file("map.json", contents), &error));
  ASSERT_CONTAINS(error.message, "map.json: ");
  return formatted("%s", error.message);
}

static const char *const saved_forms[] = {
    "\xef\xbb\xbf" CLEAN,
    "{\r\n\t\"game\": \"rover\",\r\n\t\"timeLimit\": 300,\r\n\t" RUNS "\r\n}\r\n\r\n",
    "// a \"map\"\n{\"game\": /* [ */ \"rover\", # why\n\"timeLimit\": 300, " RUNS "} // end",
    "{\"Game\": \"Rover\", \"TIMELIMIT\": 300, " RUNS "}",
    "{\"game\": \"rover\", \"timeLimit\": 300.0, " RUNS "}",
    "{\"game\": \"rover\", \"timeLimit\": 3e2, " RUNS "}",
    "{\"comment\": \"see http://x // #\", \"_old\": {\"a\": 1}, \"game\": \"rover\", "
    "\"timeLimit\": 300, " RUNS "}",
};

TEST_LOOP(a_map_as_people_save_it_plays_like_a_clean_one, COUNT_OF(saved_forms)) {
  ck_assert_str_eq(telemetry_of(saved_forms[_i]), telemetry_of(CLEAN));
}

static const char *const faults[][2] = {
    {"", "the file is empty"},
    {"[1]", "must hold one JSON object"},
    {"hello", "line 1, column 1: this is not JSON"},
    {"{\n \"a\": 1,\n}", "line 2, column 8: a comma is not allowed before the closing '}'"},
    {"{\"a\": [1, 2,]}", "column 12: a comma is not allowed before the closing ']'"},
    {"/* é */ {\"a\": 1\r\n \"b\": 2}", "line 2, column 2: a ',' or ':' is missing"},
    {"{'a': 1}", "column 2: strings and keys need straight double quotes"},
    {"{a: 1}", "column 2: expected a quoted key"},
    {"{\"a\": NaN}", "column 7: expected a value, found \"NaN}\""},
    {"{\"a\": [\"x\": 1]}", "a '{' or a ']' is missing"},
    {"{\"a\": [1", "the file ends too soon"},
    {"{\"a\": \"b}\n", "column 7: this string has no closing quote"},
    {"{} /* ", "this comment has no end"},
    {"{}}", "column 3: this '}' closes nothing"},
    {"\xff\xfe{", "line 1: this is not UTF-8 text"},
    {"{\"pegs\": 4}", "without a \"game\" key it is read as a 2008 rover map"},
    {"{\"game\": \"chess\"}", "game: unknown game \"chess\"; choose from: "},
    {"{\"game\": \"rover\", \"rnus\": []}", "\"runs\" is missing; is \"rnus\" a misspelling"},
    {"{\"game\": \"rover\", \"bolders\": [], " RUNS "}",
     "bolders: unknown key; did you mean \"boulders\"?"},
    {"{\"game\": \"rover\", \"size\": 90, \"Size\": 80, " RUNS "}", "Size: this key appears twice"},
    {"{\"game\": \"rover\", \"size\": 1e999, " RUNS "}", "size: must be from "},
    {"{\"game\": \"rover\", \"timeLimit\": 1.5, " RUNS "}", "timeLimit: must be a whole number"},
    {"{\"game\": \"rover\", \"runs\": [{\"vehicle\": {\"x\": \"2\", \"y\": 0}}]}",
     "runs[0].vehicle.x: must be a number, not the string \"2\""},
};

TEST_LOOP(a_fault_is_named_with_its_place, COUNT_OF(faults)) {
  const char *message = refusal_of(faults[_i][0]);
  ASSERT_CONTAINS(message, faults[_i][1]);
}

static const char *with_remark(const char *before, const char *piece, const char *after,
                               int count) {
  Text text = {0};
  text_add(&text, "{\"game\": \"rover\", \"timeLimit\": 300, " RUNS ", \"_\": ");
  for (int i = 0; i < count; i++)
    text_add(&text, before);
  text_add(&text, piece);
  for (int i = 0; i < count; i++)
    text_add(&text, after);
  text_add(&text, "}");
  return keep(text.data);
}

TEST(nesting_has_a_limit) {
  telemetry_of(with_remark("[", "1", "]", JSON_DEPTH_LIMIT - 1));
  ASSERT_CONTAINS(refusal_of(with_remark("[", "1", "]", JSON_DEPTH_LIMIT)), "the limit of 64");
}

TEST(size_has_a_limit) {
  int room = TEXT_FILE_LIMIT - (int)strlen(with_remark("", "1", "", 0));
  telemetry_of(formatted("%s%*s", with_remark("", "1", "", 0), room, ""));
  ASSERT_CONTAINS(refusal_of(formatted("%s%*s", with_remark("", "1", "", 0), room + 1, "")),
                  "larger than the limit of 32 MB");
}

static bool parses_values(int count) {
  Text text = {0};
  for (int i = 0; i < count; i++)
    text_add(&text, i ? ",\"\"" : "[\"\"");
  text_add(&text, "]");
  Error error = {""};
  cJSON *root = json_parse(text_span(&text), &error);
  cJSON_Delete(root);
  text_free(&text);
  return !strstr(error.message, "more values than the limit") && root;
}

TEST(the_number_of_values_has_a_limit) {
  ck_assert(parses_values(JSON_VALUE_LIMIT));
  ck_assert(!parses_values(JSON_VALUE_LIMIT + 1));
}

static size_t maps_in(const char *operand) {
  MapList list;
  Error error;
  size_t count =
      map_list_expand(&list, &(StringList){.items = &operand, .count = 1}, &error) ? list.count : 0;
  map_list_free(&list);
  return count;
}

TEST(operands_expand_to_maps) {
  scratch_file("two/a.json", CLEAN);
  scratch_file("two/b.WRLD", CLEAN);
  scratch_file("two/notes.txt", "");
  ck_assert_uint_eq(maps_in(scratch_path("two")), 2);
  ck_assert_uint_eq(maps_in("rover:all:3-4"), 24);
  ck_assert_uint_eq(maps_in("rover:maze:4-3"), 0);
  ck_assert_uint_eq(maps_in("rover:open:1-100000"), MAP_LIST_LIMIT);
  ck_assert_uint_eq(maps_in("rover:open:1-100001"), 0);
  ck_assert_str_eq(play_map("rover:maze:7")->name, "rover-maze-7");
}

TEST(every_shipped_map_opens_by_its_bare_name) {
  for (const char *const *path = paths_matching("maps/*/*.json"); *path; path++) {
    const Map *map = play_map(keep(file_stem(*path)));
    ck_assert_msg(!strcmp(map->source.data, contents_of(*path)), "%s shares its name", *path);
    play_free(map);
  }
}

TEST(a_generated_file_is_the_map_that_its_recipe_names) {
  for (const Game *const *game = games; *game; game++) {
    const char *style = (*game)->styles[0].name;
    Finished made = shell_run("syrtis map generate %s --style %s --seed 5", (*game)->name, style);
    ck_assert_str_eq(made.out, play_map(formatted("%s:%s:5", (*game)->name, style))->source.data);
  }
}

TEST(check_goes_on_past_a_bad_map_and_fails) {
  Finished checked = shell_run("syrtis map check %s %s", scratch_file("bad.json", "{"),
                               scratch_file("good.json", CLEAN));
  ck_assert_int_eq(checked.status, 1);
  ASSERT_CONTAINS(checked.err, "bad.json: line 1");
  ASSERT_CONTAINS(checked.out, "good: ok");
}

static const char *const wrong_uses[][2] = {
    {"syrtis", "Commands:"},
    {"syrtis mtach", "did you mean \"match\"?"},
    {"syrtis match --bot field", "name at least one --bot and one map"},
    {"syrtis match --bot field --jobs 0 rover", "--jobs takes a whole number from 1"},
    {"syrtis match --bot champion tictactoe", "has two seats"},
    {"syrtis serve --lockstep --speed 2 rover", "not both"},
    {"syrtis serve --rules 2009 rover", "choose from: task, 2008"},
    {"syrtis serve --seed -1 rover", "--seed takes a whole number"},
    {"syrtis serve --frobnicate rover", "unknown option --frobnicate"},
    {"syrtis serve rover -p", "-p needs a value"},
    {"syrtis map generate rover --style moon", "choose from: open"},
    {"syrtis map import --from doom x", "unknown format"},
    {"syrtis-bot localhost", "HOST and PORT"},
    {"syrtis-bot --strategy magic localhost 1", "unknown strategy"},
};

TEST_LOOP(wrong_usage_exits_with_2_and_says_why, COUNT_OF(wrong_uses)) {
  Finished used = shell_run("%s", wrong_uses[_i][0]);
  ck_assert_int_eq(used.status, 2);
  ASSERT_CONTAINS(used.err, wrong_uses[_i][1]);
  ck_assert_str_eq(used.out, "");
}

TEST(output_that_cannot_be_written_is_a_failure) {
  Finished written = shell_run("syrtis map generate rover >/dev/full");
  ck_assert_int_eq(written.status, 1);
  ASSERT_CONTAINS(written.err, "No space left");
}
