/* The C functions that a kernel can do. Those of the standard library are known by their addresses,
 * so a script that replaces or renames one gets what it asked for. */
#include "script/compiler/vector/intrinsics.h"

#include "script/api/entity.h"
#include "script/api/world.h"
#include "script/compiler/vector/bail.h"
#include "script/compiler/vector/symbol_numbers.h"
#include "script/compiler/vector/symbols.h"
#include "script/compiler/vector/translation.h"
#include "script/compiler/vector/uniforms.h"

#include <string.h>

#define PI 3.141592653589793238462643383279502884

/* A call whose arguments, as far as the function takes numbers, are numbers. */
typedef struct Call {
    Translation *t;
    const Flow *flow;
    Values arguments;
    int variant;
    Symbol *second_result;
} Call;

typedef struct Intrinsic {
    const char *name;
    uint32_t least; /* Arguments. */
    uint32_t most;
    Symbol *(*translate)(Call *call);
    int variant;
} Intrinsic;

static NodeId op(const Call *call, Op operation, NodeId a, NodeId b)
{
    return graph_op(&call->t->graph, operation, a, b);
}

static NodeId real_argument(const Call *call, uint32_t index)
{
    return number_as_real(call->t, call->arguments.items[index]);
}

static Symbol *as_float(const Call *call, NodeId real)
{
    return symbol_of(call->t, SYMBOL_FLOAT, real);
}

static Symbol *square_root(Call *call)
{
    return as_float(call, op(call, OP_SQRT, real_argument(call, 0), NODE_ID_NONE));
}

static Symbol *of_libm(Call *call)
{
    return as_float(call, graph_function(&call->t->graph, (RealFunction)call->variant,
                                         real_argument(call, 0), NODE_ID_NONE));
}

static Symbol *arc_tangent(Call *call)
{
    NodeId x = call->arguments.count > 1 ? real_argument(call, 1) : graph_real(&call->t->graph, 1);
    return as_float(call, graph_function(&call->t->graph, REAL_ATAN2, real_argument(call, 0), x));
}

static Symbol *logarithm(Call *call)
{
    NodeId base = call->arguments.count > 1 ? real_argument(call, 1) : NODE_ID_NONE;
    return as_float(call,
                    graph_function(&call->t->graph, base != NODE_ID_NONE ? REAL_LOG_BASE : REAL_LOG,
                                   real_argument(call, 0), base));
}

static Symbol *angle(Call *call)
{
    NodeId factor = graph_real(&call->t->graph, call->variant ? 180.0 / PI : PI / 180.0);
    return as_float(call, op(call, OP_MUL, real_argument(call, 0), factor));
}

/* A result too large for an integer stays a float in Lua, and bails here. */
static Symbol *whole(const Call *call, NodeId real)
{
    return symbol_of(call->t, SYMBOL_INTEGER,
                     number_as_integer(call->t, call->flow, as_float(call, real)));
}

static Symbol *rounded(Call *call)
{
    Symbol *number = call->arguments.items[0];
    if (number->kind == SYMBOL_INTEGER) {
        return number;
    }
    return whole(call, op(call, (Op)call->variant, number->ref, NODE_ID_NONE));
}

static Symbol *parts(Call *call)
{
    Graph *graph = &call->t->graph;
    Symbol *number = call->arguments.items[0];
    NodeId zero = graph_real(graph, 0);
    if (number->kind == SYMBOL_INTEGER) {
        call->second_result = as_float(call, zero);
        return number;
    }
    NodeId up = op(call, OP_CEIL, number->ref, NODE_ID_NONE);
    NodeId down = op(call, OP_FLOOR, number->ref, NODE_ID_NONE);
    NodeId integral = graph_select(graph, op(call, OP_LESS, number->ref, zero), up, down);
    call->second_result = as_float(call, op(call, OP_SUB, number->ref, integral));
    return whole(call, integral);
}

static Symbol *magnitude(Call *call)
{
    Translation *t = call->t;
    Symbol *number = call->arguments.items[0];
    if (number->kind == SYMBOL_INTEGER) {
        NodeId negative = op(call, OP_INT_LESS, number->ref, graph_integer(&t->graph, 0));
        return symbol_choice(t, negative, symbol_negation(t, call->flow, number), number);
    }
    Symbol *result = symbol_of(t, number->kind, op(call, OP_ABS, number->ref, NODE_ID_NONE));
    result->mask = number->mask;
    return result;
}

/* The winner keeps its type, and a NaN wins only by coming first. */
static Symbol *extreme(Call *call)
{
    Symbol *best = call->arguments.items[0];
    for (uint32_t i = 1; i < call->arguments.count; i++) {
        Symbol *other = call->arguments.items[i];
        NodeId wins = number_compare(call->t, call->flow, OP_LESS, call->variant ? best : other,
                                     call->variant ? other : best);
        best = symbol_number(call->t, call->flow, symbol_choice(call->t, wins, other, best));
    }
    return best;
}

static Symbol *remainder_of(Call *call)
{
    Graph *graph = &call->t->graph;
    const Symbol *a = call->arguments.items[0];
    const Symbol *b = call->arguments.items[1];
    if (a->kind == SYMBOL_INTEGER && b->kind == SYMBOL_INTEGER) {
        bail_where(call->t, call->flow, op(call, OP_INT_EQUAL, b->ref, graph_integer(graph, 0)),
                   NULL);
        return symbol_of(call->t, SYMBOL_INTEGER,
                         graph_int_function(graph, INT_REMAINDER, a->ref, b->ref));
    }
    bail_where(
        call->t, call->flow, graph_and(graph, number_is_integer(a), number_is_integer(b)),
        "takes math.fmod of a value that is an integer for some entities and a float for others");
    NodeId dividend = real_argument(call, 0);
    return as_float(call, graph_function(graph, REAL_FMOD, dividend, real_argument(call, 1)));
}

static Symbol *to_integer(Call *call)
{
    Symbol *number = call->arguments.items[0];
    if (number->kind == SYMBOL_INTEGER) {
        return number;
    }
    NodeId integer =
        op(call, OP_REAL_TO_INT, op(call, OP_WIDEN, number->ref, NODE_ID_NONE), NODE_ID_NONE);
    return symbol_choice(call->t, number_real_is_whole(call->t, number->ref),
                         symbol_of(call->t, SYMBOL_INTEGER, integer), call->t->nil);
}

static Symbol *type_of_number(Call *call)
{
    Symbol *integer = symbol_string(call->t, "integer", strlen("integer"));
    return symbol_choice(call->t, number_is_integer(call->arguments.items[0]), integer,
                         symbol_string(call->t, "float", strlen("float")));
}

static Symbol *unsigned_less(Call *call)
{
    NodeId sign = graph_integer(&call->t->graph, INT64_MIN);
    NodeId a = op(call, OP_INT_XOR,
                  number_as_integer(call->t, call->flow, call->arguments.items[0]), sign);
    NodeId b = op(call, OP_INT_XOR,
                  number_as_integer(call->t, call->flow, call->arguments.items[1]), sign);
    return symbol_of(call->t, SYMBOL_BOOLEAN, op(call, OP_INT_LESS, a, b));
}

static const Intrinsic MATH[] = {
    {"abs", 1, 1, magnitude, 0},
    {"acos", 1, 1, of_libm, REAL_ACOS},
    {"asin", 1, 1, of_libm, REAL_ASIN},
    {"atan", 1, 2, arc_tangent, 0},
    {"ceil", 1, 1, rounded, OP_CEIL},
    {"cos", 1, 1, of_libm, REAL_COS},
    {"deg", 1, 1, angle, 1},
    {"exp", 1, 1, of_libm, REAL_EXP},
    {"floor", 1, 1, rounded, OP_FLOOR},
    {"fmod", 2, 2, remainder_of, 0},
    {"log", 1, 2, logarithm, 0},
    {"max", 1, UINT32_MAX, extreme, 1},
    {"min", 1, UINT32_MAX, extreme, 0},
    {"modf", 1, 1, parts, 0},
    {"rad", 1, 1, angle, 0},
    {"sin", 1, 1, of_libm, REAL_SIN},
    {"sqrt", 1, 1, square_root, 0},
    {"tan", 1, 1, of_libm, REAL_TAN},
    {"tointeger", 1, 1, to_integer, 0},
    {"type", 1, 1, type_of_number, 0},
    {"ult", 2, 2, unsigned_less, 0},
};

/* Values in the registry's table of known functions. Those below are positions in MATH. */
enum {
    KNOWN_ASSERT = COUNT_OF(MATH),
    KNOWN_LOOK_UP,
};

static const char KNOWN = 0;

static void make_known(lua_State *lua, lua_Integer what)
{
    lua_rawgetp(lua, LUA_REGISTRYINDEX, &KNOWN);
    lua_insert(lua, -2);
    lua_pushinteger(lua, what);
    lua_rawset(lua, -3);
    lua_pop(lua, 1);
}

void intrinsics_declare_look_up(lua_State *lua)
{
    lua_pushvalue(lua, -1);
    make_known(lua, KNOWN_LOOK_UP);
}

static void declare_methods(lua_State *lua, const Api *api, const char *const *names)
{
    for (; api->name; api++) {
        for (const char *const *name = names; *name; name++) {
            if (strcmp(*name, api->name) == 0) {
                lua_pushcfunction(lua, api->method);
                make_known(lua, KNOWN_LOOK_UP);
            }
        }
    }
}

void intrinsics_open(lua_State *lua)
{
    lua_newtable(lua);
    lua_rawsetp(lua, LUA_REGISTRYINDEX, &KNOWN);
    lua_getglobal(lua, "math");
    for (size_t i = 0; i < COUNT_OF(MATH); i++) {
        lua_getfield(lua, -1, MATH[i].name);
        make_known(lua, (lua_Integer)i);
    }
    lua_pop(lua, 1);
    lua_getglobal(lua, "assert");
    make_known(lua, KNOWN_ASSERT);
    /* No kernel can change what these return. */
    declare_methods(lua, ENTITY_API, (const char *const[]){"alive", "has", "is", "child", NULL});
    declare_methods(lua, WORLD_API, (const char *const[]){"find", "first", "prefab", NULL});
}

static Values values_of(Translation *t, Symbol *first, Symbol *second)
{
    return (Values){arena_duplicate(t->scratch, (Symbol *[]){first, second}, 2, sizeof(Symbol *)),
                    second ? 2 : 1};
}

static bool call_math(Call *call, const Intrinsic *intrinsic, Values *results)
{
    Values *arguments = &call->arguments;
    if (arguments->count < intrinsic->least) {
        return bail_all(call->t, call->flow, "gives math.%s too few arguments", intrinsic->name);
    }
    arguments->count = arguments->count < intrinsic->most ? arguments->count : intrinsic->most;
    arguments->items =
        arena_duplicate(call->t->scratch, arguments->items, arguments->count, sizeof(Symbol *));
    for (uint32_t i = 0; i < arguments->count; i++) {
        arguments->items[i] = symbol_number(call->t, call->flow, arguments->items[i]);
        if (!arguments->items[i]) {
            return false;
        }
    }
    call->variant = intrinsic->variant;
    Symbol *first = intrinsic->translate(call);
    *results = values_of(call->t, first, call->second_result);
    return true;
}

static Symbol *call_look_up(Translation *t, const Flow *flow, const Symbol *function,
                            Values arguments)
{
    Uniform source = {.source = UNIFORM_CALL,
                      .operands = {function->uniform},
                      .operand_count = arguments.count + 1};
    for (uint32_t i = 0; i < arguments.count; i++) {
        uint32_t operand = i + 1 < MAX_UNIFORM_OPERANDS
                               ? symbol_uniform(t, symbol_within(t, flow, arguments.items[i]))
                               : NOT_FOUND;
        if (operand == NOT_FOUND) {
            return bail_all(t, flow, "calls '%s' with an argument that it calculates",
                            function->name);
        }
        source.operands[i + 1] = operand;
    }
    Symbol *result =
        symbol_from_source(t, source, arena_format(t->scratch, "%s()", function->name));
    if (result->kind == SYMBOL_OPAQUE) {
        return bail_on(t, flow, result, "");
    }
    return result;
}

static Symbol *call_method(Translation *t, const Flow *flow, const Symbol *method, Values arguments)
{
    bool on_self = arguments.count > 0 && arguments.items[0]->kind == SYMBOL_SELF;
    if (on_self && arguments.count == 1 && strcmp(method->name, "alive") == 0) {
        return symbol_of(t, SYMBOL_BOOLEAN, NODE_ID_ALL);
    }
    if (!on_self || arguments.count != 2 || strcmp(method->name, "has") != 0) {
        return bail_all(t, flow, "calls e:%s", method->name);
    }
    Symbol *component = symbol_own_component(t, flow, symbol_within(t, flow, arguments.items[1]));
    if (!component) {
        return NULL;
    }
    return symbol_of(t, SYMBOL_BOOLEAN, symbol_truth(t, flow, component));
}

/* One of the values above, or -1. */
static lua_Integer recognise(const Translation *t, const Symbol *function)
{
    lua_rawgetp(t->lua, LUA_REGISTRYINDEX, &KNOWN);
    lua_pushvalue(t->lua, uniforms_stack_index(&t->kernel->uniforms, function->uniform));
    lua_Integer known = lua_rawget(t->lua, -2) == LUA_TNIL ? -1 : lua_tointeger(t->lua, -1);
    lua_pop(t->lua, 2);
    return known;
}

bool intrinsics_call(Translation *t, const Flow *flow, const Symbol *function, Values arguments,
                     Values *results)
{
    if (function->kind != SYMBOL_METHOD && function->kind != SYMBOL_OBJECT) {
        return bail_on(t, flow, function, "calls");
    }
    lua_Integer known = function->kind == SYMBOL_OBJECT ? recognise(t, function) : -1;
    if (known >= 0 && known < KNOWN_ASSERT) {
        return call_math(&(Call){.t = t, .flow = flow, .arguments = arguments}, &MATH[known],
                         results);
    }
    if (known == KNOWN_ASSERT && arguments.count > 0) {
        bail_where(t, flow, graph_not(&t->graph, symbol_truth(t, flow, arguments.items[0])), NULL);
        *results = (Values){
            arena_duplicate(t->scratch, arguments.items, arguments.count, sizeof(Symbol *)),
            arguments.count};
        return true;
    }
    Symbol *result;
    if (function->kind == SYMBOL_METHOD) {
        result = call_method(t, flow, function, arguments);
    } else if (known == KNOWN_LOOK_UP) {
        result = call_look_up(t, flow, function, arguments);
    } else {
        result = bail_all(t, flow, "calls '%s'", function->name);
    }
    *results = values_of(t, result, NULL);
    return result != NULL;
}
