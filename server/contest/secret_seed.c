#include "server/contest/secret_seed.h"

#include "server/net/secret.h"
#include "server/results/settings.h"

#include <stdlib.h>

/* A sum, since shards may name their maps in any order. */
static uint64_t derive(const Fingerprint *field, const MapList *maps) {
  uint64_t seed = 0;
  for (size_t i = 0; i < maps->count; i++) {
    Digest digest = digest_start();
    digest_add(&digest, span_of(field->hex));
    digest_add(&digest, span_of(maps->maps[i]->name));
    digest_add(&digest, span_of(map_fingerprint(maps->maps[i]).hex));
    seed += fingerprint_number(digest_finish(&digest));
  }
  return seed;
}

/* Each map's own, since in Syrtis 0.1.0 a recording that served as a map brought its seed. */
static bool keep_stored_seeds(Store *store, const MapList *maps, Error *error) {
  for (size_t i = 0; i < maps->count; i++)
    if (!settings_first_seed(store, maps->maps[i]->name, &maps->maps[i]->recorded_seed, error))
      return false;
  return true;
}

bool secret_seed_settle(Store *store, PlayOptions *play, const MapList *maps,
                        const Fingerprint *field, Error *error) {
  if (play->seed.given)
    return true;
  Seed any;
  if (!settings_secret_seed(store, &play->seed, error) ||
      !settings_first_seed(store, "", &any, error))
    return false;
  play->seed_is_secret = play->seed.given || !any.given;
  if (play->seed.given)
    return true;
  if (any.given)
    return keep_stored_seeds(store, maps, error);
  play->seed = (Seed){field ? derive(field, maps) : 0, true};
  return (field || secret_fill(&play->seed.value, sizeof play->seed.value, error)) &&
         settings_keep_secret_seed(store, play->seed.value, error);
}
