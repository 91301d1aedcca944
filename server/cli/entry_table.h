/* What `tournament --dry-run` prints: each entry, and what would run or why nothing would. */
#pragma once

#include "server/process/entries/entry_list.h"

void entry_table_add_text(Text *out, const EntryList *list);
/* A line for each entry. */
void entry_table_add_json(Text *out, const EntryList *list);
