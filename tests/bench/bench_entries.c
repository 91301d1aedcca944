/* Installing and playing an entry of many files, beside copying and removing it with cp and rm. */
#include "common/base/geometry.h"
#include "tests/support/shell.h"

#include <stdio.h>

enum { FILES_IN_FOLDER = 50, FILE_BYTES = 2000, MORE_TRIALS = 20 };

static double seconds_of(const char *command) {
  double start = seconds_now();
  Finished finished = shell_run("cd %s && %s", scratch_path(""), command);
  if (finished.status)
    give_up("%s: %s", command, finished.err);
  return seconds_now() - start;
}

/* The better of two, since the disk may still be busy with what came before. */
static double play(const char *entry, int trials) {
  const char *command =
      formatted("syrtis match --lockstep -j 1 --seeds %d --bot %s ladders/pets", trials, entry);
  return lesser(seconds_of(command), seconds_of(command));
}

static void measure(int files) {
  const char *entry = formatted("entry-%d", files);
  const char *contents = repeated("x", FILE_BYTES);
  for (int i = 0; i < files; i++)
    scratch_file(formatted("%s/lib/%d/%d.txt", entry, i / FILES_IN_FOLDER, i), contents);
  scratch_file(formatted("%s/run", entry), "#!/bin/sh\nexec syrtis-bot \"$@\"\n");
  seconds_of(formatted("tar -czf %s.tgz %s", entry, entry));
  double folder = play(entry, 1);
  double further = (play(entry, 1 + MORE_TRIALS) - folder) / MORE_TRIALS;
  double archive = play(formatted("%s.tgz", entry), 1);
  double plain = seconds_of(formatted("cp -r %s copy && rm -r copy", entry));
  printf("%5d files: a match of one trial takes %.2f s, or %.2f s from an archive, and each "
         "further trial %.2f s; cp and rm take %.2f s\n",
         files, folder, archive, further, plain);
}

int main(void) {
  measure(1000);
  measure(10000);
  return 0;
}
