/* Each game and rule set, played with fixed random commands, must give the pinned hashes on every
 * machine. A change to `messages` is a change of the rules, and needs a new rules version. */
#include "common/base/alloc.h"
#include "common/base/random.h"
#include "server/games/games.h"
#include "server/games/scene/shapes.h"
#include "tests/support/play.h"
#include "tests/support/test.h"

#include <zlib.h>

enum { PROMPT_LIMIT = 4000 };

#define ROVER_COMMANDS "a;ok;|a;ok;|al;ok;|ar;ok;|;;l;;r;ok;|b;ok;|ok;"
#define LANDER_COMMANDS "burn;ok;|more;left;ok;|right;steady;ok;|set 5 1;ok;|upright;ok;|ok;"
#define PLATFORMER_COMMANDS "+r;ok;|+j;-j;ok;|=rs;ok;|=rj;ok;|-r;+l;ok;|P 2 0 20r 9rj;ok;|ok;"
#define RALLY_COMMANDS "drive a- al;ok;|drive aL a-;ok;|drive ar aR;ok;|drive -l b-;;ok;|ok;|ok;"

typedef struct Pin {
  const char *map, *rules;
  const char *replies; /* separated by "|"; NULL for clicks on the scene */
  uint32_t messages;   /* all that was sent */
  uint32_t state;      /* the exact bits of every number in every frame */
} Pin;

static const Pin pins[] = {
    {"rover/stampede", "task", ROVER_COMMANDS, 0x3370278e, 0x0dccf354},
    {"rover/stampede", "2008", ROVER_COMMANDS, 0x0e6fb6b8, 0x3d9be526},
    {"rover/rock-garden", "task", ROVER_COMMANDS, 0xc8c0b7b1, 0x20ba9a44},
    {"rover/rock-garden", "2008", ROVER_COMMANDS, 0x08e5d914, 0xa38dced6},
    {"rover/sentinels", "task", ROVER_COMMANDS, 0x346b6862, 0x5024df3a},
    {"rover:maze:3", "2008", ROVER_COMMANDS, 0x02eeb57c, 0x1797df15},
    {"lander/windy-plains", NULL, LANDER_COMMANDS, 0x904eefcf, 0x4fe17088},
    {"lander/low-orbit", NULL, LANDER_COMMANDS, 0x89130770, 0x0d939e7b},
    {"lander/whole-numbers", NULL, LANDER_COMMANDS, 0xb034f5d7, 0xcb7ed663},
    {"platformer/ferries", NULL, PLATFORMER_COMMANDS, 0xb23d2273, 0x668eb880},
    {"platformer/mine", NULL, PLATFORMER_COMMANDS, 0x98f115f6, 0xd776df25},
    {"platformer/tag", NULL, PLATFORMER_COMMANDS, 0xf7aa6417, 0xe062ec04},
    {"rally:craters:1", NULL, RALLY_COMMANDS, 0x65c59898, 0x7e1537a7},
    {"rally/bullring", NULL, RALLY_COMMANDS, 0x20c859e0, 0xe4a7f8ee},
    {"garden/runes", NULL, NULL, 0xc5208d5f, 0x44bd1cb9},
    {"mastermind/five-secrets", NULL, NULL, 0xabdab177, 0xdfff6b49},
    {"ladders/pets", NULL, "go cot;|go cat;|go cog;|go dog;|go dot;", 0xfb78b689, 0xffc2e5f6},
    {"tictactoe/standard", NULL, NULL, 0xe8490924, 0x3f33c141},
};

typedef struct Hashes {
  uint32_t messages, state;
  Scene scene; /* the last frame */
} Hashes;

static void hash(uint32_t *sum, const void *bytes, size_t size) {
  if (size)
    *sum = (uint32_t)crc32_z(*sum, bytes, size);
}

static void on_event(void *context, const Trial *trial, const TrialEvent *event) {
  Hashes *hashes = context;
  if (event->kind == TRIAL_SENT) {
    hash(&hashes->messages, event->text.data, event->text.length);
  } else if (event->kind == TRIAL_CHANGED) {
    scene_clear(&hashes->scene);
    trial_draw_frame(trial, &hashes->scene);
    hash(&hashes->state, hashes->scene.numbers, hashes->scene.number_count * sizeof(double));
  }
}

static Span choose_reply(const Pin *pin, const Scene *scene, Random *random) {
  Span chosen = span_of("pass;");
  int seen = 0;
  Span rest = span_of(pin->replies ? pin->replies : "");
  for (Span reply; span_cut(&rest, '|', &reply);)
    chosen = random_between(random, 0, seen++) ? chosen : reply;
  if (rest.length && !random_between(random, 0, seen))
    chosen = rest;
  for (size_t i = 0; !pin->replies && i < scene->shape_count; i++)
    if (scene->shapes[i].click.length && !random_between(random, 0, seen++))
      chosen = scene_string(scene, scene->shapes[i].click);
  return chosen;
}

TEST_LOOP(a_trial_gives_its_pinned_hashes, COUNT_OF(pins)) {
  const Pin *pin = &pins[_i];
  const Map *map = play_map(pin->map);
  Hashes hashes = {0};
  Random random = random_seeded(1, 0);
  Error error;
  const Rules *rules = game_rules(map->game, pin->rules, &error);
  Trial *trial =
      trial_create(&(TrialSetup){.map = map, .rules = rules, .seed = 7, .lockstep = true});
  trial_observe(trial, on_event, &hashes);
  trial_start(trial);
  for (int prompt = 0; prompt < PROMPT_LIMIT && !trial_ended(trial); prompt++) {
    int seat = !trial_awaits(trial, 0);
    text_truncate(trial_output(trial, seat), 0);
    trial_receive(trial, seat, choose_reply(pin, &hashes.scene, &random));
  }
  ck_assert_ptr_null(trial_result(trial, 0)->fault);
  ck_assert_msg(hashes.messages == pin->messages && hashes.state == pin->state,
                "%s gives 0x%08x, 0x%08x", pin->map, hashes.messages, hashes.state);
  trial_free(trial);
  scene_free(&hashes.scene);
}

TEST(every_game_and_rule_set_is_pinned) {
  for (const Game *const *game = games; *game; game++) {
    const Rules *first = game_rules(*game, NULL, &(Error){0});
    for (const Rules *rules = first; rules->name; rules++) {
      bool pinned = false;
      for (const Pin *pin = pins; pin < pins + COUNT_OF(pins); pin++)
        pinned |= play_map(pin->map)->game == *game &&
                  game_rules(*game, pin->rules, &(Error){0}) == rules;
      ck_assert_msg(pinned, "%s has no pin under the rules %s", (*game)->name, rules->name);
    }
  }
}
