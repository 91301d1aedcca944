/* Turns the lines into instructions, and finds each name's variable where it can.
 *
 * A name means the innermost variable that has been given a value by then. Where that is certain
 * the instruction names the slot; elsewhere it is the word `get` or `set`, which searches. */
#include "client/script/objects.h"
#include "client/script/words/words.h"
#include "common/base/alloc.h"

typedef struct Compiler {
  Vm *vm;
  Unit *unit;
  const Token *tokens;
  const SourceLine *lines;
  const Token *token; /* that errors will name */
  const Builtin *get, *set;
  Scope *scope, *function;
  int slots;            /* of the frame that are in use */
  bool computes_names;  /* so any global may change */
  bool passes_local_on; /* so any scope may get new variables */
  HashMap certain;      /* by variable_key(): the branch that gave it a value */
  HashMap ended;        /* the branches that the code has left */
  uint64_t branch, branch_count;
} Compiler;

static int emit(Compiler *compiler, Instruction instruction) {
  Unit *unit = compiler->unit;
  instruction.cost = 1 + instruction.count / STEPS_PER_INSTRUCTION;
  instruction.token = compiler->token;
  instruction.scope = compiler->scope;
  RESERVE(unit->code, unit->capacity, unit->count + 1);
  unit->code[unit->count] = instruction;
  return (int)unit->count++;
}

static int emit_plain(Compiler *compiler, Opcode opcode) {
  return emit(compiler, (Instruction){.opcode = opcode});
}

static int here(const Compiler *compiler) {
  return (int)compiler->unit->count;
}

static void aim(Compiler *compiler, int jump, int target) {
  compiler->unit->code[jump].jump = target - jump;
}

/* Jumps whose target is yet to come are chained by their `jump`s, down to -1. */
static int add_jump(Compiler *compiler, int chain) {
  return emit(compiler, (Instruction){.opcode = OP_JUMP, .jump = chain});
}

static void land_jumps(Compiler *compiler, int chain) {
  while (chain >= 0) {
    int earlier = compiler->unit->code[chain].jump;
    aim(compiler, chain, here(compiler));
    chain = earlier;
  }
}

static void emit_builtin(Compiler *compiler, const Builtin *builtin) {
  emit(compiler, (Instruction){.opcode = builtin->opcode, .builtin = builtin});
}

static void emit_search(Compiler *compiler, const Token *token) {
  emit(compiler, (Instruction){.opcode = OP_CONSTANT, .constant = token->value});
  emit_builtin(compiler, token->kind == TOKEN_SET ? compiler->set : compiler->get);
  if (token->kind == TOKEN_WORD)
    emit_plain(compiler, OP_CALL);
}

static void make_certain(Compiler *compiler, const Token *token) {
  uint64_t key = variable_key(compiler->scope, value_object(token->value));
  uint64_t *branch = hash_map_at(&compiler->certain, key);
  if (!*branch || hash_map_has(&compiler->ended, *branch))
    *branch = compiler->branch;
}

static bool is_certain(const Compiler *compiler, uint64_t key) {
  return hash_map_has(&compiler->certain, key) &&
         !hash_map_has(&compiler->ended, hash_map_find(&compiler->certain, key)->value);
}

/* The opcodes for a kind of variable come in the order WORD, GET, SET. */
static void compile_name(Compiler *compiler, const Token *token) {
  Ident *name = value_object(token->value);
  int use = token->kind == TOKEN_WORD ? 0 : token->kind == TOKEN_GET ? 1 : 2;
  if (token->kind == TOKEN_SET_LOCAL)
    make_certain(compiler, token);
  int hops = 0;
  for (const Scope *scope = compiler->scope; scope->outer && token->kind != TOKEN_SET_GLOBAL;
       scope = scope->outer) {
    uint64_t key = variable_key(scope, name);
    if (is_certain(compiler, key)) {
      int index = (int)hash_map_find(&compiler->vm->variables, key)->value - 1;
      Opcode opcode = (scope->is_captured ? OP_CAPTURED_WORD : OP_SLOT_WORD) + use;
      emit(compiler, (Instruction){opcode, .count = hops, .slot = scope->first_slot + index});
      return;
    }
    if (scope->is_open || hash_map_has(&compiler->vm->variables, key)) {
      emit_search(compiler, token);
      return;
    }
    hops += scope_has_environment(scope);
  }
  if (!use && name->builtin && !name->reassigned && !compiler->computes_names)
    emit_builtin(compiler, name->builtin);
  else
    emit(compiler, (Instruction){.opcode = OP_GLOBAL_WORD + use, .ident = name});
}

static void compile_token(Compiler *compiler, const Token *token) {
  compiler->token = token;
  if (token->kind == TOKEN_LITERAL)
    emit(compiler, (Instruction){.opcode = OP_CONSTANT, .constant = token->value});
  else if (token->kind == TOKEN_STANDARD)
    emit_builtin(compiler, ((Ident *)value_object(token->value))->builtin);
  else
    compile_name(compiler, token);
}

/* Afterwards errors name the line's first word. */
static void compile_words(Compiler *compiler, const SourceLine *line) {
  for (int i = line->words.end; i-- > line->words.first;)
    compile_token(compiler, &compiler->tokens[i]);
  compiler->token = &compiler->tokens[line->head];
}

static bool is_named(const Token *token, TokenKind kind, const char *name) {
  return token->kind == kind &&
         span_is(string_span(((Ident *)value_object(token->value))->name), name);
}

static void declare_tokens(Compiler *compiler, Tokens tokens) {
  Scope *scope = compiler->scope;
  for (int i = tokens.first; i < tokens.end; i++) {
    const Token *token = &compiler->tokens[i];
    scope->is_open |= is_named(token, TOKEN_WORD, "local");
    if (token->kind != TOKEN_SET_LOCAL)
      continue;
    Ident *name = value_object(token->value);
    if (!scope->outer) {
      name->reassigned = true;
    } else if (!hash_map_has(&compiler->vm->variables, variable_key(scope, name))) {
      *hash_map_at(&compiler->vm->variables, variable_key(scope, name)) = (uint64_t)++scope->size;
    }
  }
}

/* Finds the variables that the lines make in the present scope. A `catch` has none of its own. */
static void declare_lines(Compiler *compiler, int first, int end) {
  for (int i = first; i < end; i = compiler->lines[i].end) {
    Statement statement = compiler->lines[i].statement;
    if (statement == STATEMENT_CATCH)
      declare_lines(compiler, i + 1, compiler->lines[i].end);
    else if (statement <= STATEMENT_FUNCTION || statement == STATEMENT_REPEAT ||
             statement == STATEMENT_FOR)
      declare_tokens(compiler, compiler->lines[i].words);
  }
}

static Scope *add_scope(Compiler *compiler) {
  Scope *scope = NEW(Scope, 1);
  *scope = (Scope){.outer = compiler->scope,
                   .unit = compiler->unit,
                   .number = ++compiler->vm->scope_count,
                   .next = compiler->unit->scopes};
  return compiler->scope = compiler->unit->scopes = scope;
}

static int reserve_slots(Compiler *compiler, int count) {
  compiler->slots += count;
  if (compiler->slots > compiler->function->frame_size)
    compiler->function->frame_size = compiler->slots;
  return compiler->slots - count;
}

/* For the statement of the lines from `first` to `end`, with its `elseif`s and `else`. */
static Scope *open_scope(Compiler *compiler, int first, int end) {
  Scope *scope = add_scope(compiler);
  for (int i = first; i < end; i = compiler->lines[i].end) {
    const SourceLine *line = &compiler->lines[i];
    declare_tokens(compiler, line->names);
    if (line->statement >= STATEMENT_IF && line->statement <= STATEMENT_WHILE)
      declare_tokens(compiler, line->words);
    declare_lines(compiler, i + 1, line->end);
  }
  for (int i = first + 1; i < end && !scope->is_captured; i++)
    scope->is_captured = compiler->lines[i].statement == STATEMENT_FUNCTION;
  scope->is_open |= compiler->passes_local_on;
  scope->size += scope->is_open;
  return scope;
}

static void emit_entry(Compiler *compiler) {
  Scope *scope = compiler->scope;
  if (scope_has_environment(scope)) {
    emit(compiler, (Instruction){OP_ENVIRONMENT_ENTER, .count = scope->size});
  } else if (scope->size) {
    scope->first_slot = reserve_slots(compiler, scope->size);
    if (!scope->is_function)
      emit(compiler,
           (Instruction){OP_SLOTS_CLEAR, .count = scope->size, .slot = scope->first_slot});
  }
}

static void close_scope(Compiler *compiler) {
  if (scope_has_environment(compiler->scope))
    emit_plain(compiler, OP_ENVIRONMENT_LEAVE);
  compiler->scope = (Scope *)compiler->scope->outer;
}

static void compile_lines(Compiler *compiler, int first, int end);

/* The block of the line at `index` may not run, so its variables are certain only within it. */
static void compile_block(Compiler *compiler, int index) {
  uint64_t outer = compiler->branch;
  compiler->branch = ++compiler->branch_count;
  compile_lines(compiler, index + 1, compiler->lines[index].end);
  *hash_map_at(&compiler->ended, compiler->branch) = true;
  compiler->branch = outer;
  compiler->token = &compiler->tokens[compiler->lines[index].head];
}

static void begin_function(Compiler *compiler) {
  compiler->function = compiler->scope;
  compiler->function->is_function = true;
  compiler->function->start_index = here(compiler);
  compiler->slots = 0;
}

static void compile_function(Compiler *compiler, int index) {
  const SourceLine *line = &compiler->lines[index];
  /* Nothing can call it before it has its name. */
  if (line->words.end > line->words.first &&
      compiler->tokens[line->words.first].kind == TOKEN_SET_LOCAL)
    make_certain(compiler, &compiler->tokens[line->words.first]);
  int closure = emit_plain(compiler, OP_CLOSURE);
  int skip = add_jump(compiler, -1);
  Scope *outer = compiler->scope;
  Scope *outer_function = compiler->function;
  compiler->unit->code[closure].opened = open_scope(compiler, index, line->end);
  begin_function(compiler);
  emit_entry(compiler);
  for (int i = line->names.first; i < line->names.end; i++)
    compile_token(compiler, &compiler->tokens[i]);
  compile_block(compiler, index);
  emit_plain(compiler, OP_RETURN);
  compiler->scope = outer;
  compiler->function = outer_function;
  land_jumps(compiler, skip);
  compile_words(compiler, line);
}

static void compile_if(Compiler *compiler, int first, int end) {
  open_scope(compiler, first, end);
  emit_entry(compiler);
  int exits = -1;
  for (int i = first; i < end; i = compiler->lines[i].end) {
    compile_words(compiler, &compiler->lines[i]);
    bool is_else = compiler->lines[i].statement == STATEMENT_ELSE;
    int test = is_else ? -1 : emit_plain(compiler, OP_JUMP_UNLESS);
    compile_block(compiler, i);
    if (compiler->lines[i].end < end)
      exits = add_jump(compiler, exits);
    if (!is_else)
      aim(compiler, test, here(compiler));
  }
  land_jumps(compiler, exits);
  close_scope(compiler);
}

/* `while` and `repeat`. */
static void compile_loop(Compiler *compiler, int index) {
  const SourceLine *line = &compiler->lines[index];
  Instruction test = {.opcode = OP_JUMP_UNLESS};
  if (line->statement == STATEMENT_REPEAT) {
    test = (Instruction){.opcode = OP_REPEAT, .slot = reserve_slots(compiler, 1)};
    compile_words(compiler, line);
    emit(compiler, (Instruction){.opcode = OP_SLOT_SET, .slot = test.slot});
  }
  open_scope(compiler, index, line->end);
  emit_entry(compiler);
  int start = here(compiler);
  if (line->statement == STATEMENT_WHILE)
    compile_words(compiler, line);
  int exit = emit(compiler, test);
  compile_block(compiler, index);
  aim(compiler, emit_plain(compiler, OP_JUMP), start);
  aim(compiler, exit, here(compiler));
  close_scope(compiler);
}

/* Each pass has its own variables if a function could keep them; otherwise they last the loop. */
static void compile_for(Compiler *compiler, int index) {
  const SourceLine *line = &compiler->lines[index];
  compile_words(compiler, line);
  int slot = reserve_slots(compiler, LOOP_SLOTS);
  const Scope *scope = open_scope(compiler, index, line->end);
  if (!scope->is_captured)
    emit_entry(compiler);
  int take = emit(compiler, (Instruction){.opcode = OP_FOR_TAKE, .slot = slot});
  compiler->unit->code[take].scope = scope->outer;
  if (scope->is_captured)
    emit_entry(compiler);
  compile_token(compiler, &compiler->tokens[line->names.first]);
  compile_block(compiler, index);
  close_scope(compiler);
  aim(compiler, emit(compiler, (Instruction){.opcode = OP_FOR_STEP, .slot = slot}), take + 1);
  aim(compiler, emit_plain(compiler, OP_JUMP), take);
  aim(compiler, take, here(compiler));
}

static void compile_try(Compiler *compiler, int first, int end) {
  Scope *scope = open_scope(compiler, first, compiler->lines[first].end);
  emit_entry(compiler);
  compile_block(compiler, first);
  close_scope(compiler);
  const Handler **last = &scope->handlers;
  int exits = -1;
  for (int i = compiler->lines[first].end; i < end; i = compiler->lines[i].end) {
    exits = add_jump(compiler, exits);
    for (int k = compiler->lines[i].names.first; k < compiler->lines[i].names.end; k++) {
      Handler *handler = &compiler->unit->handlers[compiler->unit->handler_count++];
      *handler = (Handler){value_object(compiler->tokens[k].value), here(compiler), NULL};
      *last = handler;
      last = &handler->next;
    }
    compile_block(compiler, i);
  }
  land_jumps(compiler, exits);
}

static bool continues_statement(const SourceLine *line) {
  return line->statement == STATEMENT_ELSEIF || line->statement == STATEMENT_ELSE ||
         line->statement == STATEMENT_CATCH;
}

static void compile_lines(Compiler *compiler, int first, int end) {
  for (int index = first, next = 0; index < end; index = next) {
    const SourceLine *line = &compiler->lines[index];
    for (next = line->end; next < end && continues_statement(&compiler->lines[next]);)
      next = compiler->lines[next].end;
    int slots = compiler->slots;
    compiler->token = &compiler->tokens[line->head];
    if (line->statement == STATEMENT_NONE)
      compile_words(compiler, line);
    else if (line->statement == STATEMENT_FUNCTION)
      compile_function(compiler, index);
    else if (line->statement == STATEMENT_IF)
      compile_if(compiler, index, next);
    else if (line->statement == STATEMENT_FOR)
      compile_for(compiler, index);
    else if (line->statement == STATEMENT_TRY)
      compile_try(compiler, index, next);
    else
      compile_loop(compiler, index);
    compiler->slots = slots;
  }
}

/* Finds which standard words the script may replace. The others are compiled in. */
static void find_replaced_names(Compiler *compiler, const Syntax *syntax) {
  for (const Token *token = syntax->tokens; token < syntax->tokens + syntax->token_count; token++) {
    if (token->kind == TOKEN_SET || token->kind == TOKEN_SET_GLOBAL)
      ((Ident *)value_object(token->value))->reassigned = true;
    compiler->passes_local_on |= is_named(token, TOKEN_GET, "local");
    for (int i = 0; i < 2; i++) {
      TokenKind kind = i ? TOKEN_GET : TOKEN_WORD;
      compiler->computes_names |= is_named(token, kind, "set") || is_named(token, kind, "local") ||
                                  is_named(token, kind, "setglobal");
    }
  }
}

static void add_up_costs(Unit *unit) {
  for (size_t i = unit->count - 1; i-- > 0;)
    if (!opcode_ends_stretch(unit->code[i].opcode))
      unit->code[i].cost += unit->code[i + 1].cost;
}

void unit_compile(Vm *vm, Unit *unit, Span source) {
  const Syntax *syntax = &unit->syntax;
  syntax_parse(vm, &unit->syntax, unit->file, source);
  unit->handlers = NEW(Handler, syntax->token_count);
  Compiler compiler = {vm, unit, syntax->tokens, syntax->lines, .branch = 1, .branch_count = 1};
  compiler.get = vm_intern(vm, span_of("get"))->builtin;
  compiler.set = vm_intern(vm, span_of("set"))->builtin;
  /* From here on nothing may stop the VM, for the compiler has memory of its own. */
  compiler.token = syntax->tokens;
  find_replaced_names(&compiler, syntax);
  unit->top = add_scope(&compiler);
  declare_lines(&compiler, 0, (int)syntax->line_count);
  /* `recurse` goes on from the instruction before a function, so the file's needs one too. */
  emit_plain(&compiler, OP_HALT);
  begin_function(&compiler);
  compile_lines(&compiler, 0, (int)syntax->line_count);
  compiler.token = &syntax->tokens[syntax->token_count - 1];
  emit_plain(&compiler, OP_RETURN);
  add_up_costs(unit);
  for (Scope *scope = unit->scopes; scope; scope = scope->next)
    scope->start = &unit->code[scope->start_index];
  free(compiler.certain.entries);
  free(compiler.ended.entries);
}

void unit_free(Unit *unit) {
  for (Scope *scope = unit->scopes, *next = NULL; scope; scope = next) {
    next = scope->next;
    free(scope);
  }
  free(unit->syntax.tokens);
  free(unit->syntax.lines);
  free(unit->code);
  free(unit->handlers);
}
