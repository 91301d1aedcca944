#include "server/games/platformer/tiled/contents.h"
#include "server/support/columns.h"

static const char *const remark_texts[REMARK_COUNT] = {
    [REMARK_OUTSIDE] = "outside the map, left out",
    [REMARK_COVERED] = "tiles under something else",
    [REMARK_MOVED] = "moved to a free tile",
    [REMARK_NO_ROOM] = "without a free tile, left out",
    [REMARK_NOT_FIRST] = "after the first, left out",
    [REMARK_NO_PATH] = "without a line to follow, made ledges",
    [REMARK_STRAIGHTENED] = "with the line made straight",
    [REMARK_ODD_PROPERTY] = "with a speed or width that cannot be used",
};

static void describe_fate(const Group *group, Text *fate) {
  if (!is_kept(group->meaning)) {
    text_format(fate, "left out: %s", group->reason ? group->reason : "scenery");
    return;
  }
  text_add(fate, tiled_meaning_names[group->meaning]);
  if (group->reason)
    text_format(fate, ", as %s", group->reason);
  for (int remark = 0; remark < REMARK_COUNT; remark++)
    if (group->remarks[remark])
      text_format(fate, "; %lld %s", (long long)group->remarks[remark], remark_texts[remark]);
}

void tiled_report(const Contents *contents, Text *out) {
  Columns table = {.alignment = "llrll"};
  text_add(&table.cells, "Layer\nClass or name\n\n\nBecame\n");
  Text fate = {0};
  for (size_t i = 0; i < contents->group_count; i++) {
    const Group *group = &contents->groups[i];
    columns_add(&table, group->layer);
    columns_add(&table, group->name);
    if (group->unit)
      text_format(&table.cells, "%lld\n%s%s\n", (long long)group->count, group->unit,
                  group->count == 1 ? "" : "s");
    else
      text_add(&table.cells, "\n\n");
    text_truncate(&fate, 0);
    describe_fate(group, &fate);
    columns_add(&table, fate.data);
  }
  text_free(&fate);
  columns_finish(&table, out);
}
