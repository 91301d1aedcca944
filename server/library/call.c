#include "server/library/call.h"

#include <errno.h>
#include <string.h>

_Static_assert(sizeof(SyrtisError) == sizeof(Error), "one is copied to the other");

/* The "C" locale is a static object, which needs no freeing. */
void library_call_begin(Call *call, SyrtisError *reported) {
  call->reported = reported;
  call->error.message[0] = '\0';
  call->host_locale = uselocale(newlocale(LC_ALL_MASK, "C", (locale_t)0));
  alloc_guard_begin(&call->guard);
  errno = 0;
}

void library_call_end(Call *call) {
  /* cJSON allocates for itself, and reports a failure as bad syntax. */
  if (call->error.message[0] && errno == ENOMEM)
    error_set(&call->error, "out of memory");
  alloc_guard_end(&call->guard);
  uselocale(call->host_locale);
  if (call->reported && call->error.message[0])
    memcpy(call->reported->message, call->error.message, strlen(call->error.message) + 1);
}
