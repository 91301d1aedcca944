/* libsyrtis: the timed games of Syrtis, played in process by the code that the server runs.
 *
 *   SyrtisMap    a loaded map, which any number of worlds and threads may share
 *   SyrtisWorld  one episode: reset it, step it, observe it, copy it
 *   SyrtisBatch  many worlds, with a supply of maps, stepped in one call
 *   SyrtisModel  a bot's knowledge of a trial on a server, and its predictions
 *
 * An episode is one run of a trial in lockstep, and a step is one `T`. docs/library.md lists each
 * game's actions, observations and columns.
 *
 * A function that can fail takes a SyrtisError last, which may be NULL, and gives false or NULL.
 * Nothing here prints or exits. After "out of memory" the object can only be freed, and some memory
 * may be lost. Each world, batch and model is for one thread at a time. Handles and arrays are
 * never NULL unless that is said, but every syrtis_*_free() takes NULL. */
#ifndef SYRTIS_H
#define SYRTIS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { SYRTIS_SEAT_LIMIT = 2, SYRTIS_ACTION_LIMIT = 4, SYRTIS_OBSERVATION_BOUND = 10 };

typedef struct SyrtisError {
  char message[512];
} SyrtisError;

/* Such as "0.2.0". */
const char *syrtis_version(void);

typedef struct SyrtisNames {
  const char *const *names;
  size_t count;
} SyrtisNames;

/* The shapes of a game's arrays. It lives as long as the library. */
typedef struct SyrtisGame {
  const char *name;
  int seats;
  int observation_size; /* floats for one seat, none beyond SYRTIS_OBSERVATION_BOUND either way */
  int action_size;      /* doubles for one seat */
  /* Each is a whole number from 0 to below its count of choices. Where the count is 0 it is any
   * finite number, of which the nearest from -1 to 1 is taken. */
  int action_choices[SYRTIS_ACTION_LIMIT];
  SyrtisNames outcomes;  /* the first stands for an episode that goes on */
  SyrtisNames columns;   /* of a model's predictions */
  SyrtisNames constants; /* that a model estimates */
} SyrtisGame;

/* The games in turn, from 0, and then NULL. */
const SyrtisGame *syrtis_game_at(size_t index);
const SyrtisGame *syrtis_game_named(const char *name, SyrtisError *error);

/* ---- Maps. `rules` names a rule set, and is NULL for the default. ---- */

typedef struct SyrtisMap SyrtisMap;

/* `name` is a file, a recording, a shipped map's name, or GAME:STYLE:SEED for a generated map. */
SyrtisMap *syrtis_map_open(const char *name, const char *rules, SyrtisError *error);
/* From the text of a map file. */
SyrtisMap *syrtis_map_parse(const char *json, const char *rules, SyrtisError *error);
/* Worlds keep their map for as long as they need it. */
void syrtis_map_free(SyrtisMap *map);

const SyrtisGame *syrtis_map_game(const SyrtisMap *map);
/* The name that opened it, or "map". It lives as long as the map. */
const char *syrtis_map_name(const SyrtisMap *map);
int syrtis_map_runs(const SyrtisMap *map);

/* ---- Worlds ---- */

typedef struct SyrtisWorld SyrtisWorld;

/* How an episode stands. All but `scores` is for seat 0; seat 1's reward is the negative. */
typedef struct SyrtisStatus {
  double reward;                    /* of the last step: shaped, and higher is better */
  double scores[SYRTIS_SEAT_LIMIT]; /* the contest's, once it is over; lower is better */
  int64_t time_ms;
  uint64_t seed;   /* as for `syrtis match --seed` */
  int32_t run;     /* as for `syrtis match --run` */
  int32_t outcome; /* an index into the game's `outcomes` */
  bool terminated; /* it is over, by the rules */
  bool truncated;  /* it is over, by the time limit */
  bool success;
} SyrtisStatus;

/* The caller plays the first `seats` seats, and a simple driver any other. Arrays of actions and
 * observations hold a row for each of the caller's. The world starts as after a reset to seed 0. */
SyrtisWorld *syrtis_world_new(const SyrtisMap *map, int seats, SyrtisError *error);
void syrtis_world_free(SyrtisWorld *world);

/* `run` counts from 1. With 0 the seed chooses: 1 + seed % runs. */
bool syrtis_world_reset(SyrtisWorld *world, uint64_t seed, int run, SyrtisError *error);

/* Fails, with nothing changed, on an action that is not the game's, or if the episode is over. */
bool syrtis_world_step(SyrtisWorld *world, const double *actions, SyrtisError *error);

/* Made only from what telemetry tells, and rounded as it is: a model gives the same numbers. */
void syrtis_world_observe(SyrtisWorld *world, float *observations);

/* These stay the world's own. The map is valid until the world takes another. */
const SyrtisStatus *syrtis_world_status(const SyrtisWorld *world);
const SyrtisMap *syrtis_world_map(const SyrtisWorld *world);

/* Makes `to` the same as `from`, which must be of the same game and seats. Between worlds of one
 * map it allocates nothing. */
bool syrtis_world_copy(SyrtisWorld *to, const SyrtisWorld *from, SyrtisError *error);

/* Plays the world's episode again from its start, with the actions of `steps` steps, and writes
 * that as a recording. If they run out before the end, the bot is recorded as having left. */
bool syrtis_world_record(const SyrtisWorld *world, const double *actions, size_t steps,
                         const char *path, SyrtisError *error);

/* ---- Batches. Their arrays hold each world's rows in turn. ---- */

typedef struct SyrtisBatch SyrtisBatch;

typedef struct SyrtisBatchOptions {
  const char *game;
  /* Any MAP that `syrtis match` takes: an episode's seed chooses among several. Or GAME:STYLE,
   * for the map GAME:STYLE:SEED. NULL is the game's first style. */
  const char *maps;
  const char *rules;
  size_t count;
  int seats; /* as for a world; 0 counts as 1 */
  /* Making a map costs as much as hundreds of steps. So a world that restarts by itself mostly
   * takes another of the batch's recent maps, with a new seed. This makes a map every time. */
  bool never_reuse_maps;
} SyrtisBatchOptions;

/* Each world needs a reset before the first step. */
SyrtisBatch *syrtis_batch_new(const SyrtisBatchOptions *options, SyrtisError *error);
void syrtis_batch_free(SyrtisBatch *batch);

/* Starts an episode in one world. `seed` also fixes the seeds of that world's later episodes; NULL
 * takes the next of those. Resetting all in order, each with a seed, fixes all that follows. */
bool syrtis_batch_reset(SyrtisBatch *batch, size_t index, const uint64_t *seed, int run,
                        SyrtisError *error);

/* Steps every world whose episode goes on. One that was over restarts instead if `restart` is set,
 * and otherwise waits; either way its reward is 0. A bad action fails it with nothing changed. */
bool syrtis_batch_step(SyrtisBatch *batch, const double *actions, bool restart, float *observations,
                       SyrtisStatus *statuses, SyrtisError *error);

/* Restarts, at once, each world whose episode is over. */
bool syrtis_batch_restart(SyrtisBatch *batch, SyrtisError *error);

bool syrtis_batch_observe(SyrtisBatch *batch, float *observations, SyrtisStatus *statuses,
                          SyrtisError *error);

/* It stays the batch's own. NULL before its first reset, or past the count. */
SyrtisWorld *syrtis_batch_world(SyrtisBatch *batch, size_t index);

/* ---- The forward model. It knows only one trial's messages; the caller has the socket. ---- */

typedef struct SyrtisModel SyrtisModel;

typedef enum SyrtisCue {
  SYRTIS_FAILED,    /* a malformed message, or the server's report of a fault */
  SYRTIS_NOTED,     /* nothing is owed */
  SYRTIS_PROMPTED,  /* send syrtis_model_reply() */
  SYRTIS_RUN_ENDED, /* see syrtis_model_score() */
} SyrtisCue;

/* Something on the ground, as far as it has been seen. */
typedef struct SyrtisThing {
  double x, y, size;
  char kind;
} SyrtisThing;

SyrtisModel *syrtis_model_new(SyrtisError *error);
void syrtis_model_free(SyrtisModel *model);

/* Takes each of the server's messages in turn, with or without its ";". After a failure the model
 * can only be freed. */
SyrtisCue syrtis_model_feed(SyrtisModel *model, const char *message, size_t length,
                            SyrtisError *error);

/* NULL before the first message. */
const SyrtisGame *syrtis_model_game(const SyrtisModel *model);
bool syrtis_model_is_lockstep(const SyrtisModel *model);
/* Of the last run that ended. */
double syrtis_model_score(const SyrtisModel *model);

/* The rest fails before a run's first `T`, and after its end. */

bool syrtis_model_observe(SyrtisModel *model, float *observation, SyrtisError *error);

/* The commands for an action, with `ok;` where it is owed. Call it once for a prompt, and send
 * the text, which is valid until the next call. */
const char *syrtis_model_reply(SyrtisModel *model, const double *action, SyrtisError *error);

/* The best estimates so far, one for each of the game's `constants`. */
bool syrtis_model_constants(SyrtisModel *model, double *values, SyrtisError *error);

/* The array is valid until the next call on the model. */
const SyrtisThing *syrtis_model_ground(SyrtisModel *model, size_t *count, SyrtisError *error);

/* Plays `count` plans of `steps` actions each, from the moment when the next reply will act.
 * Writes a row of the game's `columns` for the end of each plan, or with `every_step` for each of
 * its steps. A plan stays where its run would end. With no steps the row is that of the start. */
bool syrtis_model_roll_out(SyrtisModel *model, const double *plans, size_t count, size_t steps,
                           bool every_step, double *rows, SyrtisError *error);

#ifdef __cplusplus
}
#endif
#endif
