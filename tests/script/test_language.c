#include "common/base/alloc.h"
#include "tests/script/random_program.h"
#include "tests/script/support.h"

/* A program's comments that start with "#> " are what it prints. */
static const char *promised_output(const char *source) {
  Text out = {0};
  for (Span rest = span_of(source), line; span_line(&rest, &line);)
    if (!strncmp(line.data, "#> ", 3))
      text_format(&out, "%.*s\n", (int)line.length - 3, line.data + 3);
  ck_assert_uint_gt(out.length, 0);
  return keep(out.data);
}

/* The output of those in agreed/ came from the reference VM. */
TEST(each_program_prints_what_it_promises) {
  int count = 0;
  for (const char *const *path = paths_matching("tests/script/*/*.deja"); *path; path++, count++) {
    const char *source = contents_of(*path);
    const char *printed = output_of(source);
    ck_assert_msg(!strcmp(printed, promised_output(source)), "%s printed:\n%s", *path, printed);
  }
  ck_assert_int_ge(count, 18);
}

/* Its examples are the blocks that are marked as Déjà Vu and have promises. */
TEST(the_manuals_examples_print_what_they_promise) {
  int count = 0;
  const char *rest = contents_of("docs/scripts.md");
  for (const char *start = NULL; (start = strstr(rest, "```deja\n"));) {
    start += strlen("```deja\n");
    rest = strstr(start, "```");
    const char *source = formatted("%.*s", (int)(rest - start), start);
    const char *printed = output_of(source);
    if (strstr(source, "#> ") && ++count)
      ck_assert_str_eq(printed, promised_output(source));
  }
  ck_assert_int_ge(count, 5);
}

static const char *with_line_ends(const char *source, const char *line_end, const char *indent) {
  Text out = {0};
  for (; *source; source++)
    text_add(&out, *source == '\n' ? line_end : *source == '\t' ? indent : (char[]){*source, 0});
  return keep(out.data);
}

TEST(spaces_other_line_ends_and_a_byte_order_mark_change_nothing) {
  const char *source = contents_of("tests/script/agreed/closures.deja");
  const char *const variants[] = {
      with_line_ends(source, "\r\n", "    "), with_line_ends(source, "\r", "  "),
      with_line_ends(source, " \t\n", " "), with_line_ends(source, "\xc2\xa0\n", "\xc2\xa0 "),
      formatted("\xef\xbb\xbf%s", source)};
  for (size_t i = 0; i < COUNT_OF(variants); i++)
    ck_assert_str_eq(output_of(variants[i]), promised_output(source));
  ck_assert_str_eq(output_of(""), "");
  ck_assert_str_eq(output_of("if 1:\n !. 2"), "2\n");
}

static const char *const failures[][2] = {
    {"1\n\n!. + 1 oops", "t.deja:3: \"oops\": nothing has that name (name-error)"},
    {"f:\r\n\t+ 1 []\r\nf", "t.deja:2: \"+\": it needs a number, not a list (type-error)"},
    {"\n\nswap 1", "t.deja:3: \"swap\": the stack has too few values (stack-empty)"},
    {"f a b:\n a\nf 1", "t.deja:1: \"b\": the stack has too few values (stack-empty)"},
    {"set :d {}\nd!x", "t.deja:2: \"d!x\": the dictionary has no key :x (value-error)"},
    {"get-from [ 1 ] 2", "t.deja:1: \"get-from\": a list of 1 has no item 2 (value-error)"},
    {"\nmap @++ 3", "t.deja:2: \"map\": it needs a list, not a number (type-error)"},
    {"repeat :a:\n 1", "t.deja:1: \"repeat\": it needs a number (type-error)"},
    {"[ 1 2", "t.deja:1: \"[\": there is no \"]\" to close it (stack-empty)"},
    {"Raise :mine \"a\\nb\"", "t.deja:1: \"Raise\": a?b (mine)"},
    {"try:\n / 1 0\ncatch error:\n 1", "t.deja:2: \"/\": division by zero (value-error)"},
    {"try:\n / 1 0\ncatch value-error:\n reraise :value-error", "t.deja:2: \"/\": division"},
    {"!read \"/etc/passwd\"", "t.deja:1: \"!read\": a script has no files"},
    {"time", "t.deja:1: \"time\": nothing has that name"},
    {"\n!print \"a", "t.deja:2: \"\"a\": the string has no closing quote"},
    {"if 1:\n2", "t.deja:1: \"if\": an indented block must follow the colon (syntax error)"},
    {"f:", "t.deja:1: \"f\": an indented block must follow"},
    {"if 1\n\t2", "t.deja:2: \"2\": its indentation matches no block above"},
    {"if 1:\n\t2\n    3", "t.deja:3: \"3\": its indentation matches no block above"},
    {"1\nelse:\n 2", "t.deja:2: \"else\": it must follow an \"if\""},
    {"if 1:\n 1\nelse:\n 2\nelse:\n 3", "t.deja:5: \"else\": it must follow an \"if\""},
    {"try:\n 1\n2", "t.deja:1: \"try\": it needs a \"catch\""},
    {"if 1:\n try:\n  1", "t.deja:2: \"try\": it needs a \"catch\""},
    {"catch x:\n 1", "t.deja:1: \"catch\": it must follow a \"try\""},
    {"f 1:\n 1", "t.deja:1: \"1\": a line that ends with a colon needs a plain name here"},
    {"\"a\":\n 1", "t.deja:1: \"\"a\"\": a line that ends with a colon starts with"},
    {"for:\n 1", "t.deja:1: \"for\": it needs a name"},
    {"func:\n 1", "t.deja:1: \"func\": the function needs a name"},
    {":", "t.deja:1: \":\": the statement is missing"},
    {"1/0", "t.deja:1: \"1/0\": division by zero (syntax error)"},
    {"\"\\{1114112}\"", "takes a character's number"},
    {"1\n\"\xe9\"", "t.deja:2: this is not UTF-8 text"},
};

TEST_LOOP(an_error_names_its_file_line_and_word, COUNT_OF(failures)) {
  Outcome outcome = run_text(failures[_i][0]);
  ck_assert_int_eq(outcome.ending, VM_FAILED);
  ASSERT_CONTAINS(outcome.failure.message, failures[_i][1]);
}

/* Once `local` is passed on, every name is searched for as the program runs. */
TEST(names_that_are_found_early_mean_what_a_search_would_find) {
  for (uint64_t seed = 0; seed < 150; seed++) {
    Text source = {0};
    random_program(seed, &source);
    const char *searched = output_of(formatted("drop @local\n%s", source.data));
    ck_assert_msg(!strcmp(output_of(source.data), searched), "%.3000s", source.data);
    text_free(&source);
  }
}

TEST(the_seed_fixes_the_random_numbers) {
  const char *source = "!.( random-int rand 0 1 choose [ 1 2 3 ] chance 1/2 )\n"
                       "local :seen {}\n"
                       "repeat 200:\n"
                       " set-to seen random-range -1 2 true\n"
                       "!. sort keys seen";
  ck_assert_str_eq(output_of(source), "3462634023 0.426568811584797 3 false\n[ -1 0 1 ]\n");
  VmOptions other = program_options;
  other.seed = 2;
  ck_assert_str_ne(run_kept(source, other, INT64_MAX, false).printed.data, output_of(source));
}

TEST(the_command_runs_a_program_with_its_arguments_and_shows_its_callers) {
  const char *path = scratch_file("p.deja", "inner:\n oops\nouter:\n inner\n!. !args\nouter\n");
  Finished failed = shell_run("cd %s && syrtis-bot --run p.deja 'a b'", scratch_path(""));
  ck_assert_int_eq(failed.status, 1);
  ck_assert_str_eq(failed.out, "[ \"p.deja\" \"a b\" ]\n");
  ck_assert_str_eq(failed.err, "p.deja:2: \"oops\": nothing has that name (name-error)\n"
                               "called from p.deja:4: \"inner\"\n"
                               "called from p.deja:6: \"outer\"\n");
  ASSERT_CONTAINS(shell_run("syrtis-bot --run %s.gone", path).err, "No such file");
  ASSERT_CONTAINS(shell_run("syrtis-bot --run /dev/zero").err, "longer than the limit of 256 KB");
}

/* The program prints each item that is out of order. Equal keys must keep theirs. */
TEST_LOOP(sorting_orders_numbers_and_strings_however_long_their_common_start, 2) {
  static const char *const rising[] = {
      "- 0 pow 10 999 -9007199254740993 -2 -1/3 -0.1 0 0.1 1/3 true 1.0000000000000002 pow 10 999",
      ("\"\" \"\\{0}\" \"\\{0}\\{0}\" \"a\" \"abcdef\" \"abcdefg\" \"abcdefg\\{0}\" \"abcdefgh\" "
       "\"abcdefgha\" \"abcdefgi\" \"abcdefh\" \"z\" \"é\"")};
  ck_assert_str_eq(output_of(formatted("set :keys [ %s ]\n"
                                       "set :places []\n"
                                       "for i range 1 200:\n"
                                       " push-to places & random-range 0 len keys i\n"
                                       "key place:\n"
                                       " keys! &< place\n"
                                       "set :last -1\n"
                                       "for place each sort-by @key places:\n"
                                       " local :rank + * 1000 &< place &> place\n"
                                       " if <= rank last:\n"
                                       "  !. place\n"
                                       " set :last rank\n"
                                       "!. len places",
                                       rising[_i])),
                   "200\n");
}

TEST(a_pair_is_a_key_by_its_contents_unless_it_holds_nan) {
  ck_assert_str_eq(output_of("set :d { & 1 0 :a & \"x\" & 1 2 :b & sqrt -1 0 :c }\n"
                             "!.( d! & true -0 d! & \"x\" & 1 2 has d & sqrt -1 0 has d & 0 1 )"),
                   ":a :b false false\n");
}

static const char *const lith_texts[][2] = {
    {"T:3 $\"\\002\\001\" &[T [] T]", "[TTTT][[T]][TTT]"},
    {"[T T [[]] # not this: [\\n 2,0]", "[TT[[]][TT][]]"},
    {"!4:$4 !T:$T ![[T]] ![] ?[] ?[[]] _[T[2 [T]]] 2:[]:[T]", "[TTTT]T[T][][]T[TTTT][[[TT]]T]"},
    {"[[T 3] 2 @1 @0 @[[T]] @9]", "[[T[TTT]][TT][TT][T[TTT]][TTT][]]"},
    /* gvx/lith loses a number at the very end, calls this list true, and prepends twice here. */
    {"2", "[TT]"},
    {"?_[]", "[]"},
    {"T:1 @0 ", "[TT][TT]"},
};

TEST_LOOP(the_lith_example_prints_the_canonical_form, COUNT_OF(lith_texts)) {
  Finished lith =
      shell_run("printf '%s' | syrtis-bot --run examples/lith/lith.deja", lith_texts[_i][0]);
  ck_assert_str_eq(lith.out, formatted("%s\n", lith_texts[_i][1]));
}

TEST(the_lith_example_refuses_what_has_no_value) {
  const char *const texts[] = {"[", "]", "x", ":T", "[!]", "\"a", "!@0"};
  for (size_t i = 0; i < COUNT_OF(texts); i++)
    ASSERT_CONTAINS(shell_run("echo '%s' | syrtis-bot --run examples/lith/lith.deja", texts[i]).err,
                    "(value-error)");
}
