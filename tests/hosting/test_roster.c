#include "common/base/alloc.h"
#include "common/base/random.h"
#include "server/results/roster.h"
#include "tests/hosting/support.h"

#define COMPOSED "Zo\xc3\xab"
#define DECOMPOSED "Zoe\xcc\x88"

/* The names with a "|" after each, or the error. */
static const char *read_roster(const char *contents, const char *column) {
  Strings names;
  Error error;
  Text out = {0};
  if (roster_read(&(RosterOptions){scratch_file("teams.csv", contents), column}, &names, &error))
    for (size_t i = 0; i < names.count; i++)
      text_format(&out, "%s|", names.items[i]);
  else
    text_add(&out, error.message);
  strings_free(&names);
  return keep(out.data);
}

static const char *const rosters[][3] = {
    {"\xef\xbb\xbf"
     "ares \r\n\r\n#1 fans\r\nhebe",
     "ares|#1 fans|hebe|"},
    {"Smith, Jones\n\"A\" team\n\"x, y\"\nhebe\n", "Smith, Jones|\"A\" team|x, y|hebe|"},
    {"Team\nares\nname\n", "ares|name|"},
    {"ares;;\n;;\nhebe;;\n", "ares|hebe|"},
    {"email,Name\na@x.org,ares\n,\n\nh@x.org,\"he, \"\"be\"\"\"\n", "ares|he, \"be\"|"},
    {"Name;Team;Mark\nAda, L.;ares;1,5\nBo;hebe;2,0\n", "ares|hebe|"},
    {"id\tnote\tTeam name\r1\t\tares\r2\t\"two\rlines\"\thebe\r", "ares|hebe|"},
    {"sep=;\nSpring class;\n\nteam;email\nares;a@x.org\n", "ares|"},
    {"team\n\xc2\xa0" DECOMPOSED " \n", COMPOSED "|"},
    {"Total\n\"- ares\"\nTotal Recall\n", "Total|- ares|Total Recall|"},
    {"Group,Name\nares,Ada\n", "ares|", "group"},
};

TEST_LOOP(a_roster_loads_as_people_save_it, COUNT_OF(rosters)) {
  ck_assert_str_eq(read_roster(rosters[_i][0], rosters[_i][2]), rosters[_i][1]);
}

static const char *const mistakes[][3] = {
    {"Group,E-mail\nares,a@x.org\n", "line 1 are \"Group\", \"E-mail\""},
    {"ares;Ada\nhebe;Bo\n", "--team-column"},
    {"Class\nares\nhebe,h@x.org\n", "no column is called team or name"},
    {"team,email\nares,a\n", "no column is called \"group\"", "group"},
    {"team,Team\na,b\n", "two columns"},
    {"ares\nname\nhebe\n", "line 2 could be a team or a header"},
    {COMPOSED "\nares\n\n" DECOMPOSED "\n", "is on line 1 already"},
    {"team,email\nares,a\n,b\n", "line 3: the column \"team\" is empty"},
    {"id,team\n1,ares, inc\n", "line 2: it has more cells"},
    {"team,note\nares,\"oh\nhebe,x\n", "line 2: a quote is never closed"},
    {"team,note\n\"A\" team,x\nhebe,\"y\"\n", "line 2: its quotes"},
    {"\"ares\nhebe\"\n", "line 1: its quotes"},
    {"loki\nhebe\na\tb\n", "teams.csv: line 3: a team's name"},
    {"team,members\nares,3\nTotal,3\n", "line 3: \"Total\" looks like a row of totals"},
    {"id;team\n1;ares\nGRAND TOTAL;1\n", "line 3: \"GRAND TOTAL\" looks like a row of totals"},
    {"ares\nhebe\nTotal: 2\n", "line 3: \"Total: 2\" looks like a row of totals"},
    {"```csv\nteam,email\nares,a\n```\n", "line 4: \"```\" looks like Markdown"},
    {"```\nares\n```\n", "line 1: \"```\" looks like Markdown"},
    {"| Team | Mail |\n|---|:-:|\n| ares | a |\n", "line 2: \"|---|:-:|\" looks like Markdown"},
    {"- ares\n- hebe\n", "line 1: \"- ares\" looks like Markdown"},
    {"team,email\nares,a\nteam,email\nhebe,h\n", "line 3: it repeats the header"},
    {" \r\n", "teams.csv: names no team"},
    {"team,email\n", "names no team"},
};

TEST_LOOP(a_roster_that_is_unclear_is_refused_with_the_cause, COUNT_OF(mistakes)) {
  ASSERT_CONTAINS(read_roster(mistakes[_i][0], mistakes[_i][2]), mistakes[_i][1]);
}

TEST(any_names_come_back_from_any_column_with_any_separator) {
  static const char letters[] = "ab,;\" '@";
  Random random = random_seeded(1, 0);
  for (int try = 0; try < 300; try++) {
    char separator = ",;\t"[try % 3];
    const char *before = try % 2 ? formatted("x@y%c", separator) : "";
    Text file = {0};
    Text expected = {0};
    text_format(&file, "%sTeam%cnote\r\n", before, separator);
    for (int row = random_between(&random, 1, 4); row; row--) {
      text_format(&file, "%s\"%d", before, row);
      text_add_integer(&expected, row);
      for (int i = random_between(&random, 0, 6); i; i--) {
        char letter = letters[random_between(&random, 0, sizeof letters - 2)];
        text_format(&file, "%s%c", letter == '"' ? "\"" : "", letter);
        text_add_char(&expected, letter);
      }
      text_format(&file, ".\"%c%s\r\n", separator, row % 2 ? "n" : "");
      text_add(&expected, ".|");
    }
    ck_assert_str_eq(read_roster(file.data, NULL), expected.data);
    text_free(&file);
    text_free(&expected);
  }
}

TEST(a_name_is_one_team_in_any_normal_form) {
  add_team(COMPOSED);
  ck_assert_str_eq(shell_run("syrtis host --store %s --team " DECOMPOSED, store_path()).out, "");
  ASSERT_CONTAINS(shell_run("syrtis host --store %s --renew " DECOMPOSED, store_path()).out,
                  COMPOSED);
  ck_assert(!shell_run("syrtis host --store %s --remove " DECOMPOSED, store_path()).status);
  ck_assert_str_eq(standings_with("--json"), "");
}

TEST(a_roster_with_a_mistake_adds_nobody) {
  ASSERT_CONTAINS(refusal(formatted("--teams %s", scratch_file("twice.txt", "loki\nloki\n"))),
                  "twice.txt: line 2");
  add_team("loki");
}
