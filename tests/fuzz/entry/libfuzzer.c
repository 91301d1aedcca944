/* libFuzzer's way in. The program's name picks the target, and its last argument is the corpus. */
#include "server/support/file.h"
#include "tests/fuzz/targets.h"
#include "tests/support/paths.h"

#include <signal.h>

int LLVMFuzzerInitialize(const int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static const FuzzTarget *target = fuzz_targets;

static void save_sample(void *folder, Span sample) {
  static int count;
  Error error;
  if (!file_write(formatted("%s/sample-%d", (char *)folder, ++count), sample, &error))
    give_up("%s", error.message);
}

int LLVMFuzzerInitialize(const int *argc, char ***argv) {
  signal(SIGPIPE, SIG_IGN);
  const char *name = keep(file_stem((*argv)[0]));
  while (target->name && strcmp(target->name, name) != 0)
    target++;
  if (!target->name)
    give_up("there is no fuzz target named %s", name);
  char *corpus = (*argv)[*argc - 1];
  if (file_is_folder(corpus))
    target->make_samples(save_sample, corpus);
  return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  Error error;
  target->run((Span){(const char *)data, size}, &error);
  return 0;
}
