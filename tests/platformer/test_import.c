#include "tests/platformer/levels.h"
#include "tests/support/test.h"

#define MARIO_SKY ".......E|.......E|.......E|"

TEST(mario_gets_sky_a_start_and_a_finish_line) {
  const char *clean = import_text("smb", "--?--o--\n---<>-E-\nXXXXXXXX\n", "");
  ck_assert_str_eq(rows_of(clean), MARIO_SKY "..#..o.E|P..##.eE|########");
  ck_assert_str_eq(import_text("smb", "\r\n--?--o-- \r\n---<>-E-\r\n\r\nXXXXXXXX", ""), clean);
}

TEST(the_mario_frameworks_own_start_and_flag_are_kept) {
  ck_assert_str_eq(rows_of(import_text("smb", "-%M-g-F-\nXXXXXXXX", "")),
                   "......E.|......E.|......E.|.=P.e.E.|########");
}

TEST(the_start_is_not_put_in_a_walled_pocket) {
  ck_assert_str_eq(rows_of(import_text("smb", "XX------\n-X------\nXXXXXXXX", "")),
                   MARIO_SKY "##.....E|.#P....E|########");
}

TEST(physics_are_eased_until_the_level_is_solved_but_settings_stand) {
  const char *gap = "--------------\n--------------\n--------------\nXX---------XXX";
  const char *eased = import_text("smb", gap, "");
  ASSERT_CONTAINS(eased, "It needed sprinting.");
  ASSERT_CONTAINS(eased, "\"sprint_speed\": 128,");
  const char *bound = import_text("smb", gap, "speed=8 sprint_speed=0");
  ASSERT_CONTAINS(bound, "No route through it was found.");
  ASSERT_CONTAINS(bound, "\"speed\": 8,");
}

TEST(kid_icarus_goes_from_door_to_door_by_moving_platforms) {
  const char *rows = "-------D\n-------D\n-MMMMM-T\nD-------\nD--H----\n########";
  const char *json = import_text("kid-icarus", rows, "");
  ck_assert_str_eq(rows_of(json), ".......E|.......E|.......=|........|P..^....|########");
  ASSERT_CONTAINS(json, "\"wrap\": true");
  ASSERT_CONTAINS(json, "{\"from\": [1, 2], \"to\": [3, 2], \"width\": 3,");
  ASSERT_CONTAINS(rows_of(import_text("kid-icarus", rows, "moving=false")), "|.=====.=|");
}

TEST(lode_runner_keeps_the_gold_that_needs_no_digging) {
  const char *json = import_text("lode-runner", "......\n#bbb-G\n#bGb..\n#bbbM.", "");
  ck_assert_str_eq(rows_of(json), "E.....|H###~o|H#.#..|H###P.|######");
  ASSERT_CONTAINS(json, "Gold that needs digging was left out: 1.");
  ASSERT_CONTAINS(json, "\"goal\": \"collect\"");
}

static const char *const bad_files[][3] = {
    {"smb", "", "the level has no tiles"},
    {"smb", "----\n-z--", "line 2, column 2"},
    {"smb", "----\n\n---", "line 3 has 3 tiles, but the lines before it have 4"},
    {"smb", "----\n----", "no floor to start on"},
    {"kid-icarus", "D-------\n########", "a higher one to leave by"},
};

TEST_LOOP(a_bad_file_is_refused_with_its_cause, COUNT_OF(bad_files)) {
  ASSERT_CONTAINS(import_text(bad_files[_i][0], bad_files[_i][1], ""), bad_files[_i][2]);
}
