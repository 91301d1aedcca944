#include "server/games/games.h"
#include "server/library/adapter.h"
#include "server/library/call.h"

struct SyrtisModel {
  const Game *game;
  const Adapter *adapter;
  void *knowledge;
  char *predictions; /* the start, and then a plan's own */
  bool lockstep, in_run, owes_reply, failed;
  char last_kind;
  double score;
  Text reply;
  Things things;
};

SyrtisModel *syrtis_model_new(SyrtisError *error) {
  BEGIN_CALL(error, NULL);
  return NEW(SyrtisModel, 1);
}

void syrtis_model_free(SyrtisModel *model) {
  if (!model)
    return;
  if (model->knowledge && model->adapter->model->release)
    model->adapter->model->release(model->knowledge);
  free(model->knowledge);
  free(model->predictions);
  free(model->things.items);
  text_free(&model->reply);
  free(model);
}

static bool choose_game(SyrtisModel *model, const char *name, Error *error) {
  if (!(model->adapter = adapter_named(name, error)))
    return false;
  model->game = game_named(name, error);
  model->knowledge = alloc_zeroed(1, model->adapter->model->size);
  model->predictions = alloc_zeroed(2, model->adapter->model->prediction_size);
  return true;
}

static bool take_announcement(SyrtisModel *model, Span rest, Error *error) {
  char name[32] = "";
  Span word = span_word(&rest);
  memcpy(name, word.data, word.length < sizeof name ? word.length : sizeof name - 1);
  model->lockstep = span_is(span_word(&rest), "lockstep");
  return choose_game(model, name, error);
}

static bool begin_unannounced(SyrtisModel *model, char kind, Span message, Error *error) {
  for (const Game *const *game = games; *game && kind == 'I'; game++)
    if ((*game)->unannounced)
      return choose_game(model, (*game)->name, error);
  return FAIL(error, "a trial begins with G or I, not with %s", span_quote(message).text);
}

static bool receive(SyrtisModel *model, char kind, Span message, Span rest, Error *error) {
  if (kind == '!') {
    Text reason = {0};
    text_add_printable(&reason, span_trim(rest));
    error_set(error, "the server ended the trial: %s", text_string(&reason));
    text_free(&reason);
    return false;
  }
  if (!model->adapter && kind == 'G')
    return take_announcement(model, rest, error);
  if (!model->adapter && !begin_unannounced(model, kind, message, error))
    return false;
  if ((kind == 'I') != (!model->last_kind || model->last_kind == 'G') || kind == 'G')
    return FAIL(error, "this message is out of turn: %s", span_quote(message).text);
  if (kind == 'E' && !(span_integer(&rest, &(int64_t){0}) && span_number(&rest, &model->score)))
    return FAIL(error, "this message lacks its time or score: %s", span_quote(message).text);
  return model->adapter->model->receive(model->knowledge, message, error);
}

static bool check_sound(const SyrtisModel *model, Error *error) {
  return !model->failed || FAIL(error, "the model has already failed on a message");
}

static SyrtisCue feed(SyrtisModel *model, const char *text, size_t length, Error *error) {
  if (!check_sound(model, error))
    return SYRTIS_FAILED;
  Span message = span_trim((Span){text, length});
  message.length -= message.length && message.data[message.length - 1] == ';';
  Span rest = message;
  Span word = span_word(&rest);
  char kind = word.length == 1 && word.data[0] ? word.data[0] : '?';
  model->failed = true;
  if (!receive(model, kind, message, rest, error))
    return SYRTIS_FAILED;
  model->failed = false;
  bool prompts = wire_is_prompt(model->game->is_prompt, kind, model->last_kind);
  model->last_kind = kind;
  model->in_run = kind == 'T' || (model->in_run && kind != 'E');
  model->owes_reply |= prompts;
  return prompts ? SYRTIS_PROMPTED : kind == 'E' ? SYRTIS_RUN_ENDED : SYRTIS_NOTED;
}

SyrtisCue syrtis_model_feed(SyrtisModel *model, const char *message, size_t length,
                            SyrtisError *error) {
  BEGIN_CALL(error, SYRTIS_FAILED);
  return feed(model, message, length, &call.error);
}

const SyrtisGame *syrtis_model_game(const SyrtisModel *model) {
  return model->adapter ? &model->adapter->game : NULL;
}

bool syrtis_model_is_lockstep(const SyrtisModel *model) {
  return model->lockstep;
}

double syrtis_model_score(const SyrtisModel *model) {
  return model->score;
}

static bool check_in_run(const SyrtisModel *model, Error *error) {
  return check_sound(model, error) &&
         (model->in_run || FAIL(error, "the model needs a T of a run that goes on"));
}

bool syrtis_model_observe(SyrtisModel *model, float *observation, SyrtisError *error) {
  BEGIN_CALL(error, false);
  if (!check_in_run(model, &call.error))
    return false;
  model->adapter->model->observe(model->knowledge, observation);
  return true;
}

const char *syrtis_model_reply(SyrtisModel *model, const double *action, SyrtisError *error) {
  BEGIN_CALL(error, NULL);
  if (!check_in_run(model, &call.error) ||
      !adapter_check_actions(model->adapter, action, 1, &call.error))
    return NULL;
  if (!model->owes_reply) {
    error_set(&call.error, "the last T has already had its reply");
    return NULL;
  }
  model->owes_reply = false;
  text_truncate(&model->reply, 0);
  model->adapter->model->command(model->knowledge, action, &model->reply);
  if (model->lockstep)
    text_add(&model->reply, "ok;");
  return text_string(&model->reply);
}

bool syrtis_model_constants(SyrtisModel *model, double *values, SyrtisError *error) {
  BEGIN_CALL(error, false);
  if (!check_in_run(model, &call.error))
    return false;
  model->adapter->model->constants(model->knowledge, values);
  return true;
}

const SyrtisThing *syrtis_model_ground(SyrtisModel *model, size_t *count, SyrtisError *error) {
  BEGIN_CALL(error, NULL);
  if (!check_in_run(model, &call.error))
    return NULL;
  Things *things = &model->things;
  things->count = 0;
  RESERVE(things->items, things->capacity, 1);
  model->adapter->model->ground(model->knowledge, things);
  *count = things->count;
  return things->items;
}

static void roll_out(SyrtisModel *model, const double *plans, size_t count, size_t steps,
                     bool every_step, double *rows) {
  const SyrtisGame *game = &model->adapter->game;
  const ModelAdapter *adapter = model->adapter->model;
  char *start = model->predictions, *prediction = start + adapter->prediction_size;
  adapter->begin(model->knowledge, steps, start);
  for (size_t plan = 0; plan < count; plan++) {
    memcpy(prediction, start, adapter->prediction_size);
    bool goes_on = true;
    for (size_t step = 0; step < steps; step++, plans += game->action_size) {
      goes_on = goes_on && adapter->advance(model->knowledge, prediction, plans);
      if (every_step && step + 1 < steps) {
        adapter->report(model->knowledge, prediction, rows);
        rows += game->columns.count;
      }
    }
    adapter->report(model->knowledge, prediction, rows);
    rows += game->columns.count;
  }
}

bool syrtis_model_roll_out(SyrtisModel *model, const double *plans, size_t count, size_t steps,
                           bool every_step, double *rows, SyrtisError *error) {
  BEGIN_CALL(error, false);
  if (!check_in_run(model, &call.error) ||
      !adapter_check_actions(model->adapter, plans, count * steps, &call.error))
    return false;
  if (every_step && !steps)
    return FAIL(&call.error, "plans without steps have no row for every step");
  roll_out(model, plans, count, steps, every_step, rows);
  return true;
}
