/* Fits the rally champion's network to races between two copies of the present champion, and prints
 * the new network.c. The method is TD(lambda) with Adam. The argument is the number of races. */
#include "client/bots/rally/duel.h"
#include "common/base/alloc.h"
#include "server/games/rally/generate.h"
#include "tests/rally_bots/batch.h"

#include <stdio.h>

enum { SEARCH_BATCHES = 16, EPOCHS = 14, UPDATES = 5000, MINIBATCH = 128 };
enum { WEIGHT_COUNT = sizeof(Network) / sizeof(float) };
static const float DISCOUNT = 0.992F, LAMBDA = 0.93F; /* for each `T` */
static const float FIRST_RATE = 0.005F, LAST_RATE = 5e-5F, WEIGHT_DECAY = 5e-5F;
static const float LARGEST_ERROR_S = 3, FIRST_GUESS_S = 4;

/* One team's duel at one `T`. The teams alternate, so the same duel goes on two samples later. */
typedef struct Sample {
  float inputs[NETWORK_INPUTS];
  float left_s; /* if the racer were left alone */
  bool last;    /* of its race */
  float value, target;
} Sample;

typedef struct Samples {
  Sample *items;
  size_t count, capacity;
} Samples;

typedef union Weights {
  Network network;
  float all[WEIGHT_COUNT];
} Weights;

typedef struct Activity {
  float first[NETWORK_FIRST_UNITS], second[NETWORK_SECOND_UNITS], value;
} Activity;

static void add_duels(Samples *samples, const RaceScene *scene, bool last) {
  RoverLanes runners[RALLY_ROVERS];
  for (int i = 0; i < RALLY_ROVERS; i++)
    runner_place(&runners[i], &scene->rovers[i]);
  for (int team = 0; team < RALLY_SEATS; team++) {
    Duel duel;
    duel_describe(&duel, scene, runners, team, 0);
    RESERVE(samples->items, samples->capacity, samples->count + 1);
    Sample *sample = &samples->items[samples->count++];
    *sample = (Sample){.left_s = duel.finish_s[0], .last = last, .value = FIRST_GUESS_S};
    for (int i = 0; i < NETWORK_INPUTS; i++)
      sample->inputs[i] = duel.inputs[i][0];
  }
}

static void play_races(Samples *samples, int races) {
  Batch *batch = NEW(Batch, 1);
  const MapStyle *style = rally_styles;
  for (int race = 0; race < races; race++, style = style[1].name ? style + 1 : rally_styles) {
    const Map *map = play_map(formatted("rally:%s:%d", style->name, race));
    batch_start(batch, map, (uint64_t)race);
    for (bool goes_on = true; goes_on;) {
      goes_on = batch_next(batch, SEARCH_BATCHES);
      add_duels(samples, &batch->scene, !goes_on);
    }
    play_free(map);
  }
  free(batch);
}

static inline void forward(const float *restrict weights, const float *restrict inputs, int count,
                           float *restrict units, int width) {
  memcpy(units, weights + count * width, width * sizeof *units);
  for (int i = 0; i < count; i++)
    for (int unit = 0; unit < width; unit++)
      units[unit] += inputs[i] * weights[i * width + unit];
  /* The output is not rectified. */
  for (int unit = 0; unit < width && width > 1; unit++)
    units[unit] = units[unit] > 0 ? units[unit] : 0;
}

static Activity evaluate(const Network *network, const float *inputs) {
  Activity activity;
  forward(network->first, inputs, NETWORK_INPUTS, activity.first, NETWORK_FIRST_UNITS);
  forward(network->second, activity.first, NETWORK_FIRST_UNITS, activity.second,
          NETWORK_SECOND_UNITS);
  forward(network->output, activity.second, NETWORK_SECOND_UNITS, &activity.value, 1);
  return activity;
}

static inline void add_slopes(float *restrict slopes, const float *restrict inputs, int count,
                              const float *restrict errors, int width) {
  for (int i = 0; i <= count; i++) {
    float input = i < count ? inputs[i] : 1;
    for (int unit = 0; unit < width; unit++)
      slopes[i * width + unit] += input * errors[unit];
  }
}

static inline void backward(const float *weights, const float *inputs, int count,
                            const float *errors, int width, float *input_errors) {
  for (int i = 0; i < count; i++) {
    input_errors[i] = 0;
    for (int unit = 0; unit < width && inputs[i] > 0; unit++)
      input_errors[i] += weights[i * width + unit] * errors[unit];
  }
}

static void learn_from(const Network *network, Sample sample, bool mirrored, Network *slopes) {
  for (int i = 0; i < NETWORK_SIDED_INPUTS && mirrored; i++)
    sample.inputs[i] = -sample.inputs[i];
  Activity activity = evaluate(network, sample.inputs);
  Activity errors;
  errors.value =
      (float)clamp(activity.value - sample.target, -LARGEST_ERROR_S, LARGEST_ERROR_S) / MINIBATCH;
  backward(network->output, activity.second, NETWORK_SECOND_UNITS, &errors.value, 1, errors.second);
  backward(network->second, activity.first, NETWORK_FIRST_UNITS, errors.second,
           NETWORK_SECOND_UNITS, errors.first);
  add_slopes(slopes->output, activity.second, NETWORK_SECOND_UNITS, &errors.value, 1);
  add_slopes(slopes->second, activity.first, NETWORK_FIRST_UNITS, errors.second,
             NETWORK_SECOND_UNITS);
  add_slopes(slopes->first, sample.inputs, NETWORK_INPUTS, errors.first, NETWORK_FIRST_UNITS);
}

/* A target is the discounted sum of the time that the racer goes on to lose. */
static void set_targets(Samples *samples, float lambda) {
  for (size_t i = samples->count; i--;) {
    Sample *sample = &samples->items[i];
    if (sample->last) {
      sample->target = sample->left_s < 1 ? 0 : sample->value;
      continue;
    }
    const Sample *next = sample + RALLY_SEATS;
    sample->target = next->left_s + PLAN_TICK_S - sample->left_s +
                     DISCOUNT * ((1 - lambda) * next->value + lambda * next->target);
  }
}

static void fit(Weights *weights, Samples *samples) {
  Random random = random_seeded(1, 0);
  float means[WEIGHT_COUNT] = {0}, squares[WEIGHT_COUNT] = {0}, warmth = 0;
  for (int i = 0; i < WEIGHT_COUNT; i++)
    weights->all[i] = (float)random_uniform(&random, -0.25, 0.25);
  for (int epoch = 0; epoch < EPOCHS; epoch++) {
    for (size_t i = 0; i < samples->count && epoch; i++)
      samples->items[i].value = evaluate(&weights->network, samples->items[i].inputs).value;
    set_targets(samples, epoch ? LAMBDA : 1);
    float left = 1 - (float)epoch / EPOCHS;
    float rate = FIRST_RATE * left * left + LAST_RATE;
    for (int update = 0; update < UPDATES; update++) {
      Weights slopes = {0};
      for (int i = 0; i < MINIBATCH; i++)
        learn_from(&weights->network, samples->items[random_next(&random) % samples->count], i % 2,
                   &slopes.network);
      warmth += 0.001F * (1 - warmth);
      for (int i = 0; i < WEIGHT_COUNT; i++) {
        float slope = slopes.all[i] + WEIGHT_DECAY * weights->all[i];
        means[i] += 0.1F * (slope - means[i]);
        squares[i] += 0.001F * (slope * slope - squares[i]);
        weights->all[i] -= rate * means[i] / (sqrtf(squares[i] / warmth) + 1e-8F);
        /* An unused weight would decay into denormal numbers, which are slow. */
        weights->all[i] += 1e-15F;
      }
    }
  }
}

static void print_layer(const float *weights, size_t count) {
  printf("  {");
  for (size_t i = 0; i < count; i++)
    printf("%s %6.3fF,", i % 8 ? "" : "\n   ", weights[i]);
  puts("\n  },");
}

int main(int argc, char **argv) {
  long races = argc == 2 ? strtol(argv[1], NULL, 10) : 0;
  Samples samples = {0};
  play_races(&samples, (int)clamp((double)races, 0, 100000));
  if (!samples.count)
    give_up("usage: rally_network RACES");
  Weights weights;
  fit(&weights, &samples);
  free(samples.items);
  puts(
      "/* `make rally-network` rewrites this file. */\n#include \"client/bots/rally/network.h\"\n\n"
      "/* clang-format off */\nconst Network rally_network = {");
  print_layer(weights.network.first, COUNT_OF(weights.network.first));
  print_layer(weights.network.second, COUNT_OF(weights.network.second));
  print_layer(weights.network.output, COUNT_OF(weights.network.output));
  puts("};");
  return 0;
}
