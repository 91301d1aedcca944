#include "server/cli/entry_table.h"

#include "common/base/alloc.h"
#include "server/support/columns.h"
#include "server/support/json_writer.h"

void entry_table_add_text(Text *out, const EntryList *list) {
  Columns columns = {.alignment = "lll"};
  size_t refused = 0;
  for (const Entry *entry = list->entries; entry < list->entries + list->count; entry++) {
    const char *refusal = entry->bot->refusal;
    char *detail = alloc_format("%s%s%s", refusal ? refusal : entry->summary,
                                entry->note ? "; it " : "", entry->note ? entry->note : "");
    columns_add(&columns, entry->bot->label);
    columns_add(&columns, refusal ? "REFUSED" : "runs");
    columns_add(&columns, detail);
    refused += refusal != NULL;
    free(detail);
  }
  columns_finish(&columns, out);
  text_format(out, "\n%zu can play, %zu cannot.\n", list->count - refused, refused);
}

void entry_table_add_json(Text *out, const EntryList *list) {
  for (const Entry *entry = list->entries; entry < list->entries + list->count; entry++) {
    json_begin_object(out, NULL);
    json_write_string(out, "bot", entry->bot->label);
    json_write_string(out, "runs", entry->bot->refusal ? NULL : entry->summary);
    json_write_string(out, "reason", entry->bot->refusal);
    json_write_string(out, "note", entry->note);
    json_write_string(out, "log", entry->log.length ? entry->log.data : NULL);
    json_end_line(out);
  }
}
