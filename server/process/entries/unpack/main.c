/* syrtis-unpack FOLDER: opens the archives in the folder. It is a program of its own because it
 * reads untrusted bytes, and so runs in the sandbox, and because libarchive would slow every start
 * of syrtis. */
#include "common/base/text.h"
#include "server/process/entries/unpack.h"
#include "server/process/entries/unpack/archives.h"

#include <locale.h>
#include <stdio.h>

int main(int argc, char **argv) {
  if (argc != 2 || argv[1][0] == '-') {
    fputs("syrtis-unpack is a part of syrtis, which starts it on an entry's archives.\n", stderr);
    return 2;
  }
  /* libarchive gives names in the locale's encoding, or not at all. */
  setlocale(LC_CTYPE, "C.UTF-8");
  Problem problem;
  if (archives_open_all(argv[1], &problem))
    return UNPACK_DONE;
  Text reason = {0};
  text_add_printable(&reason, span_trim(span_of(problem.error.message)));
  fprintf(stderr, "%s\n", text_string(&reason));
  text_free(&reason);
  return problem.is_arenas ? UNPACK_CANNOT_WRITE : UNPACK_REFUSED;
}
