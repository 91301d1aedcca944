#include "server/cli/own_bot.h"

#include "server/cli/install_options.h"

const Bot *own_bot_prepare(OwnBot *own, const char *spec, Error *error) {
  *own = (OwnBot){.entries = {.options = install_options_unconfined(&(JobOptions){0})}};
  bool ready = bot_list_parse(&own->list, &(StringList){.items = &spec, .count = 1}, error) &&
               entry_list_prepare(&own->entries, &own->list, error);
  return ready ? own->list.bots : NULL;
}

void own_bot_free(OwnBot *own) {
  entry_list_free(&own->entries);
  bot_list_free(&own->list);
}
