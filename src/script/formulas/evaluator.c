/* A formula becomes a chunk whose locals are the names that it reads, with each token on a line of
 * its own:
 *
 *     local base_hp,level=...return(
 *     base_hp
 *     +
 *     ...
 *
 * Lua tells only the line of a mistake, so that line then says which token to point at.
 *
 * Lua divides a float by zero without complaint, and min() could hide the result. So each run is
 * followed by a look at the processor's flag for that, and a run that raised it is repeated with a
 * hook, to see at which token. */
#include "script/formulas/evaluator.h"

#include "base/bytes.h"
#include "script/formulas/arithmetic.h"
#include "script/formulas/built_ins.h"
#include "script/formulas/data.h"
#include "script/formulas/syntax_hints.h"
#include "script/formulas/tokens.h"

#include <fenv.h>
#include <lauxlib.h>
#include <math.h>
#include <stdlib.h>

enum {
    MAX_INSTRUCTIONS = 1000000,
    MAX_BYTES = 16 * 1024 * 1024, /* That one run allocates, whether or not it keeps them. */
    MAX_NAMES = 200,              /* Lua's own limit on locals. */
    MAX_BUILT_INS = 64,
    HANDLER = 1,   /* These stay at the bottom of the stack. */
    BUILT_INS = 2, /* By number. */
    CHUNKS = 3,    /* Likewise. */
    BASE = 3,
};

#define CHUNK_NAME "formula"

typedef struct Code {
    const ArithmeticCode *arithmetic; /* Or NULL. */
    uint32_t chunk;                   /* Zero until Lua is needed. */
} Code;

typedef struct LuaEvaluator {
    Evaluator interface;
    Memory *memory;
    lua_State *lua;
    Draws *draws;
    size_t allowance; /* Bytes that may still be allocated. */
    bool was_too_large;
    bool was_too_long;
    bool has_missed; /* A key, in one of its inputs. */
    bool is_tracing;
    int line;       /* Of the last error, or the last that was run when tracing. Or zero. */
    int exceptions; /* The flags that the run being traced is known to raise. */
    const char *built_in_names[MAX_BUILT_INS]; /* Sorted. Lua keeps them alive. */
    uint8_t first_built_in[128];               /* Among those, by its first letter. */
    uint32_t built_in_count;
    uint32_t chunk_count;
    Buffer source;
    Buffer message;
} LuaEvaluator;

static LuaEvaluator *evaluator_of(lua_State *lua)
{
    void *evaluator;
    lua_getallocf(lua, &evaluator);
    return evaluator;
}

static void *allocate(void *context, void *block, size_t old_size, size_t new_size)
{
    LuaEvaluator *self = context;
    size_t held = block ? old_size : 0;
    size_t growth = new_size > held ? new_size - held : 0;
    if (growth > self->allowance) {
        self->was_too_large = true;
        return NULL;
    }
    self->allowance -= growth;
    return mem_resize_sized(self->memory, block, held, new_size);
}

/* The line in the formula itself, and not in a built-in that it called. */
static int note_line(lua_State *lua)
{
    lua_Debug frame = {.currentline = -1};
    for (int level = 0; frame.currentline < 0 && lua_getstack(lua, level, &frame); level++) {
        lua_getinfo(lua, "l", &frame);
    }
    if (!evaluator_of(lua)->is_tracing) {
        evaluator_of(lua)->line = frame.currentline;
    }
    return 1;
}

static void hook(lua_State *lua, lua_Debug *event)
{
    LuaEvaluator *self = evaluator_of(lua);
    if (event->event == LUA_HOOKCOUNT) {
        self->was_too_long = true;
        luaL_error(lua, "it is still running after a million steps: is this an endless loop?");
    } else if (!fetestexcept(self->exceptions)) {
        self->line = event->currentline;
    }
}

/* The token on that line of the chunk. Past the last, that one. */
static Token token_on_line(const char *text, int line)
{
    Token token = token_at(text);
    for (int at = 2; token_after(token).kind != TOKEN_END; token = token_after(token)) {
        at++;
        for (size_t i = 0; i < token.length; i++) {
            at += token.text[i] == '\n';
        }
        if (at > line) {
            break;
        }
    }
    return token;
}

static bool fail_at(Token token, const char *text, const char *message, ExpressionFault *fault)
{
    *fault = (ExpressionFault){.message = message, .offset = (size_t)(token.text - text)};
    return false;
}

static void append_replacing(Buffer *out, const char *text, const char *old, const char *new)
{
    for (const char *at; (at = strstr(text, old)); text = at + strlen(old)) {
        buffer_append(out, text, (size_t)(at - text));
        buffer_add(out, new);
    }
    buffer_add(out, text);
}

/* Takes Lua's error off the stack, and leaves out what speaks of the chunk and not the formula. */
static const char *take_error(LuaEvaluator *self, int status, Arena *arena)
{
    if (status == LUA_ERRMEM) {
        arena_require(arena, self->was_too_large);
        return "it needs more than the limit of 16 MiB";
    }
    const char *text = lua_tostring(self->lua, -1);
    if (strncmp(text, CHUNK_NAME ":", strlen(CHUNK_NAME ":")) == 0) {
        char *end;
        long line = strtol(text + strlen(CHUNK_NAME ":"), &end, 10);
        self->line = status == LUA_ERRSYNTAX ? (int)line : self->line;
        text = end + strspn(end, ": ");
    }
    const char *aside = strstr(text, " (to close ");
    buffer_clear(&self->message);
    if (aside && strstr(aside, ") near ")) {
        buffer_append(&self->message, text, (size_t)(aside - text));
        text = strstr(aside, ") near ") + 1;
    }
    append_replacing(&self->message, text, "(local '", "('");
    arena_require(arena, !self->message.failed);
    return self->message.bytes;
}

static ExpressionName make_name(const LuaEvaluator *self, Token token, const char *text,
                                Arena *arena)
{
    ExpressionName name = {.text = arena_string(arena, token.text, token.length),
                           .length = (uint32_t)token.length,
                           .offset = (uint32_t)(token.text - text)};
    for (uint32_t i = self->first_built_in[(unsigned char)token.text[0] % 128];
         i < self->built_in_count && self->built_in_names[i][0] == token.text[0]; i++) {
        if (strcmp(self->built_in_names[i], name.text) == 0) {
            name.built_in = i + 1;
            name.draws = built_ins_is_draw(name.text);
        }
    }
    return name;
}

static bool is_listed(const ExpressionName *names, uint32_t count, Token token)
{
    for (uint32_t i = 0; i < count; i++) {
        if (names[i].length == token.length &&
            memcmp(names[i].text, token.text, token.length) == 0) {
            return true;
        }
    }
    return false;
}

/* As in `local n <const> = 1`. */
static bool is_attribute(Token token, Token next)
{
    return token_is(next, ">") && token_is(token, "const") && token_is(token_after(next), "=");
}

/* Whether the name is anywhere a local, a loop's variable, a function's parameter or a label. */
static bool is_declared(const char *text, const char *name)
{
    bool declares = false;
    for (Token token = token_at(text); token.kind != TOKEN_END; token = token_after(token)) {
        if (declares && token_is(token, name)) {
            return true;
        }
        bool goes_on = token.kind == TOKEN_NAME || token_is(token, ",") || token_is(token, "(");
        declares = (declares && goes_on) || token_is(token, "local") || token_is(token, "for") ||
                   token_is(token, "function") || token_is(token, "goto");
    }
    return false;
}

/* Lists the names that it reads, and refuses what would let it out of its brackets. */
static bool scan(const LuaEvaluator *self, Arena *arena, Expression *out, ExpressionFault *fault)
{
    ExpressionName names[MAX_NAMES];
    uint32_t count = 0;
    int depth = 0;
    bool is_member = false;
    for (Token token = token_at(out->text), next; token.kind != TOKEN_END; token = next) {
        next = token_after(token);
        depth += token_is(token, "(") - token_is(token, ")");
        if (depth < 0) {
            return fail_at(token, out->text, "this ')' has no '('", fault);
        }
        if (token.kind == TOKEN_NAME && !is_member && !is_attribute(token, next) &&
            !token_is(next, "=") && !is_listed(names, count, token)) {
            if (count == MAX_NAMES) {
                return fail_at(token, out->text, "it is past the limit of 200 names", fault);
            }
            names[count++] = make_name(self, token, out->text, arena);
        }
        out->has_functions |= token_is(token, "function");
        is_member = token_is(token, ".") || token_is(token, ":");
    }
    out->name_count = count;
    for (uint32_t i = 0; out->has_functions && i < out->name_count; i++) {
        names[i].is_declared = is_declared(out->text, names[i].text);
    }
    out->names = arena_duplicate(arena, names, count, sizeof *names);
    return true;
}

static void write_chunk(const Expression *expression, Buffer *out)
{
    buffer_clear(out);
    for (uint32_t i = 0; i < expression->name_count; i++) {
        buffer_add(out, i == 0 ? "local " : ",");
        buffer_append(out, expression->names[i].text, expression->names[i].length);
    }
    buffer_add(out, expression->name_count > 0 ? "=...return(\n" : "return(\n");
    for (Token token = token_at(expression->text); token.kind != TOKEN_END;
         token = token_after(token)) {
        buffer_append(out, token.text, token.length);
        buffer_append(out, "\n", 1);
    }
    buffer_append(out, ")", 1);
}

static int keep_chunk(lua_State *lua)
{
    lua_pushnil(lua);
    lua_setupvalue(lua, 2, 1); /* _ENV */
    lua_rawseti(lua, 1, evaluator_of(lua)->chunk_count + 1);
    return 0;
}

static void begin(LuaEvaluator *self)
{
    lua_settop(self->lua, BASE);
    self->allowance = MAX_BYTES;
    self->was_too_large = self->was_too_long = false;
    self->has_missed = false;
    self->line = 0;
}

static bool make_chunk(LuaEvaluator *self, const Expression *expression, Arena *arena,
                       ExpressionFault *fault)
{
    lua_State *lua = self->lua;
    write_chunk(expression, &self->source);
    arena_require(arena, !self->source.failed);
    begin(self);
    lua_pushcfunction(lua, keep_chunk);
    lua_pushvalue(lua, CHUNKS);
    int status =
        luaL_loadbufferx(lua, self->source.bytes, self->source.length, "=" CHUNK_NAME, "t");
    if (status == LUA_OK) {
        self->allowance = SIZE_MAX;
        status = lua_pcall(lua, 2, 0, 0);
    }
    if (status != LUA_OK) {
        const char *message = take_error(self, status, arena);
        Token token = token_on_line(expression->text, self->line);
        return fail_at(token, expression->text, syntax_hint_for(token, message), fault);
    }
    ((Code *)expression->code)->chunk = ++self->chunk_count;
    return true;
}

static bool compile(Evaluator *evaluator, const char *text, Arena *arena, Expression *out,
                    ExpressionFault *fault)
{
    LuaEvaluator *self = (LuaEvaluator *)evaluator;
    Code *code = ARENA_NEW(arena, Code, 1);
    *out = (Expression){.text = text, .code = code};
    if (!scan(self, arena, out, fault)) {
        return false;
    }
    code->arithmetic = arithmetic_compile(out, arena);
    return code->arithmetic || make_chunk(self, out, arena, fault);
}

/* A constant's table is made once, for all the formulas that have no statement to change it with.
 */
static void push_input(lua_State *lua, const Expression *expression, const ExpressionInput *input)
{
    Datum value = input->value;
    if (!input->lasts || value.kind < DATUM_LIST || value.count == 0 || expression->has_functions) {
        data_push(lua, value);
    } else if (lua_rawgetp(lua, LUA_REGISTRYINDEX, value.items) == LUA_TNIL) {
        lua_pop(lua, 1);
        data_push(lua, value);
        lua_pushvalue(lua, -1);
        lua_rawsetp(lua, LUA_REGISTRYINDEX, value.items);
    }
}

static int push_input_protected(lua_State *lua)
{
    push_input(lua, lua_touserdata(lua, 1), lua_touserdata(lua, 2));
    return 1;
}

static int push_call(LuaEvaluator *self, const Expression *expression,
                     const ExpressionInput *inputs)
{
    lua_State *lua = self->lua;
    int status = LUA_OK;
    lua_rawgeti(lua, CHUNKS, ((const Code *)expression->code)->chunk);
    for (uint32_t i = 0; i < expression->name_count && status == LUA_OK; i++) {
        if (!inputs[i].is_given) {
            lua_rawgeti(lua, BUILT_INS, expression->names[i].built_in);
        } else if (inputs[i].value.kind < DATUM_TEXT) {
            data_push(lua, inputs[i].value);
        } else {
            lua_pushcfunction(lua, push_input_protected);
            lua_pushlightuserdata(lua, (void *)expression);
            lua_pushlightuserdata(lua, (void *)&inputs[i]);
            status = lua_pcall(lua, 2, 1, 0);
        }
    }
    return status;
}

/* Leaves the result or the error on top. Only a function can loop, and a hook slows each step. */
static int call(LuaEvaluator *self, const Expression *expression, const ExpressionInput *inputs,
                Draws draws)
{
    lua_State *lua = self->lua;
    int mask =
        (expression->has_functions ? LUA_MASKCOUNT : 0) | (self->is_tracing ? LUA_MASKLINE : 0);
    begin(self);
    self->allowance = SIZE_MAX;
    int status = push_call(self, expression, inputs);
    if (status != LUA_OK) {
        return status;
    }
    self->allowance = MAX_BYTES;
    self->draws = &draws;
    if (mask != 0) {
        lua_sethook(lua, hook, mask, MAX_INSTRUCTIONS);
    }
    if (fetestexcept(FE_DIVBYZERO | FE_INVALID)) {
        feclearexcept(FE_DIVBYZERO | FE_INVALID);
    }
    status = lua_pcall(lua, (int)expression->name_count, 1, HANDLER);
    if (mask != 0) {
        lua_sethook(lua, NULL, 0, 0);
    }
    self->draws = NULL;
    return status;
}

/* Comparing a NaN raises FE_INVALID too, and is no mistake if the author wrote .nan. */
static int exceptions_raised(const Expression *expression, const ExpressionInput *inputs)
{
    int raised = fetestexcept(FE_DIVBYZERO | FE_INVALID);
    for (uint32_t i = 0; raised != 0 && i < expression->name_count; i++) {
        if (inputs[i].value.kind == DATUM_REAL && isnan(inputs[i].value.real)) {
            raised &= ~FE_INVALID;
        }
    }
    return raised;
}

static bool fail_arithmetic(const LuaEvaluator *self, const char *text, ExpressionFault *fault)
{
    Token token = token_on_line(text, self->line);
    const char *message = "this has no finite result";
    if (token_is(token, "/") || token_is(token, "//") || token_is(token, "%")) {
        message = "this divides by zero";
    }
    fail_at(token, text, message, fault);
    fault->is_arithmetic = true;
    return false;
}

/* Runs it again, to find the last line before it failed or raised one of those flags. */
static void trace(LuaEvaluator *self, const Expression *expression, const ExpressionInput *inputs,
                  Draws draws, int exceptions)
{
    self->is_tracing = true;
    self->exceptions = exceptions;
    call(self, expression, inputs, draws);
    self->is_tracing = false;
}

static const char *explain_miss(LuaEvaluator *self, Arena *arena)
{
    buffer_clear(&self->message);
    data_explain_miss(self->lua, &self->message);
    arena_require(arena, !self->message.failed);
    return self->message.bytes;
}

static bool fail_run(LuaEvaluator *self, const Expression *expression,
                     const ExpressionInput *inputs, Draws draws, int status, Arena *arena,
                     ExpressionFault *fault)
{
    const char *text = expression->text;
    const char *message = take_error(self, status, arena);
    bool is_overrun = self->was_too_long || status == LUA_ERRMEM;
    bool is_division =
        strstr(message, "attempt to perform 'n") || strstr(message, "divide by zero");
    if (self->has_missed && strstr(message, " nil")) {
        message = explain_miss(self, arena);
    }
    /* Lua has noted no line for either. */
    if (is_division || status == LUA_ERRMEM) {
        trace(self, expression, inputs, draws, 0);
    }
    if (is_division) {
        return fail_arithmetic(self, text, fault);
    }
    fail_at(token_on_line(text, self->line), text, message, fault);
    fault->is_overrun = is_overrun;
    return false;
}

static NOINLINE bool run_in_lua(LuaEvaluator *self, const Expression *expression,
                                const ExpressionInput *inputs, Draws draws, Arena *arena,
                                Datum *out, ExpressionFault *fault)
{
    const char *text = expression->text;
    const Code *code = expression->code;
    if (code->chunk == 0 && !make_chunk(self, expression, arena, fault)) {
        return false;
    }
    int status = call(self, expression, inputs, draws);
    /* MinGW's library gives a NaN without raising the flag. */
    if (status == LUA_OK && lua_type(self->lua, -1) == LUA_TNUMBER &&
        isnan(lua_tonumber(self->lua, -1))) {
        feraiseexcept(FE_INVALID);
    }
    int exceptions = exceptions_raised(expression, inputs);
    if (exceptions != 0) {
        trace(self, expression, inputs, draws, exceptions);
        return fail_arithmetic(self, text, fault);
    }
    if (status != LUA_OK) {
        return fail_run(self, expression, inputs, draws, status, arena, fault);
    }
    self->allowance = SIZE_MAX;
    const char *problem = data_read(self->lua, BASE + 1, arena, out);
    if (problem) {
        return fail_at(token_at(text), text, problem, fault);
    }
    if (out->kind == DATUM_NIL && self->has_missed) {
        fault->message = explain_miss(self, arena);
    }
    return true;
}

static bool run(Evaluator *evaluator, const Expression *expression, const ExpressionInput *inputs,
                Draws draws, Arena *arena, Datum *out, ExpressionFault *fault)
{
    const Code *code = expression->code;
    if (code->arithmetic && arithmetic_run(code->arithmetic, inputs, draws, out)) {
        return true;
    }
    return run_in_lua((LuaEvaluator *)evaluator, expression, inputs, draws, arena, out, fault);
}

static void offer_built_ins(Evaluator *evaluator, Suggestion *suggestion)
{
    const LuaEvaluator *self = (LuaEvaluator *)evaluator;
    suggestion_offer_all(suggestion, self->built_in_names, self->built_in_count);
}

static void destroy(Evaluator *evaluator)
{
    LuaEvaluator *self = (LuaEvaluator *)evaluator;
    if (self->lua) {
        lua_close(self->lua);
    }
    buffer_free(&self->source);
    buffer_free(&self->message);
    mem_free(self);
}

static int open_state(lua_State *lua)
{
    LuaEvaluator *self = evaluator_of(lua);
    data_open(lua, &self->has_missed);
    built_ins_open(lua, &self->draws);
    for (lua_pushnil(lua); lua_next(lua, 1); lua_pop(lua, 1)) {
        ASSERT(self->built_in_count < MAX_BUILT_INS);
        self->built_in_names[self->built_in_count++] = lua_tostring(lua, -2);
    }
    bytes_sort_strings(self->built_in_names, self->built_in_count);
    lua_pushvalue(lua, 1);
    luaL_ref(lua, LUA_REGISTRYINDEX);
    lua_pushcfunction(lua, note_line);
    lua_createtable(lua, (int)self->built_in_count, 0);
    for (uint32_t i = self->built_in_count; i-- > 0;) {
        self->first_built_in[(unsigned char)self->built_in_names[i][0]] = (uint8_t)i;
        lua_getfield(lua, 1, self->built_in_names[i]);
        lua_rawseti(lua, -2, i + 1);
    }
    lua_newtable(lua);
    return BASE;
}

Evaluator *evaluator_create(Memory *memory)
{
    LuaEvaluator *self = mem_alloc(memory, sizeof *self);
    if (!self) {
        return NULL;
    }
    *self = (LuaEvaluator){.interface = {compile, run, offer_built_ins, destroy},
                           .memory = memory,
                           .allowance = SIZE_MAX,
                           .source = {.memory = memory},
                           .message = {.memory = memory}};
    self->lua = lua_newstate(allocate, self);
    if (self->lua) {
        lua_pushcfunction(self->lua, open_state);
    }
    if (!self->lua || lua_pcall(self->lua, 0, BASE, 0) != LUA_OK ||
        !lua_checkstack(self->lua, MAX_NAMES + LUA_MINSTACK)) {
        destroy(&self->interface);
        return NULL;
    }
    return &self->interface;
}
