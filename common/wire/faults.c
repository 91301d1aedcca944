#include "common/wire/faults.h"

#include "common/base/alloc.h"

#include <string.h>

const char *fault_named(const char *name) {
  static const char *const faults[] = {FAULT_ILLEGAL,  FAULT_FLOOD,        FAULT_NOT_READING,
                                       FAULT_TOO_SLOW, FAULT_NO_START,     FAULT_DISCONNECTED,
                                       FAULT_LIMIT,    FAULT_NOT_INSTALLED};
  for (size_t i = 0; name && i < COUNT_OF(faults); i++)
    if (!strcmp(name, faults[i]))
      return faults[i];
  return NULL;
}
