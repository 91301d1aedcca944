#include "server/support/signatures.h"

#include <endian.h>
#include <stdint.h>
#include <stdio.h>

/* The start of an SQLite file. */
typedef struct Header {
  uint8_t name_and_page_size[18];
  uint8_t write_version; /* 2 with a write-ahead log */
  uint8_t others[49];
  uint32_t application_id;
} Header;

static bool read_header(const char *path, Header *header) {
  FILE *file = fopen(path, "rbe");
  bool found = file && fread(header, sizeof *header, 1, file) &&
               be32toh(header->application_id) == STORE_APPLICATION_ID;
  if (file)
    fclose(file);
  return found;
}

bool store_has_signature(const char *path) {
  Header header;
  return read_header(path, &header);
}

bool store_keeps_log(const char *path) {
  Header header;
  return read_header(path, &header) && header.write_version == 2;
}
