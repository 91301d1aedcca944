/* How syrtis-unpack ends. After a failure its last line says why. */
#pragma once

enum { UNPACK_DONE, UNPACK_REFUSED = 3, UNPACK_CANNOT_WRITE = 4 };
