#include "script/compiler/survey.h"

#include "ecs/field_names.h"
#include "script/compiler/native/liveness.h"
#include "script/compiler/native/native.h"
#include "script/errors.h"
#include "types/explain.h"

#include <string.h>

enum {
    DEEPEST_CALL = 8,
    MOST_FUNCTIONS = 200,
};

typedef enum FactKind {
    FACT_NONE,
    FACT_VALUE, /* A table or a function. */
    FACT_STRING,
    FACT_WORLD,
    FACT_ENTITY,
    FACT_RECORD,       /* A component, a resource, an event or a field of that type. */
    FACT_ENTITIES,     /* world:each, or the iterator that it gives. */
    FACT_FINDER,       /* A method that returns an entity. */
    FACT_FIELD_METHOD, /* One that takes a field's name. */
    FACT_OPTIONS, /* A table that the function has made. Its `text` is that of its `order_by`. */
} FactKind;

/* What a register is known to hold. */
typedef struct Fact {
    FactKind kind;
    int value; /* Its key in the survey's table of values. */
    const Type *record;
    const char *name;
    const char *text; /* A string's, if that is known. */
    bool is_literal;  /* The text is written out where it is used, so nothing can vary it. */
    const FieldDemand *demand;
} Fact;

static const Fact NOTHING = {0};

typedef struct Survey {
    lua_State *lua;
    Vm *vm;
    Arena *arena;
    int values; /* On the stack: a list that keeps them, and a set of the findings so far. */
    int findings;
    uint32_t function_count;
    FindingVisitor visit;
    void *context;
    bool skips_slow; /* For what runs once. */
} Survey;

/* One function, as it is read from top to bottom. */
typedef struct Walk {
    Survey *survey;
    const struct Walk *caller;
    int function;
    const void *identity;
    uint32_t depth;
    const Prototype *prototype;
    const Source *source;
    uint32_t pc;
    Fact facts[MOST_REGISTERS + 4];
} Walk;

static void walk_function(Survey *survey, const Walk *caller, const Fact *arguments,
                          uint32_t count);

static void report(const Walk *walk, FindingKind kind, const char *word, const char *text)
{
    Survey *survey = walk->survey;
    if (kind == FINDING_SLOW && survey->skips_slow) {
        return;
    }
    SourceLoc place = {walk->source, walk->prototype->code.items[walk->pc].line, 0};
    const char *key =
        arena_format(survey->arena, "%s:%u: %s", place.source->path, place.line, text);
    if (lua_getfield(survey->lua, survey->findings, key) == LUA_TNIL) {
        lua_pushboolean(survey->lua, true);
        lua_setfield(survey->lua, survey->findings, key);
        survey->visit(survey->context, kind, place, word, text);
    }
    lua_pop(survey->lua, 1);
}

/* Pops the value. */
static Fact fact_of_top(const Survey *survey, const char *name)
{
    lua_State *lua = survey->lua;
    Fact fact = {.name = name};
    if (lua_type(lua, -1) == LUA_TUSERDATA && lua_touserdata(lua, -1) == survey->vm->world_object) {
        fact.kind = FACT_WORLD;
    } else if (lua_type(lua, -1) == LUA_TSTRING) {
        fact.kind = FACT_STRING;
        fact.text = arena_format(survey->arena, "%s", lua_tostring(lua, -1));
    } else if (lua_istable(lua, -1) || lua_isfunction(lua, -1)) {
        fact.kind = FACT_VALUE;
        fact.value = (int)lua_rawlen(lua, survey->values) + 1;
        lua_pushvalue(lua, -1);
        lua_rawseti(lua, survey->values, fact.value);
    }
    lua_pop(lua, 1);
    return fact;
}

static Fact upvalue_fact(const Walk *walk, uint32_t index)
{
    const char *name = lua_getupvalue(walk->survey->lua, walk->function, (int)index + 1);
    return fact_of_top(walk->survey, name);
}

static Fact constant_fact(const Walk *walk, uint32_t index)
{
    const char *text = walk->prototype->constants.items[index].text;
    return text ? (Fact){FACT_STRING, .text = text, .is_literal = true} : NOTHING;
}

static Fact field_of_record(const Walk *walk, Fact record, const char *key)
{
    uint32_t field = type_find_field(record.record, key, strlen(key));
    if (field == NOT_FOUND) {
        Buffer *text = error_message(walk->survey->vm);
        explain_unknown_field(record.record, &(FieldPath){.name = record.name}, key, text);
        report(walk, FINDING_MISTAKE, key, buffer_string(text));
        return NOTHING;
    }
    const Type *type = record.record->fields[field].type;
    if (type->kind == KIND_RECORD) {
        return (Fact){FACT_RECORD, .record = type, .name = key};
    }
    if (type->kind == KIND_STRING) {
        return (Fact){.kind = FACT_STRING};
    }
    return (Fact){.kind = type->kind == KIND_ENTITY ? FACT_ENTITY : FACT_NONE};
}

/* An entity's component or the world's resource. Other members start with a small letter. */
static Fact schema_fact(const Walk *walk, SchemaKind kind, const char *key)
{
    Vm *vm = walk->survey->vm;
    const Schema *schema = catalog_find(&vm->definition->catalog, kind, key, strlen(key));
    if (schema) {
        return (Fact){FACT_RECORD, .record = &schema->record, .name = schema->name};
    }
    if (key[0] >= 'A' && key[0] <= 'Z') {
        Buffer *text = error_message(vm);
        explain_unknown_schema(&vm->definition->catalog, kind, key, text);
        report(walk, FINDING_MISTAKE, key, buffer_string(text));
    }
    return NOTHING;
}

static Fact field_of_table(const Walk *walk, Fact table, const char *key)
{
    const Survey *survey = walk->survey;
    lua_State *lua = survey->lua;
    if (lua_rawgeti(lua, survey->values, table.value) != LUA_TTABLE) {
        lua_pop(lua, 1);
        return NOTHING;
    }
    lua_pushstring(lua, key);
    lua_rawget(lua, -2);
    lua_remove(lua, -2);
    bool is_global = strcmp(table.name, "_ENV") == 0;
    return fact_of_top(survey,
                       is_global ? key : arena_format(survey->arena, "%s.%s", table.name, key));
}

static Fact method_of_string(const Walk *walk, const char *key)
{
    lua_State *lua = walk->survey->lua;
    lua_pushliteral(lua, "");
    if (luaL_getmetafield(lua, -1, "__index") != LUA_TNIL) {
        lua_remove(lua, -2);
    }
    Fact methods = fact_of_top(walk->survey, "string");
    return methods.kind == FACT_VALUE ? field_of_table(walk, methods, key) : NOTHING;
}

static bool returns_an_entity(const char *world_method)
{
    return strcmp(world_method, "find") == 0 || strcmp(world_method, "first") == 0 ||
           strcmp(world_method, "nearest") == 0 || strcmp(world_method, "spawn") == 0;
}

static Fact index_fact(const Walk *walk, Fact object, uint32_t constant)
{
    const char *key = walk->prototype->constants.items[constant].text;
    switch (object.kind) {
    case FACT_VALUE:
        return field_of_table(walk, object, key);
    case FACT_STRING:
        return method_of_string(walk, key);
    case FACT_WORLD:
        if (strcmp(key, "each") == 0) {
            return (Fact){.kind = FACT_ENTITIES};
        }
        if (strcmp(key, "where") == 0) {
            return (Fact){FACT_FIELD_METHOD, .demand = &FIELD_FOR_WHERE};
        }
        if (strcmp(key, "tween") == 0) {
            return (Fact){FACT_FIELD_METHOD, .demand = &FIELD_FOR_WORLD_TWEEN};
        }
        if (returns_an_entity(key)) {
            return (Fact){.kind = FACT_FINDER};
        }
        return schema_fact(walk, SCHEMA_RESOURCE, key);
    case FACT_ENTITY:
        if (strcmp(key, "tween") == 0) {
            return (Fact){FACT_FIELD_METHOD, .demand = &FIELD_FOR_ENTITY_TWEEN};
        }
        if (strcmp(key, "child") == 0 || strcmp(key, "clone") == 0) {
            return (Fact){.kind = FACT_FINDER};
        }
        return strcmp(key, "parent") == 0 ? object : schema_fact(walk, SCHEMA_COMPONENT, key);
    case FACT_RECORD:
        return field_of_record(walk, object, key);
    default:
        return NOTHING;
    }
}

static void report_field(const Walk *walk, Fact name, const Buffer *why)
{
    report(walk, name.is_literal ? FINDING_BAD_FIELD : FINDING_MISTAKE, name.text,
           buffer_string(why));
}

static void check_field_name(const Walk *walk, const FieldDemand *demand, Fact argument)
{
    Vm *vm = walk->survey->vm;
    const Catalog *catalog = &vm->definition->catalog;
    FieldRef ref;
    if (argument.kind == FACT_STRING && argument.text &&
        !field_names_find(catalog, demand, argument.text, &ref)) {
        Buffer *why = error_message(vm);
        field_names_explain(catalog, demand, argument.text, why);
        report_field(walk, argument, why);
    }
}

static void check_order(const Walk *walk, Fact options)
{
    Vm *vm = walk->survey->vm;
    Fact name = options.kind == FACT_OPTIONS ? options : NOTHING;
    if (options.kind == FACT_VALUE) {
        name = field_of_table(walk, options, "order_by");
    }
    Buffer *why = error_message(vm);
    Order order;
    if (name.text && !field_names_find_order(&vm->definition->catalog, name.text, &order, why)) {
        report_field(walk, name, why);
    }
}

static void note_call(const Walk *walk, const Instruction *in)
{
    Survey *survey = walk->survey;
    const Fact *callee = &walk->facts[in->a];
    if (callee->kind == FACT_FIELD_METHOD && (in->b == 0 || in->b > 2)) {
        check_field_name(walk, callee->demand, callee[2]);
    }
    if (callee->kind == FACT_ENTITIES && in->b > 3) {
        check_order(walk, callee[3]);
    }
    if (callee->kind != FACT_VALUE) {
        return;
    }
    bool is_function = lua_rawgeti(survey->lua, survey->values, callee->value) == LUA_TFUNCTION;
    if (is_function && !lua_iscfunction(survey->lua, -1)) {
        walk_function(survey, walk, callee + 1, in->b > 0 ? in->b - 1 : 0);
    } else if (is_function && native_calls_slowly(survey->lua)) {
        report(walk, FINDING_SLOW, NULL, arena_format(survey->arena, "calls '%s'", callee->name));
    }
    lua_pop(survey->lua, 1);
}

/* Returns what the instruction leaves in its register A, if it writes that. */
static Fact evaluate(const Walk *walk, const Instruction *in)
{
    const Fact *facts = walk->facts;
    switch (in->opcode) {
    case BC_MOVE: {
        Fact copy = facts[in->b];
        copy.is_literal = false; /* A closure may have assigned to the variable. */
        return copy;
    }
    case BC_GETUPVAL:
        return upvalue_fact(walk, in->b);
    case BC_GETTABUP:
        return index_fact(walk, upvalue_fact(walk, in->b), in->c);
    case BC_GETFIELD:
        return index_fact(walk, facts[in->b], in->c);
    case BC_SELF:
        return in->k ? index_fact(walk, facts[in->b], in->c) : NOTHING;
    case BC_SETFIELD:
        return index_fact(walk, facts[in->a], in->b);
    case BC_CALL:
    case BC_TAILCALL:
        note_call(walk, in);
        if (facts[in->a].kind == FACT_FINDER) {
            return (Fact){.kind = FACT_ENTITY};
        }
        return facts[in->a].kind == FACT_ENTITIES ? facts[in->a] : NOTHING;
    case BC_CONCAT:
        report(walk, FINDING_SLOW, NULL, "joins strings");
        return NOTHING;
    case BC_LOADK:
        return constant_fact(walk, in->bx);
    case BC_NEWTABLE:
        return (Fact){.kind = FACT_OPTIONS};
    default:
        return NOTHING;
    }
}

static void note_option(Walk *walk, const Instruction *in)
{
    Fact *table = &walk->facts[in->a];
    if (table->kind == FACT_OPTIONS &&
        strcmp(walk->prototype->constants.items[in->b].text, "order_by") == 0) {
        *table = in->k ? constant_fact(walk, in->c) : walk->facts[in->c];
        table->kind = FACT_OPTIONS;
    }
}

static void forget_written(Walk *walk, uint32_t first, uint32_t last)
{
    RegisterSet written = {0};
    for (uint32_t pc = first; pc <= last; pc++) {
        liveness_add_writes(&written, &walk->prototype->code.items[pc]);
    }
    for (uint32_t i = 0; i < walk->prototype->register_count; i++) {
        if (liveness_has(&written, i)) {
            walk->facts[i] = NOTHING;
        }
    }
}

/* Keeps only what holds on every path to this instruction. `jumps` has, for each, the first that
 * jumps forward to it and the last that jumps back to it. */
static void join(Walk *walk, const uint32_t *jumps)
{
    uint32_t pc = walk->pc;
    if (jumps[0] < pc) {
        forget_written(walk, jumps[0], pc - 1);
    }
    if (jumps[1] != NOT_FOUND) {
        forget_written(walk, pc, jumps[1]);
    }
    const Instruction *before = pc > 0 ? &walk->prototype->code.items[pc - 1] : NULL;
    if (before && before->opcode == BC_TFORPREP && walk->facts[before->a].kind == FACT_ENTITIES) {
        walk->facts[before->a + 4] = (Fact){.kind = FACT_ENTITY};
    }
}

static void walk_code(Walk *walk)
{
    uint32_t count = walk->prototype->code.count;
    uint32_t *jumps = ARENA_NEW(walk->survey->arena, uint32_t, 2 * ((size_t)count + 1));
    memset(jumps, 0xff, 2 * ((size_t)count + 1) * sizeof *jumps);
    for (uint32_t pc = 0; pc < count; pc++) {
        uint32_t target = liveness_target(&walk->prototype->code.items[pc], pc);
        if (target <= pc) {
            jumps[2 * target + 1] = pc;
        } else if (target < count && jumps[2 * target] == NOT_FOUND) {
            jumps[2 * target] = pc;
        }
    }
    for (walk->pc = 0; walk->pc < count; walk->pc++) {
        const Instruction *in = &walk->prototype->code.items[walk->pc];
        join(walk, &jumps[2 * walk->pc]);
        Fact self = walk->facts[in->b];
        Fact result = evaluate(walk, in);
        forget_written(walk, walk->pc, walk->pc);
        if (in->opcode == BC_SETFIELD) {
            note_option(walk, in);
        } else if (result.kind != FACT_NONE) {
            walk->facts[in->a] = result;
        }
        if (in->opcode == BC_SELF) {
            walk->facts[in->a + 1] = self;
        } else if (in->opcode == BC_TESTSET) {
            walk->facts[in->a] = NOTHING;
        }
    }
}

/* The function is on top of the stack, and stays there. */
static void walk_function(Survey *survey, const Walk *caller, const Fact *arguments, uint32_t count)
{
    lua_State *lua = survey->lua;
    for (const Walk *outer = caller; outer; outer = outer->caller) {
        if (outer->identity == lua_topointer(lua, -1)) {
            return;
        }
    }
    if ((caller && caller->depth == DEEPEST_CALL) || survey->function_count++ >= MOST_FUNCTIONS) {
        return;
    }
    error_check_stack(lua, LUA_MINSTACK);
    Walk *walk = ARENA_NEW(survey->arena, Walk, 1);
    walk->survey = survey;
    walk->caller = caller;
    walk->function = lua_gettop(lua);
    walk->identity = lua_topointer(lua, -1);
    walk->depth = caller ? caller->depth + 1 : 0;
    walk->prototype = bytecode_of_function(lua, survey->arena, &walk->source);
    if (!walk->prototype || !walk->source) {
        return;
    }
    for (uint32_t i = 0; i < count && i < walk->prototype->parameter_count; i++) {
        walk->facts[i] = arguments[i];
        walk->facts[i].is_literal = false; /* The function may test it before it uses it. */
    }
    walk_code(walk);
}

static void walk_callback(Survey *survey, int reference, const Fact *arguments, uint32_t count)
{
    if (lua_rawgeti(survey->lua, LUA_REGISTRYINDEX, reference) == LUA_TFUNCTION &&
        !lua_iscfunction(survey->lua, -1)) {
        walk_function(survey, NULL, arguments, count);
    }
    lua_pop(survey->lua, 1);
}

void survey_system(lua_State *lua, const ScriptSystem *system, FindingVisitor visit, void *context)
{
    Vm *vm = vm_of(lua);
    lua_newtable(lua);
    lua_newtable(lua);
    Survey survey = {lua,     vm,   &vm->call_arena, lua_gettop(lua) - 1, lua_gettop(lua), 0, visit,
                     context, false};
    jmp_buf escape;
    arena_reset(survey.arena);
    survey.arena->escape = &escape;
    if (setjmp(escape)) {
        error_raise_out_of_memory(lua);
    }
    for (Callback callback = 0; callback < CALLBACK_COUNT; callback++) {
        bool has_entity = callback == CALLBACK_EACH || callback == CALLBACK_ADDED;
        survey.skips_slow = callback == CALLBACK_START || callback == CALLBACK_LOADED;
        walk_callback(&survey, system->callbacks[callback], &(Fact){.kind = FACT_ENTITY},
                      has_entity);
    }
    /* In the order of declaration, since Lua's order of handlers differs between runs. */
    const Catalog *catalog = &vm->definition->catalog;
    for (uint32_t i = 0; system->handlers && i < catalog->schemas[SCHEMA_EVENT].count; i++) {
        const Schema *event = catalog->schemas[SCHEMA_EVENT].items[i];
        if (system->handlers[i].function == 0) {
            continue;
        }
        Fact arguments[] = {{.kind = FACT_ENTITY},
                            {FACT_RECORD, .record = &event->record, .name = event->name}};
        walk_callback(&survey, system->handlers[event->index].function, arguments, 2);
    }
    lua_pop(lua, 2);
}
