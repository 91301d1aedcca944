#include "server/library/adapter.h"
#include "server/library/call.h"

#include <strings.h>

#define X(name) extern const Adapter name##_adapter;
ADAPTER_LIST
#undef X

#define X(name) &name##_adapter,
static const Adapter *const adapters[] = {ADAPTER_LIST};
#undef X

const Adapter *adapter_named(const char *name, Error *error) {
  for (size_t i = 0; i < COUNT_OF(adapters); i++)
    if (!strcasecmp(name, adapters[i]->game.name))
      return adapters[i];
  Text names = {0};
  for (size_t i = 0; i < COUNT_OF(adapters); i++)
    text_add_listed(&names, adapters[i]->game.name);
  error_set(error, "the library has no game %s; it has: %s", span_quote(span_of(name)).text,
            text_string(&names));
  text_free(&names);
  return NULL;
}

bool adapter_check_actions(const Adapter *adapter, const double *actions, size_t count,
                           Error *error) {
  const SyrtisGame *game = &adapter->game;
  for (size_t row = 0; row < count; row++) {
    for (int i = 0; i < game->action_size; i++) {
      double value = *actions++;
      int choices = game->action_choices[i];
      if (!choices && !isfinite(value))
        return FAIL(error, "action %zu has %g at index %d, which takes a finite number", row, value,
                    i);
      if (choices && !(value >= 0 && value < choices && value == (int)value))
        return FAIL(error, "action %zu has %g at index %d, which takes a whole number from 0 to %d",
                    row, value, i, choices - 1);
    }
  }
  return true;
}

const char *syrtis_version(void) {
  return SYRTIS_VERSION;
}

const SyrtisGame *syrtis_game_at(size_t index) {
  return index < COUNT_OF(adapters) ? &adapters[index]->game : NULL;
}

const SyrtisGame *syrtis_game_named(const char *name, SyrtisError *error) {
  BEGIN_CALL(error, NULL);
  const Adapter *adapter = adapter_named(name, &call.error);
  return adapter ? &adapter->game : NULL;
}
