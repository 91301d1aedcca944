/* Finds entries whose results are identical throughout, as those of a copied bot are. */
#pragma once

#include "server/results/standings.h"

/* Of one result. An entry's `results_hash` is the sum of these, which leaves out who the opponents
 * were: two copies each meet the other, and not themselves. */
uint64_t twins_hash(int64_t map, int64_t seed, int seat, int64_t runs_crc);

/* What a store keeps of a seat's runs for that. */
int64_t twins_crc(Span runs_json);

/* Sets each entry's `twin`, once the entries are in their final order. */
void twins_link(Standings *standings);
