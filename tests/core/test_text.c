#include "common/base/heap.h"
#include "common/base/random.h"
#include "common/base/spelling.h"
#include "server/support/columns.h"
#include "server/support/file.h"
#include "tests/support/shell.h"
#include "tests/support/test.h"

#include <cjson/cJSON.h>
#include <math.h>
#include <stdio.h>

static const char *fixed(double value, int decimals) {
  Text text = {0};
  text_add_fixed(&text, value, decimals);
  return keep(text.data);
}

static const char *decimal(double value, int decimals) {
  Text text = {0};
  text_add_decimal(&text, value, decimals);
  return keep(text.data);
}

TEST(ties_round_as_the_2008_simulator_does) {
  ck_assert_str_eq(fixed(117.1875, 3), "117.188");
  ck_assert_str_eq(fixed(-195.3125, 3), "-195.312");
  ck_assert_str_eq(fixed(0.25, 1), "0.2");
  ck_assert_str_eq(fixed(-1e-9, 3), "-0.000");
  ck_assert_str_eq(fixed(-0.0, 3), "0.000");
}

TEST(fixed_numbers_equal_printf_and_read_back_like_strtod) {
  Random random = random_seeded(1, 0);
  Text text = {0};
  for (int i = 0; i < 200000; i++) {
    int decimals = random_between(&random, 0, 6);
    double value = random_uniform(&random, -1, 1) * pow(10, random_between(&random, -5, 16));
    if (i % 2)
      value = (round(value) + 0.5) / pow(10, decimals);
    char expected[64];
    snprintf(expected, sizeof expected, "%.*f", decimals, value);
    text_truncate(&text, 0);
    text_add_fixed(&text, value, decimals);
    Span rest = text_span(&text);
    double read = NAN;
    if (strcmp(text.data, expected) != 0 || !span_number(&rest, &read) ||
        read != strtod(expected, NULL))
      ck_abort_msg("%a gave %s, read as %a, for %s", value, text.data, read, expected);
  }
  text_free(&text);
}

TEST(decimals_lose_only_trailing_zeros) {
  ck_assert_str_eq(decimal(22500, 3), "22500");
  ck_assert_str_eq(decimal(100, 0), "100");
  ck_assert_str_eq(decimal(390.4, 3), "390.4");
  ck_assert_str_eq(decimal(-0.0001, 3), "0");
}

TEST(what_is_no_number_is_refused) {
  static const char *const words[] = {"", "-", ".", "-.", "1.2.3", "1x", "nan", "inf", "1e999"};
  for (size_t i = 0; i < COUNT_OF(words); i++) {
    Span rest = span_of(words[i]);
    ck_assert_msg(!span_number(&rest, &(double){0}), "took \"%s\"", words[i]);
  }
  Span rest = span_of("9223372036854775808");
  ck_assert(!span_integer(&rest, &(int64_t){0}));
}

TEST(lines_end_in_any_way) {
  Span rest = span_of("a\r\n\nb\rc");
  Text joined = {0};
  for (Span line; span_line(&rest, &line);)
    text_format(&joined, "[%.*s]", (int)line.length, line.data);
  ck_assert_str_eq(keep(joined.data), "[a][][b][c]");
}

TEST(any_bytes_make_a_valid_json_string) {
  Random random = random_seeded(2, 0);
  for (int i = 0; i < 2000; i++) {
    char bytes[12] = {0};
    for (size_t k = 0; k + 1 < sizeof bytes; k++)
      bytes[k] = (char)random_between(&random, 1, i % 2 ? 127 : 255);
    Text json = {0};
    text_add_json_string(&json, span_of(bytes));
    cJSON *parsed = cJSON_Parse(json.data);
    ck_assert(parsed && span_utf8_length(text_span(&json)) == json.length);
    ck_assert_ptr_null(strchr(json.data, '<'));
    if (span_utf8_length(span_of(bytes)) == strlen(bytes))
      ck_assert_str_eq(parsed->valuestring, bytes);
    cJSON_Delete(parsed);
    text_free(&json);
  }
}

TEST(a_quoted_word_passes_through_sh_unchanged) {
  const char *word = "it's $(echo x) `y` \"z\" * \\;\n";
  Text command = {0};
  text_add_shell_word(&command, word);
  ck_assert_str_eq(shell_run("printf %%s %s", (char *)keep(command.data)).out, word);
}

TEST(a_table_aligns_by_characters_and_hides_control_codes) {
  Columns table = {.alignment = "lr"};
  columns_add(&table, "é\033[2J\n");
  columns_add_number(&table, 1.5, 3);
  columns_add(&table, "b");
  columns_add_number(&table, 1000, 3);
  Text out = {0};
  columns_finish(&table, &out);
  ck_assert_str_eq(keep(out.data), "é?[2J?   1.5\nb       1000\n");
}

TEST(near_spellings_are_told_from_other_words) {
  ck_assert(spelling_is_near("bolders", "boulders"));
  ck_assert(spelling_is_near("time_limit", "timeLimit"));
  ck_assert(spelling_is_near("rnus", "runs"));
  ck_assert(!spelling_is_near("x", "y"));
  ck_assert(!spelling_is_near("craters", "boulders"));
}

TEST(the_heap_gives_keys_in_order) {
  Random random = random_seeded(3, 0);
  Heap heap = {0};
  for (uint32_t i = 0; i < 1000; i++)
    heap_push(&heap, random_between(&random, 0, 300), i);
  uint32_t index_sum = 0;
  for (double last = 0; heap.count;) {
    HeapEntry entry = heap_pop(&heap);
    ck_assert_double_ge(entry.key, last);
    last = entry.key;
    index_sum += entry.index;
  }
  ck_assert_uint_eq(index_sum, 999 * 1000 / 2);
  free(heap.entries);
}

TEST(any_number_of_byte_order_marks_is_dropped_from_the_start_alone) {
  enum { MARKS = 3000000 };
  Text text = {0};
  text_format(&text, "%sa\xef\xbb\xbf", repeated("\xef\xbb\xbf", MARKS));
  ck_assert(file_decode_text(&text, &(Error){0}));
  ck_assert_str_eq(text.data, "a\xef\xbb\xbf");
  text_free(&text);
}
