#include "server/contest/entry_roster.h"

#include "common/base/alloc.h"
#include "server/results/team_name.h"

#include <ctype.h>

/* Moodle names a folder "Ada Lovelace_1234_assignsubmission_file". */
static char *loose_label(const char *label) {
  const char *ending = strstr(label, "_assignsubmission_");
  size_t length = ending ? (size_t)(ending - label) : strlen(label);
  while (ending && length && isdigit((unsigned char)label[length - 1]))
    length--;
  char *name = alloc_format("%.*s", (int)length, label);
  char *loose = team_name_loose(name);
  free(name);
  return loose;
}

typedef struct Matching {
  BotList *bots;
  const Strings *teams;
  bool *bot_taken, *team_taken;
  Text *candidates; /* for each team, the labels that fit it, where that settled nothing */
} Matching;

static size_t count_free(const Strings *keys, const bool *taken, const char *key, size_t *last) {
  size_t count = 0;
  for (size_t i = 0; i < keys->count; i++) {
    if (!taken[i] && !strcmp(keys->items[i], key)) {
      count++;
      *last = i;
    }
  }
  return count;
}

/* Pairs each team and entry that have a key to themselves. */
static void match_by(Matching *matching, char *(*key_of)(const char *)) {
  Strings labels = {0};
  Strings names = {0};
  for (size_t i = 0; i < matching->bots->count; i++)
    strings_take(&labels, key_of(matching->bots->bots[i].label));
  for (size_t i = 0; i < matching->teams->count; i++)
    strings_take(&names, key_of(matching->teams->items[i]));
  for (size_t team = 0; team < names.count; team++) {
    if (matching->team_taken[team])
      continue;
    size_t bot = 0;
    size_t fitting = count_free(&labels, matching->bot_taken, names.items[team], &bot);
    if (fitting == 1 &&
        count_free(&names, matching->team_taken, names.items[team], &(size_t){0}) == 1) {
      matching->bot_taken[bot] = matching->team_taken[team] = true;
      free(matching->bots->bots[bot].label);
      matching->bots->bots[bot].label = alloc_string(matching->teams->items[team]);
      continue;
    }
    text_truncate(&matching->candidates[team], 0);
    for (size_t i = 0; i < labels.count; i++)
      if (!matching->bot_taken[i] && !strcmp(labels.items[i], names.items[team]))
        text_add_listed(&matching->candidates[team], matching->bots->bots[i].label);
  }
  strings_free(&labels);
  strings_free(&names);
}

static void add_note(Text *notes, const char *heading, Text *names) {
  if (names->length) {
    text_add(notes, heading);
    text_add_printable(notes, text_span(names));
    text_add_char(notes, '\n');
  }
  text_free(names);
}

void entry_roster_apply(BotList *bots, const Strings *teams, Text *notes) {
  Matching matching = {bots, teams, NEW(bool, bots->count), NEW(bool, teams->count),
                       NEW(Text, teams->count)};
  /* A built-in strategy under its own name is the organiser's, whatever a team is called. */
  for (size_t i = 0; i < bots->count; i++)
    matching.bot_taken[i] =
        bots->bots[i].built_in && !strcmp(bots->bots[i].label, bots->bots[i].command);
  match_by(&matching, alloc_string);
  match_by(&matching, team_name_normal);
  match_by(&matching, loose_label);
  Text strangers = {0};
  Text absent = {0};
  for (size_t i = 0; i < bots->count; i++)
    if (!matching.bot_taken[i] && bots->bots[i].submitted)
      text_add_listed(&strangers, bots->bots[i].label);
  for (size_t i = 0; i < teams->count; i++) {
    if (!matching.team_taken[i]) {
      bot_list_add(bots, span_of(teams->items[i]), span_of("false"));
      Bot *bot = &bots->bots[bots->count - 1];
      if (matching.candidates[i].length) {
        bot_refuse(
            bot, "it is not clear which entry is its own: %s; give that one the team's exact name",
            matching.candidates[i].data);
      } else {
        bot_refuse(bot, "it sent nothing");
        text_add_listed(&absent, teams->items[i]);
      }
    }
    text_free(&matching.candidates[i]);
  }
  add_note(notes, "sent nothing: ", &absent);
  add_note(notes, "not on the roster: ", &strangers);
  free(matching.bot_taken);
  free(matching.team_taken);
  free(matching.candidates);
}
