#include "common/games/ladders/graph.h"

#include "common/base/alloc.h"
#include "common/base/random.h"

enum { NO_PLACE = -1, PREFETCH_AHEAD = 16 };

bool word_is_plain(Span word) {
  for (size_t i = 0; i < word.length; i++)
    if (word.data[i] < 'a' || word.data[i] > 'z')
      return false;
  return word.length && word.length <= WORD_LETTER_LIMIT;
}

int word_differences(Span a, Span b) {
  int count = 0;
  for (size_t i = 0; i < a.length; i++)
    count += a.data[i] != b.data[i];
  return count;
}

static size_t first_slot(const WordGraph *graph, Span word, int blank) {
  Random hash = {0};
  for (int place = 0; place < graph->letters; place++)
    hash.state = hash.state * 131 + (place == blank ? 0 : (uint8_t)word.data[place]);
  return random_next(&hash) & (graph->slot_count - 1);
}

/* A large list's slots are not in the cache, so a pass over its words asks for them early. */
static void prefetch_slot(const WordGraph *graph, const int *slots, int word, int blank) {
  if (word + PREFETCH_AHEAD < graph->count)
    __builtin_prefetch(
        &slots[first_slot(graph, word_graph_spelling(graph, word + PREFETCH_AHEAD), blank)]);
}

/* The slot of the word that matches everywhere but at `blank`, or the empty one for it. */
static int *find_slot(const WordGraph *graph, int *slots, Span word, int blank) {
  for (size_t at = first_slot(graph, word, blank);; at++) {
    int *slot = &slots[at & (graph->slot_count - 1)];
    if (*slot == NO_WORD)
      return slot;
    Span other = word_graph_spelling(graph, *slot);
    int place = 0;
    while (place < graph->letters && (place == blank || other.data[place] == word.data[place]))
      place++;
    if (place == graph->letters)
      return slot;
  }
}

static void fill_with_none(int *items, size_t count) {
  memset(items, 0xff, count * sizeof *items);
}

static void grow_slots(WordGraph *graph) {
  graph->slot_count = graph->slot_count ? 4 * graph->slot_count : 64;
  free(graph->slots);
  graph->slots = NEW(int, graph->slot_count);
  fill_with_none(graph->slots, graph->slot_count);
  for (int word = 0; word < graph->count; word++) {
    prefetch_slot(graph, graph->slots, word, NO_PLACE);
    *find_slot(graph, graph->slots, word_graph_spelling(graph, word), NO_PLACE) = word;
  }
}

bool word_graph_add(WordGraph *graph, Span word) {
  graph->letters = (int)word.length;
  if (2 * (size_t)graph->count >= graph->slot_count)
    grow_slots(graph);
  int *slot = find_slot(graph, graph->slots, word, NO_PLACE);
  if (*slot != NO_WORD)
    return false;
  *slot = graph->count++;
  text_add_span(&graph->spellings, word);
  return true;
}

int word_graph_find(const WordGraph *graph, Span word) {
  if (!graph->count || word.length != (size_t)graph->letters)
    return NO_WORD;
  return *find_slot(graph, graph->slots, word, NO_PLACE);
}

void word_graph_link(WordGraph *graph) {
  if (graph->rings || !graph->count)
    return;
  graph->rings = NEW(int, graph->spellings.length);
  int *firsts = NEW(int, graph->slot_count);
  for (int place = 0; place < graph->letters; place++) {
    int *rings = graph->rings + place;
    fill_with_none(firsts, graph->slot_count);
    for (int word = 0; word < graph->count; word++) {
      prefetch_slot(graph, firsts, word, place);
      int *first = find_slot(graph, firsts, word_graph_spelling(graph, word), place);
      if (*first == NO_WORD)
        *first = word;
      rings[word * graph->letters] = rings[*first * graph->letters];
      rings[*first * graph->letters] = word;
    }
  }
  free(firsts);
}

void word_graph_free(WordGraph *graph) {
  text_free(&graph->spellings);
  free(graph->slots);
  free(graph->rings);
}

/* Wipes only what the last flood touched, so that a short one costs little on a large graph. */
static void drain(WordFlood *flood, int word_count) {
  for (int i = 0; i < flood->reached; i++) {
    flood->steps[flood->order[i]] = -1;
    flood->rings_seen[flood->order[i]] = 0;
  }
  flood->reached = 0;
  if (flood->capacity >= word_count)
    return;
  word_flood_free(flood);
  flood->steps = NEW(int, word_count);
  flood->order = NEW(int, word_count);
  flood->rings_seen = NEW(uint32_t, word_count);
  flood->capacity = word_count;
  fill_with_none(flood->steps, word_count);
}

void word_flood(WordFlood *flood, const WordGraph *graph, int origin, int goal, int step_limit) {
  drain(flood, graph->count);
  flood->steps[origin] = 0;
  flood->order[flood->reached++] = origin;
  for (int next = 0; next < flood->reached; next++) {
    int word = flood->order[next];
    if (flood->steps[word] == step_limit || (goal != NO_WORD && flood->steps[goal] >= 0))
      return;
    for (int place = 0; place < graph->letters; place++) {
      uint32_t ring = UINT32_C(1) << place;
      for (int other = word; !(flood->rings_seen[other] & ring);
           other = graph->rings[other * graph->letters + place]) {
        flood->rings_seen[other] |= ring;
        if (flood->steps[other] < 0) {
          flood->steps[other] = flood->steps[word] + 1;
          flood->order[flood->reached++] = other;
        }
      }
    }
  }
}

void word_flood_free(WordFlood *flood) {
  free(flood->steps);
  free(flood->order);
  free(flood->rings_seen);
}
