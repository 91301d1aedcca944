/* What the writer and the reader of recordings agree on. docs/recordings.md has the format. */
#pragma once

#define RECORDING_SIGNATURE "{\"format\":\"syrtis-recording\","
#define RECORDING_EXTENSION ".jsonl.gz"
/* The last line, which holds the CRC-32 of all that comes before it. */
#define RECORDING_SEAL "{\"crc32\":\"%08lx\"}\n"

enum {
  RECORDING_VERSION = 1,
  RECORDING_SIZE_LIMIT = 256 << 20,    /* inflated */
  RECORDING_DRAWING_LIMIT = 128 << 20, /* drawings are left out once a recording is this long */
  RECORDING_VALUE_LIMIT = 1 << 20,     /* JSON values in one line */
};
