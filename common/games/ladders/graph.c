#include "common/games/ladders/graph.h"

#include "common/base/alloc.h"
#include "common/base/random.h"

enum { NUMBER_BITS = 20, NUMBER_MASK = (1 << NUMBER_BITS) - 1, ALPHABET = 26 };
_Static_assert((int)WORD_COUNT_LIMIT < NUMBER_MASK, "a word's number must fit");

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

static uint64_t hash_of(Span word) {
  Random hash = {0};
  for (size_t place = 0; place < word.length; place++)
    hash.state = hash.state * 131 + (uint8_t)word.data[place];
  return random_next(&hash);
}

/* Above a word's number plus one, a slot has some bits of its hash. So a search seldom reads the
 * spelling of another word, which in a large list would miss the cache. */
static uint32_t slot_value(uint64_t hash, int word) {
  return (uint32_t)(hash >> 32) << NUMBER_BITS | (uint32_t)(word + 1);
}

static int word_in(uint32_t slot) {
  return (int)(slot & NUMBER_MASK) - 1;
}

/* The word's slot, or the empty one for it. */
static uint32_t *find_slot(const WordGraph *graph, Span word, uint64_t hash) {
  for (size_t at = hash;; at++) {
    uint32_t *slot = &graph->slots[at & (graph->slot_count - 1)];
    if (!*slot || (*slot == slot_value(hash, word_in(*slot)) &&
                   !word_differences(word, word_graph_spelling(graph, word_in(*slot)))))
      return slot;
  }
}

static void grow_slots(WordGraph *graph) {
  graph->slot_count = graph->slot_count ? 4 * graph->slot_count : 128;
  free(graph->slots);
  graph->slots = NEW(uint32_t, graph->slot_count);
  for (int word = 0; word < graph->count; word++) {
    uint64_t hash = hash_of(word_graph_spelling(graph, word));
    *find_slot(graph, word_graph_spelling(graph, word), hash) = slot_value(hash, word);
  }
}

bool word_graph_add(WordGraph *graph, Span word) {
  graph->letters = (int)word.length;
  if (2 * (size_t)graph->count >= graph->slot_count)
    grow_slots(graph);
  uint64_t hash = hash_of(word);
  uint32_t *slot = find_slot(graph, word, hash);
  if (*slot)
    return false;
  *slot = slot_value(hash, graph->count++);
  text_add_span(&graph->spellings, word);
  return true;
}

int word_graph_find(const WordGraph *graph, Span word) {
  if (!graph->count || word.length != (size_t)graph->letters)
    return NO_WORD;
  return word_in(*find_slot(graph, word, hash_of(word)));
}

/* For sorting, each word is packed into `width` limbs: its number, and then its letters. */
typedef struct PackedWords {
  uint64_t *limbs, *spare;
  size_t width, count;
} PackedWords;

enum { LETTER_BITS = 5, LETTER_MASK = (1 << LETTER_BITS) - 1, LIMB_BITS = 12 * LETTER_BITS };

typedef struct LetterField {
  size_t limb;
  int shift;
} LetterField;

static LetterField field_of(int place) {
  int bit = NUMBER_BITS + place * LETTER_BITS;
  return (LetterField){bit / LIMB_BITS, bit % LIMB_BITS};
}

static PackedWords pack(const WordGraph *graph) {
  size_t width = field_of(graph->letters - 1).limb + 1, count = graph->count;
  PackedWords words = {NEW(uint64_t, count * width), NEW(uint64_t, count * width), width, count};
  const char *letter = graph->spellings.data;
  for (size_t word = 0; word < count; word++) {
    uint64_t *limbs = words.limbs + word * width;
    limbs[0] = word;
    for (int place = 0; place < graph->letters; place++)
      limbs[field_of(place).limb] |= (uint64_t)(*letter++ - 'a') << field_of(place).shift;
  }
  return words;
}

/* A stable counting sort. */
static void sort_by_letter(PackedWords *words, LetterField field) {
  size_t width = words->width, size = words->count * width, starts[ALPHABET + 1] = {0};
  uint64_t *from = words->limbs, *to = words->spare;
  for (size_t at = field.limb; at < size; at += width)
    starts[(from[at] >> field.shift & LETTER_MASK) + 1] += width;
  for (int letter = 1; letter < ALPHABET; letter++)
    starts[letter] += starts[letter - 1];
  for (size_t at = 0; at < size; at += width) {
    size_t *start = &starts[from[at + field.limb] >> field.shift & LETTER_MASK];
    for (size_t limb = 0; limb < width; limb++)
      to[(*start)++] = from[at + limb];
  }
  words->limbs = to;
  words->spare = from;
}

static bool agree_but_for(const uint64_t *a, const uint64_t *b, size_t width, LetterField field) {
  uint64_t differences = 0;
  for (size_t limb = 0; limb < width; limb++)
    differences |= (a[limb] ^ b[limb]) & ~(limb ? 0 : (uint64_t)NUMBER_MASK) &
                   ~(limb == field.limb ? (uint64_t)LETTER_MASK << field.shift : 0);
  return !differences;
}

/* The words are sorted by all their other letters, so each ring's stand together. */
static void link_rings(WordGraph *graph, const PackedWords *words, int place) {
  const uint64_t *word = words->limbs, *end = word + words->count * words->width;
  while (word < end) {
    const uint64_t *first = word;
    int ring[ALPHABET], size = 0;
    do {
      int number = (int)(*word & NUMBER_MASK), at = size++;
      for (; at && ring[at - 1] > number; at--)
        ring[at] = ring[at - 1];
      ring[at] = number;
      word += words->width;
    } while (word < end && agree_but_for(first, word, words->width, field_of(place)));
    for (int i = 0; size > 1 && i < size; i++)
      graph->rings[ring[i] * graph->letters + place] = ring[(i ? i : size) - 1];
  }
}

/* A radix sort that goes round the places: after all but one, the words are in order for that one's
 * rings, and one more pass readies them for the next. Unlike a hash table, it reads memory in
 * order, which is several times faster on a list that outgrows the cache. */
void word_graph_link(WordGraph *graph) {
  if (graph->rings || !graph->count)
    return;
  int *ring = graph->rings = NEW(int, graph->spellings.length);
  for (int word = 0; word < graph->count; word++)
    for (int place = 0; place < graph->letters; place++)
      *ring++ = word;
  PackedWords words = pack(graph);
  for (int place = 1; place < graph->letters; place++)
    sort_by_letter(&words, field_of(place));
  for (int place = 0; place < graph->letters; place++) {
    if (place)
      sort_by_letter(&words, field_of(place - 1));
    link_rings(graph, &words, place);
  }
  free(words.limbs);
  free(words.spare);
}

void word_graph_free(WordGraph *graph) {
  text_free(&graph->spellings);
  free(graph->slots);
  free(graph->rings);
}
