/* The files of an entry that is a command: what its sandbox shows, and what makes it "changed".
 * The steps are taken in this order, each for the whole field before the next, since what one
 * entry claims is a secret from the others. */
#pragma once

#include "server/process/entries/sandbox.h"

typedef struct Belongings {
  Strings programs;  /* the scripts and programs that it runs, but for those that all may */
  Strings arguments; /* the other files and folders that it names, as it spells them */
  Strings folders;   /* that are its own, and shown whole */
  Strings files;     /* whose contents count, in a fixed order */
  Strings withheld;  /* arguments that are secrets */
  Mounts visible;
} Belongings;

void belongings_find_programs(Belongings *own, const char *command, const Sandbox *sandbox);
void belongings_find_folders(Belongings *own, const Sandbox *sandbox, const Secrets *secrets);
void belongings_find_rest(Belongings *own, const Sandbox *sandbox, const Secrets *secrets);

void belongings_free(Belongings *own);
