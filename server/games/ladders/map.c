/* Reads word lists and word-ladder maps. */
#include "common/base/alloc.h"
#include "common/games/ladders/flood.h"
#include "server/games/ladders/world.h"

#include <ctype.h>

#define SYSTEM_DICTIONARY "/usr/share/dict/words"

/* `buffer` has room for the longest word. Anything longer comes back as it is. */
static Span lower_case(Span word, char *buffer) {
  if (word.length > WORD_LETTER_LIMIT)
    return word;
  for (size_t i = 0; i < word.length; i++)
    buffer[i] = (char)tolower((unsigned char)word.data[i]);
  return (Span){buffer, word.length};
}

/* The 12dicts lists mark some words with a sign, and they still count. */
static Span word_of_line(Span line) {
  Span word = span_trim(line);
  word.length -=
      word.length && (word.data[word.length - 1] == '%' || word.data[word.length - 1] == '!');
  return word;
}

/* A dictionary gives capitals to names, which are no words here. But where nearly every line has
 * them, they are only the list's habit. */
static bool capitals_are_habit(Span text) {
  enum { NEARLY_ALL = 10 /* lines with a capital for each without */ };
  int64_t capital = 0;
  int64_t small = 0;
  for (Span line; span_line(&text, &line);) {
    line = span_trim(line);
    capital += line.length && isupper((unsigned char)line.data[0]);
    small += line.length && islower((unsigned char)line.data[0]);
  }
  return capital > NEARLY_ALL * small;
}

static int read_word_file(Json where, Span text, Lexicon *lexicon) {
  bool fold = capitals_are_habit(text);
  int skipped = 0;
  char buffer[WORD_LETTER_LIMIT];
  Error error;
  for (Span line; span_line(&text, &line);) {
    Span word = fold ? lower_case(word_of_line(line), buffer) : word_of_line(line);
    if (!word_is_plain(word)) {
      skipped += word.length > 0;
    } else if (!lexicon_add(lexicon, word, &error)) {
      json_fail(where, "%s", error.message);
      break;
    }
  }
  if (!lexicon->count)
    json_fail(where, "the word list needs one word a line, in the letters a to z");
  return skipped;
}

int ladders_read_words(Json object, MapFiles *files, Lexicon *lexicon) {
  Json words = json_find(object, "words");
  if (!cJSON_IsArray(words.item)) {
    Json where = words.item ? words : object;
    const char *path = json_string_or(object, "words", SYSTEM_DICTIONARY);
    return read_word_file(where, map_file(files, where, path), lexicon);
  }
  char buffer[WORD_LETTER_LIMIT];
  Error error;
  json_length(words, 2, WORD_COUNT_LIMIT);
  JSON_EACH (word, words)
    if (!lexicon_add(lexicon, lower_case(span_trim(span_of(json_as_string(word))), buffer), &error))
      json_fail(word, "%s", error.message);
  return 0;
}

static const WordGraph *read_end(Json value, Lexicon *lexicon, int *number) {
  char buffer[WORD_LETTER_LIMIT];
  Error error;
  Span word = lower_case(span_trim(span_of(json_as_string(value))), buffer);
  const WordGraph *graph = lexicon_find(lexicon, word, number, &error);
  if (!graph)
    json_fail(value, "%s", error.message);
  return graph;
}

static void read_puzzle(Json object, LaddersMap *map, WordFlood *flood, LadderPuzzle *puzzle) {
  puzzle->graph = read_end(json_get(object, "from"), &map->lexicon, &puzzle->from);
  const WordGraph *other = read_end(json_get(object, "to"), &map->lexicon, &puzzle->to);
  if (other != puzzle->graph)
    json_fail(object, "the two words differ in length");
  if (!json_ok(object))
    return;
  word_flood_between(flood, puzzle->graph, puzzle->from, puzzle->to);
  puzzle->shortest = flood->steps[puzzle->to];
  if (puzzle->shortest < 0)
    json_fail(object, "no ladder joins the two words in this word list");
  else if (!puzzle->shortest)
    json_fail(object, "the two words are the same");
  else if (puzzle->shortest > map->step_limit)
    json_fail(object, "the shortest ladder has %d steps, and \"step_limit\" is %d",
              puzzle->shortest, map->step_limit);
}

void *ladders_load(Json root, MapFiles *files, MapFacts *facts) {
  LaddersMap *map = NEW(LaddersMap, 1);
  map->skipped_lines = ladders_read_words(root, files, &map->lexicon);
  map->step_limit =
      (int)json_integer_or(root, "step_limit", 1, LADDER_STEP_LIMIT, LADDER_DEFAULT_STEP_LIMIT);
  Json puzzles = json_get(root, "puzzles");
  map->puzzles = NEW(LadderPuzzle, json_length(puzzles, 1, LADDER_PUZZLE_LIMIT));
  WordFlood flood = {0};
  JSON_EACH (puzzle, puzzles)
    read_puzzle(puzzle, map, &flood, &map->puzzles[map->puzzle_count++]);
  word_flood_free(&flood);
  facts->runs = map->puzzle_count;
  facts->worst_score = ladders_miss_score(map);
  return map;
}

void ladders_free_map(void *opaque) {
  LaddersMap *map = opaque;
  lexicon_free(&map->lexicon);
  free(map->puzzles);
  free(map);
}
