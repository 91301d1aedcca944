#include "server/results/cross_table.h"

#include "common/base/alloc.h"
#include "server/results/query.h"
#include "server/support/json_writer.h"

typedef struct Reader {
  CrossTable *table;
  Store *store;
  const Standings *standings;
  Text field; /* the entries that play the map that is being read, as a JSON array */
} Reader;

typedef struct Player {
  size_t place;
  double score;
} Player;

#define TRIALS_OF_FIELD                                                                            \
  "FROM seeds CROSS JOIN trials ON map_name = ?1 AND map = ?2 AND trials.seed = seeds.seed "       \
  "AND first_entry IN (SELECT value FROM json_each(?3)) "

/* From the entry's id at `column`, and its score after it. */
static Player read_player(const Reader *reader, sqlite3_stmt *row, int column) {
  const Standing *entry = standings_find(reader->standings, sqlite3_column_int64(row, column));
  return (Player){(size_t)(entry - reader->standings->entries),
                  sqlite3_column_double(row, column + 1)};
}

static void add_game(const CrossTable *table, Player a, Player b) {
  records_add_game(cross_table_at(table, a.place, b.place), a.score,
                   cross_table_at(table, b.place, a.place), b.score);
}

static void read_duels(Reader *reader, const StandingsMap *map) {
  sqlite3_stmt *row = query_start(
      reader->store,
      "SELECT first_entry, a.score, second_entry, b.score " TRIALS_OF_FIELD
      "AND +second_entry IN (SELECT value FROM json_each(?3)) "
      "CROSS JOIN seats a INDEXED BY seats_for_standings ON a.trial = id AND a.seat = 0 "
      "CROSS JOIN seats b INDEXED BY seats_for_standings ON b.trial = id AND b.seat = 1",
      "sis", map->stored_name, map->id, reader->field.data);
  while (query_next(reader->store, row))
    add_game(reader->table, read_player(reader, row, 0), read_player(reader, row, 2));
}

static void read_solo_trials(Reader *reader, const StandingsMap *map) {
  Player earlier[CROSS_TABLE_LIMIT]; /* on this seed */
  size_t count = 0;
  int64_t seed = 0;
  sqlite3_stmt *row = query_start(reader->store,
                                  "SELECT seeds.seed, first_entry, min(score) " TRIALS_OF_FIELD
                                  "CROSS JOIN seats INDEXED BY seats_for_standings ON trial = id "
                                  "GROUP BY seeds.seed, first_entry ORDER BY seeds.seed",
                                  "sis", map->stored_name, map->id, reader->field.data);
  while (query_next(reader->store, row)) {
    count = sqlite3_column_int64(row, 0) == seed ? count % CROSS_TABLE_LIMIT : 0;
    seed = sqlite3_column_int64(row, 0);
    Player player = read_player(reader, row, 1);
    for (size_t i = 0; i < count; i++)
      add_game(reader->table, earlier[i], player);
    earlier[count++] = player;
  }
}

static void list_field(Reader *reader, size_t map) {
  const Standings *standings = reader->standings;
  text_truncate(&reader->field, 0);
  json_begin_array(&reader->field, NULL);
  for (size_t i = 0; i < reader->table->count && standings->entries[i].maps > map; i++)
    json_write_integer(&reader->field, NULL, standings->entries[i].id);
  json_end_array(&reader->field);
}

bool cross_table_read(CrossTable *table, Store *store, const Standings *standings, Error *error) {
  size_t count = standings->count < CROSS_TABLE_LIMIT ? standings->count : CROSS_TABLE_LIMIT;
  *table = (CrossTable){count, NEW(Record, count * count)};
  Reader reader = {.table = table, .store = store, .standings = standings};
  for (size_t i = 0; i < standings->map_count; i++) {
    list_field(&reader, i);
    if (standings->maps[i].seats > 1)
      read_duels(&reader, &standings->maps[i]);
    else if (!standings->has_duels)
      read_solo_trials(&reader, &standings->maps[i]);
  }
  text_free(&reader.field);
  return query_ok(store, error);
}
