#include "script/compiler/native/built_ins.h"

#include "script/api/entity.h"
#include "script/vm.h"

#include <string.h>

typedef struct Member {
    const char *name;
    Intrinsic intrinsic;
} Member;

/* Those with no intrinsic are here so that code can take them as constants. */
static const Member GLOBALS[] = {
    {"assert", INTRINSIC_ASSERT}, {"ipairs", INTRINSIC_IPAIRS},
    {"type", INTRINSIC_TYPE},     {"setmetatable", INTRINSIC_SETMETATABLE},
    {"math", INTRINSIC_NONE},     {"string", INTRINSIC_NONE},
    {"table", INTRINSIC_NONE},    {"world", INTRINSIC_NONE},
    {"pairs", INTRINSIC_NONE},    {NULL, INTRINSIC_NONE},
};

static const Member TABLE_MEMBERS[] = {
    {"insert", INTRINSIC_INSERT}, {"remove", INTRINSIC_REMOVE}, {NULL, INTRINSIC_NONE}};

static const Member MATH_MEMBERS[] = {
    {"abs", INTRINSIC_ABS},       {"ceil", INTRINSIC_CEIL}, {"floor", INTRINSIC_FLOOR},
    {"max", INTRINSIC_MAX},       {"min", INTRINSIC_MIN},   {"sqrt", INTRINSIC_SQRT},
    {"random", INTRINSIC_RANDOM}, {"sin", INTRINSIC_SIN},   {"cos", INTRINSIC_COS},
    {"tan", INTRINSIC_TAN},       {"asin", INTRINSIC_ASIN}, {"acos", INTRINSIC_ACOS},
    {"atan", INTRINSIC_ATAN},     {"exp", INTRINSIC_EXP},   {"log", INTRINSIC_LOG},
    {"pi", INTRINSIC_NONE},       {"huge", INTRINSIC_NONE}, {NULL, INTRINSIC_NONE},
};

static const Member ENTITY_METHODS[] = {
    {"add", INTRINSIC_ENTITY_ADD}, {"alive", INTRINSIC_ENTITY_ALIVE},
    {"has", INTRINSIC_ENTITY_HAS}, {"remove", INTRINSIC_ENTITY_REMOVE},
    {NULL, INTRINSIC_NONE},
};

static const char *const METAMETHOD_NAMES[METAMETHOD_COUNT] = {
    "__add",  "__sub",  "__mul", "__mod", "__pow", "__div",    "__idiv",  "__band",
    "__bor",  "__bxor", "__shl", "__shr", "__unm", "__bnot",   "__index", "__newindex",
    "__call", "__eq",   "__lt",  "__le",  "__len", "__concat", "__gc",    "__metatable"};

static const LuaString *intern(lua_State *lua, const char *name)
{
    vm_push_anchored(lua, name);
    const LuaString *string = layout_thread(lua)->top[-1].string;
    lua_pop(lua, 1);
    return string;
}

/* Pops the value. */
static void add(lua_State *lua, BuiltIns *built_ins, BuiltIn built_in)
{
    ASSERT(built_ins->count < MOST_BUILT_INS && !lua_isnil(lua, -1));
    layout_copy(&built_in.value, layout_thread(lua)->top - 1);
    built_ins->items[built_ins->count++] = built_in;
    luaL_ref(lua, LUA_REGISTRYINDEX);
}

static void add_members(lua_State *lua, BuiltIns *built_ins, const char *library,
                        const Member *members)
{
    lua_getglobal(lua, library);
    const LuaTable *table = lua_topointer(lua, -1);
    for (; members->name; members++) {
        const LuaString *key = intern(lua, members->name);
        lua_getfield(lua, -1, members->name);
        add(lua, built_ins, (BuiltIn){.table = table, .key = key, .intrinsic = members->intrinsic});
    }
    lua_pop(lua, 1);
}

static void add_entity_methods(lua_State *lua, BuiltIns *built_ins)
{
    for (const Member *method = ENTITY_METHODS; method->name; method++) {
        const Api *api = ENTITY_API;
        while (strcmp(api->name, method->name) != 0) {
            api++;
        }
        lua_pushcfunction(lua, api->method);
        add(lua, built_ins, (BuiltIn){.intrinsic = method->intrinsic});
    }
}

void built_ins_note(lua_State *lua, BuiltIns *built_ins)
{
    add_members(lua, built_ins, "_G", GLOBALS);
    add_members(lua, built_ins, "table", TABLE_MEMBERS);
    add_members(lua, built_ins, "math", MATH_MEMBERS);
    add_entity_methods(lua, built_ins);

    lua_getglobal(lua, "ipairs");
    lua_newtable(lua);
    built_ins->no_nodes = ((const LuaTable *)lua_topointer(lua, -1))->nodes;
    lua_call(lua, 1, 1);
    add(lua, built_ins, (BuiltIn){.intrinsic = INTRINSIC_IPAIRS_STEP});

    for (size_t i = 0; i < METAMETHOD_COUNT; i++) {
        built_ins->metamethods[i] = intern(lua, METAMETHOD_NAMES[i]);
    }
    for (int type = 0; type < LUA_NUMTYPES; type++) {
        built_ins->type_names[type] = intern(lua, lua_typename(lua, type));
    }
    lua_pushliteral(lua, "");
    lua_getmetatable(lua, -1);
    built_ins->string_metatable = lua_topointer(lua, -1);
    lua_pop(lua, 2);
}

const BuiltIn *built_ins_at(const BuiltIns *built_ins, const LuaTable *table, const LuaString *key)
{
    for (uint32_t i = 0; i < built_ins->count; i++) {
        if (built_ins->items[i].table == table && built_ins->items[i].key == key) {
            return &built_ins->items[i];
        }
    }
    return NULL;
}

const BuiltIn *built_ins_with_value(const BuiltIns *built_ins, const LuaValue *value)
{
    for (uint32_t i = 0; i < built_ins->count; i++) {
        const LuaValue *known = &built_ins->items[i].value;
        if (known->tag == value->tag && known->bits == value->bits) {
            return &built_ins->items[i];
        }
    }
    return NULL;
}

const BuiltIn *built_ins_with_intrinsic(const BuiltIns *built_ins, Intrinsic intrinsic)
{
    for (uint32_t i = 0; i < built_ins->count; i++) {
        if (built_ins->items[i].intrinsic == intrinsic) {
            return &built_ins->items[i];
        }
    }
    return NULL;
}
