#include "server/cli/contest_file.h"

#include "server/results/store.h"
#include "server/support/file.h"
#include "server/support/json.h"

#include <stdlib.h>

static const char *keep_string(ContestFile *file, Json value) {
  const char *string = json_as_string(value);
  if (!span_trim(span_of(string)).length)
    json_fail(value, "must not be empty");
  return strings_add(&file->strings, string);
}

/* One string stands for a list of one. */
static void read_list(ContestFile *file, Json value, StringList *list) {
  if (cJSON_IsString(value.item)) {
    string_list_add(list, keep_string(file, value));
    return;
  }
  JSON_EACH (element, value) {
    string_list_add(list, keep_string(file, element));
  }
}

/* Past 2^53 a JSON number loses digits, so a string is taken too. */
static Seed read_seed(Json value) {
  Seed seed = {.given = true};
  if (!cJSON_IsString(value.item))
    seed.value = (uint64_t)json_as_integer(value, 0, (INT64_C(1) << 53) - 1);
  else if (!seed_parse(json_as_string(value), &seed.value))
    json_fail(value, "must be a whole number from 0 to 2^64 - 1");
  return seed;
}

static void read_option(ContestFile *file, Json root, const Option *option, void *field) {
  Json value = json_find(root, option->name);
  if (!value.item)
    return;
  if (option->kind == OPTION_FLAG)
    *(bool *)field = json_bool_or(root, option->name, false);
  else if (option->kind == OPTION_LIST)
    read_list(file, value, field);
  else if (option->kind == OPTION_STRING)
    *(const char **)field = keep_string(file, value);
  else if (option->kind == OPTION_SEED)
    *(Seed *)field = read_seed(value);
  else if (option->kind == OPTION_INTEGER)
    *(int64_t *)field = json_as_integer(value, (int64_t)option->least, (int64_t)option->most);
  else
    *(double *)field = json_as_number(value, option->least, option->most);
}

static void read_bots(ContestFile *file, Json bots) {
  if (!cJSON_IsObject(bots.item)) {
    read_list(file, bots, &file->specs);
    return;
  }
  /* Its keys are names, whose case counts and none of which is a remark. */
  json_ignore(bots);
  for (cJSON *member = bots.item->child; member && json_ok(bots); member = member->next) {
    Json command = {bots.document, member};
    if (file->names.count == ENTRY_LIMIT)
      json_fail(bots, "has more than the limit of %d", ENTRY_LIMIT);
    else if (!*member->string ||
             cJSON_GetObjectItemCaseSensitive(bots.item, member->string) != member)
      json_fail(command, "this name is empty, or appears twice");
    string_list_add(&file->names, strings_add(&file->strings, member->string));
    string_list_add(&file->commands, keep_string(file, command));
  }
}

static void read_root(ContestFile *file, Json root, const Command *command, char *settings) {
  if (cJSON_GetObjectItem(root.item, "game") || cJSON_GetObjectItem(root.item, "vehicleParams"))
    json_fail(root, "this is a map, not a contest file; to play it, add --bot or --entries");
  read_list(file, json_get(root, "maps"), &file->maps);
  read_bots(file, json_find(root, "bots"));
  for (const OptionGroup *group = command->groups;
       group < command->groups + OPTION_GROUP_LIMIT && group->options; group++) {
    for (const Option *option = group->options; option->name; option++) {
      size_t offset = group->offset + option->offset;
      bool overruled = option->kind != OPTION_LIST && option_was_given(command, settings, offset);
      /* An overruled value is still checked. */
      Seed unused;
      read_option(file, root, option, overruled ? (void *)&unused : settings + offset);
    }
  }
}

bool contest_file_read(ContestFile *file, const char *path, const Command *command, void *settings,
                       Error *error) {
  Text text = {0};
  bool ok = file_read_text(path, &text, error);
  JsonDocument *document = ok ? json_open(text_span(&text), error) : NULL;
  if (document)
    read_root(file, json_root(document), command, settings);
  if (ok && !(ok = document && json_close(document, error)))
    error_prefix(error, "%s", path);
  text_free(&text);
  return ok;
}

bool contest_file_is_at(const char *path) {
  if (!file_is_regular(path))
    return false;
  Text text = {0};
  Error ignored;
  JsonDocument *document =
      file_read_text(path, &text, &ignored) ? json_open(text_span(&text), &ignored) : NULL;
  bool found = document && cJSON_GetObjectItem(json_root(document).item, "maps");
  if (document)
    json_close(document, &ignored);
  text_free(&text);
  return found;
}

void contest_file_free(ContestFile *file) {
  free((void *)file->maps.items);
  free((void *)file->specs.items);
  free((void *)file->names.items);
  free((void *)file->commands.items);
  strings_free(&file->strings);
}
