#include "client/script/bot.h"

#include "client/script/format.h"
#include "client/script/words/words.h"
#include "common/base/alloc.h"
#include "common/wire/limits.h"

#define HANDLER "on-message"

static const VmOptions bot_options = {
    .memory_bytes = SCRIPT_MEMORY_LIMIT, .depth = 10000, .stack_values = 1000000};
/* Well within the arena's limit on output, which it measures by the clock. */
enum { PRINT_LIMIT = 64 << 20 };

static void add_token(Vm *vm, Text *out, Value value, bool encodes) {
  const Ident *ident = value_as(value, TYPE_IDENT);
  if (value_type(value) <= TYPE_FRACTION) {
    format_number(vm, out, words_rational(value));
    return;
  }
  if (!ident && value_type(value) != TYPE_STRING)
    words_refuse_type(vm, "strings, idents and numbers", value);
  Span text = ident ? string_span(ident->name) : value_span(value);
  vm_charge(vm, text.length);
  if (encodes)
    text_add_percent_encoded(out, text);
  else
    text_add_span(out, text);
}

/* From one token or a list of them, in the Vm's scratch. */
static Text *compose(Vm *vm, Value given, bool is_drawing) {
  Text *out = format_begin(vm);
  text_add(out, is_drawing ? "D " : "");
  const List *list = value_as(given, TYPE_LIST);
  for (size_t i = 0; i < (list ? list->count : 1); i++) {
    format_add(vm, out, span_of(i ? " " : ""));
    add_token(vm, out, list ? list->items[i] : given, is_drawing);
  }
  return out;
}

/* Drawings count whether or not anyone watches, so that watching changes nothing. */
static void queue(Vm *vm, Text *reply, Span message) {
  ScriptBot *bot = vm->options.host;
  size_t bytes = bot->commands.length + bot->drawings.length + message.length + strlen(";ok;");
  if (message.length >= MESSAGE_SIZE_LIMIT)
    vm_stop(vm, VM_OVER_LIMIT, "over the limit of %d KB in one message", MESSAGE_SIZE_LIMIT >> 10);
  if (++bot->messages >= REPLY_MESSAGE_LIMIT || bytes > REPLY_SIZE_LIMIT)
    vm_stop(vm, VM_OVER_LIMIT, "over the limit of %d messages or %d MB for one reply",
            REPLY_MESSAGE_LIMIT, REPLY_SIZE_LIMIT >> 20);
  text_add_span(reply, message);
  text_add_char(reply, ';');
}

static Value send(Vm *vm, const Value *args) {
  ScriptBot *bot = vm->options.host;
  Span command = text_span(compose(vm, args[0], false));
  BotMessageKind kind = wire_classify(command);
  if (memchr(command.data, ';', command.length) || kind == BOT_OK || kind == BOT_DRAWING)
    vm_raise(vm, VALUE_ERROR, "it takes one of the game's commands; \";\" and \"ok\" are added");
  queue(vm, &bot->commands, command);
  bot->moves += kind == BOT_COMMAND;
  return VALUE_NONE;
}

static Value draw(Vm *vm, const Value *args) {
  ScriptBot *bot = vm->options.host;
  Span drawing = text_span(compose(vm, args[0], true));
  if (wire_classify(drawing) != BOT_DRAWING)
    vm_raise(vm, VALUE_ERROR, "the drawing is empty");
  queue(vm, &bot->drawings, drawing);
  return VALUE_NONE;
}

EXPRESSION(budget_left, value_of_number((double)vm->fuel))

/* Only a plain decimal that loses no digit, so a code such as 0123 stays text. */
static bool is_number(Span word) {
  enum { MOST_DIGITS = 15 };
  size_t start = word.data[0] == '-';
  size_t points = 0;
  for (size_t i = start; i < word.length; i++) {
    bool is_point = word.data[i] == '.' && i > start && i + 1 < word.length && !points++;
    if (!is_point && (word.data[i] < '0' || word.data[i] > '9'))
      return false;
  }
  size_t digits = word.length - start - points;
  bool is_padded = digits > 1 && word.data[start] == '0' && word.data[start + 1] != '.';
  return digits && !is_padded && (points || digits <= MOST_DIGITS);
}

/* Reading it is not charged to the script. */
static Value read_message(Vm *vm, Span rest) {
  if (span_utf8_length(rest) < rest.length)
    vm_stop(vm, VM_FAILED, "the server sent a message that is not text");
  int64_t fuel = vm->fuel;
  vm->fuel = INT64_MAX;
  List *list = list_create(vm, 0);
  for (Span word; (word = span_word(&rest)).length;) {
    double number = 0;
    bool counts = is_number(word) && span_number((Span[]){word}, &number);
    list_add(vm, list, counts ? value_of_number(number) : string_create(vm, word));
  }
  vm->fuel = fuel;
  return value_of(list);
}

static void deliver(Vm *vm, const void *message) {
  ScriptBot *bot = vm->options.host;
  if (bot->script != VALUE_NONE) {
    vm_set_budget(vm, bot->first_budget, "up to the first reply");
    vm_call(vm, bot->script);
    bot->script = VALUE_NONE;
  }
  if (!value_is_function(bot->handler->global) || bot->handler->global == VALUE_NONE)
    vm_stop(vm, VM_FAILED, "a bot needs a function named " HANDLER);
  vm->top = vm->stack;
  vm_push(vm, read_message(vm, *(const Span *)message));
  vm_call(vm, bot->handler->global);
}

static void check_move(Vm *vm, const void *context) {
  const ScriptBot *bot = context;
  if (bot->moves != 1)
    vm_stop(vm, VM_FAILED, "each T needs one move, and " HANDLER " sent %d", bot->moves);
}

/* All that the script does, a failure too, shows only with the reply to a `T`. So the server sees
 * it at the same moment of the game, however the messages happen to arrive. */
static bool receive(void *context, Span message, Link *link, Error *error) {
  ScriptBot *bot = context;
  bool is_extra = !link->prompt && span_is(span_word((Span[]){message}), "T");
  if (!bot->ending && !is_extra)
    bot->ending = vm_attempt(bot->vm, deliver, &message);
  if (!link->prompt)
    return true;
  if (!bot->ending && link->turn_based)
    bot->ending = vm_attempt(bot->vm, check_move, bot);
  if (bot->ending)
    return FAIL(error, "%s", bot->vm->failure.message);
  if (link->drawing)
    text_add_span(&link->out, text_span(&bot->drawings));
  text_add_span(&link->out, text_span(&bot->commands));
  /* The arena's clock waits for this in real time too. In lockstep the player adds it. */
  if (!link->lockstep)
    text_add(&link->out, "ok;");
  text_truncate(&bot->drawings, 0);
  text_truncate(&bot->commands, 0);
  bot->messages = bot->moves = 0;
  vm_set_budget(bot->vm, bot->budget, "for one reply");
  return true;
}

static void destroy(void *context) {
  ScriptBot *bot = context;
  vm_free(bot->vm);
  text_free(&bot->commands);
  text_free(&bot->drawings);
  free(bot);
}

const Strategy script_strategy = {.name = "script", .receive = receive, .destroy = destroy};

static void load(Vm *vm, const void *context) {
  static const Builtin words[] = {WORD("!send", ".", send),
                                  WORD("!draw", "l", draw),
                                  WORD("!budget", "", budget_left),
                                  {.name = NULL}};
  const Program *program = context;
  ScriptBot *bot = vm->options.host;
  words_add(vm, words);
  bot->handler = vm_intern(vm, span_of(HANDLER));
  bot->script = vm_load(vm, program->file, program->source);
}

ScriptBot *script_bot_create(const Program *program, uint64_t seed, Text *output) {
  ScriptBot *bot = NEW(ScriptBot, 1);
  *bot = (ScriptBot){.first_budget = FIRST_REPLY_BUDGET, .budget = REPLY_BUDGET};
  VmOptions options = bot_options;
  options.seed = seed;
  options.output = output;
  options.host = bot;
  bot->vm = vm_create(&options);
  bot->vm->print_limit = PRINT_LIMIT;
  bot->ending = vm_attempt(bot->vm, load, program);
  return bot;
}
