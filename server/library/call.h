/* The way into the library: the host keeps its process and its locale. */
#pragma once

#include "common/base/alloc.h"
#include "common/base/error.h"
#include "server/library/syrtis.h"

#include <locale.h>

typedef struct Call {
  AllocGuard guard;
  locale_t host_locale;
  Error error;
  SyrtisError *reported;
} Call;

void library_call_begin(Call *call, SyrtisError *reported);
void library_call_end(Call *call);

/* Opens a public function that allocates, or reads or writes numbers as text. It declares `call`,
 * whose error reaches the caller on return. Out of memory, the function gives `failure`. */
#define BEGIN_CALL(reported, failure)                                                              \
  __attribute__((cleanup(library_call_end))) Call call;                                            \
  library_call_begin(&call, (reported));                                                           \
  if (setjmp(call.guard.escape))                                                                   \
  return error_set(&call.error, "out of memory"), (failure)
