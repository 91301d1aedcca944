#include "server/support/base64.h"
#include "server/support/gzip.h"
#include "tests/viewer/support.h"

#include <signal.h>

#define VERSION_1 "tests/recording/version1.jsonl.gz"

TEST(a_bad_file_is_left_out_unless_it_is_all_there_is) {
  const char *folder = scratch_path("mixed");
  shell_run("mkdir %s && cd %s && : >1.jsonl.gz && cp $OLDPWD/" VERSION_1 " 2.jsonl.gz && "
            "gzip -dc 2.jsonl.gz | sed 5d | gzip >3.jsonl.gz && cp 2.jsonl.gz 4.jsonl.gz",
            folder, folder);
  Started view = shell_start("syrtis view -p 0 %s", folder);
  int port = page_port(view.out_path);
  shell_await_text(view.err_path, "3.jsonl.gz: altered since it was written");
  ASSERT_CONTAINS(contents_of(view.err_path),
                  "1.jsonl.gz: is empty, not a Syrtis recording; it is left out");
  const char *list = NULL;
  do
    list = page_get(port, "/trials").body;
  while (strstr(list, "\"unread\""));
  ck_assert(!strstr(list, "1.jsonl.gz") && !strstr(list, "3.jsonl.gz"));
  ASSERT_CONTAINS(list, "\"4.jsonl.gz\",\"outcomes\":[{\"outcome\":\"timeout\",\"success\":false");
  ck_assert_int_eq(shell_stop(view, SIGINT).status, 0);

  Finished export = shell_run("syrtis view -o - %s", folder);
  ck_assert_int_eq(export.status, 0);
  ASSERT_CONTAINS(export.out, "4.jsonl.gz");
  Finished none = shell_run("syrtis view -p 0 %s/[13].jsonl.gz", folder);
  ck_assert_int_eq(none.status, 1);
  ASSERT_CONTAINS(none.err, "none of these 2 recordings can be opened");
}

/* A browser inflates only gzip data that is whole, and of one member. */
TEST_LOOP(an_exported_page_holds_one_gzip_member_however_the_file_is_packed, 4) {
  static const char *const packings[] = {"gzip <lines", "cat lines",
                                         "head -5 lines | gzip; sed 1,5d lines | gzip",
                                         "gzip <lines | head -c -4"};
  const char *lines = scratch_file("lines", shell_run("gzip -dc " VERSION_1).out);
  Finished export = shell_run("cd %s && (%s) >a.jsonl.gz && syrtis view -o - a.jsonl.gz",
                              scratch_path(""), packings[_i]);
  char *end = strrchr(export.out, '<');
  *end = '\0';
  Text packed = {0};
  Text plain = {0};
  base64_decode(&packed, strrchr(export.out, '>') + 1);
  ck_assert_int_eq(gzip_inflate(text_span(&packed), 1 << 20, &plain), GZIP_WHOLE);
  ck_assert(gzip_is_one_member(text_span(&packed), plain.length));
  ck_assert(!strcmp(plain.data, contents_of(lines)));
  text_free(&packed);
  text_free(&plain);
}
