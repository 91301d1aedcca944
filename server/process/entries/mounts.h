/* The files and folders of a sandbox. {0} shows nothing. */
#pragma once

#include "server/support/paths.h"

/* Of two at one path, the later kind is made later. */
typedef enum MountKind {
  MOUNT_SHOWN, /* read-only */
  MOUNT_WRITABLE,
  MOUNT_HIDDEN,  /* within something shown */
  MOUNT_FROZEN,  /* a folder whose changes stay in memory, or a read-only file */
  MOUNT_SCRATCH, /* an empty folder in memory */
  MOUNT_LINK,
  MOUNT_FOLDER, /* only to pass through */
} MountKind;

typedef struct Mount {
  MountKind kind;
  char *path;
  char *source; /* outside the sandbox, or a link's target */
} Mount;

typedef struct Mounts {
  Mount *items;
  size_t count, capacity;
} Mounts;

void mounts_add(Mounts *visible, MountKind kind, const char *path, const char *source);
void mounts_add_all(Mounts *visible, const Mounts *other);
void mounts_free(Mounts *visible);

/* Makes `path` lead where it leads outside, by way of the same links. It shows nothing there. */
void mounts_lead_to(Mounts *visible, const char *path);

/* mounts_lead_to(), and shows what is there, if anything. */
void mounts_show(Mounts *visible, const char *path);

/* Shows a `bin` or `shims` folder with what its programs need: /opt/node/bin with /opt/node/lib. */
void mounts_show_toolchain(Mounts *visible, const char *programs_folder);

/* `path` is resolved. */
bool mounts_shows(const Mounts *visible, const char *path);

/* Appends bubblewrap's arguments. It sorts the mounts. */
void mounts_add_arguments(Mounts *visible, long long scratch_bytes, Strings *arguments);
