#include "tests/recording/support.h"

#include "server/referee/recording/format.h"
#include "server/referee/recording/verify.h"

#include <zlib.h>

const char *recorded(const char *name, const char *options) {
  const char *path = scratch_path(name);
  Finished match = shell_run("syrtis match --record %s %s", path, options);
  ck_assert_msg(!match.status, "%s", match.err);
  return path;
}

const char *recorded_rover(void) {
  return recorded("rover.jsonl.gz", "--lockstep --bot field tests/recording/dash.json");
}

const char *lines_of(const char *path) {
  return shell_run("gzip -dc < %s", path).out;
}

const char *edited(const char *lines, const char *old, const char *replacement) {
  const char *found = strstr(strstr(lines, "\n{\"stage\""), old);
  ck_assert_msg(found != NULL, "no %s to edit", old);
  return formatted("%.*s%s%s", (int)(found - lines), lines, replacement, found + strlen(old));
}

const char *resealed(const char *lines) {
  size_t length = (size_t)(strstr(lines, "{\"crc32\"") - lines);
  return formatted("%.*s" RECORDING_SEAL, (int)length, lines,
                   crc32_z(0, (const Bytef *)lines, length));
}

const char *verify_error(Span bytes) {
  Recording recording;
  Error error;
  bool agrees = recording_parse(&recording, bytes, &error) && recording_verify(&recording, &error);
  recording_free(&recording);
  return agrees ? "" : formatted("%s", error.message);
}
