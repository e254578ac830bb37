/* Reads uniforms from their sources, and checks that they still have the kernel's shapes. */
#include "script/compiler/vector/uniforms.h"

#include "script/api/direct_calls.h"
#include "script/api/handles.h"
#include "script/compiler/vector/uniforms_in_place.h"
#include "script/errors.h"

#include <string.h>

enum {
    MOST_TABLES_SEARCHED = 8
};

static int index_plainly(lua_State *lua)
{
    lua_gettable(lua, 1);
    return 1;
}

static bool call_quietly(lua_State *lua, int argument_count)
{
    return lua_pcall(lua, argument_count, 1, 0) == LUA_OK;
}

/* Follows __index while it is a table. A function there would have to be run. */
static bool push_table_field(lua_State *lua, int table, int key)
{
    lua_pushvalue(lua, key);
    if (lua_rawget(lua, table) != LUA_TNIL) {
        return true;
    }
    lua_copy(lua, table, -1);
    for (int i = 0; i < MOST_TABLES_SEARCHED && lua_istable(lua, -1); i++) {
        if (luaL_getmetafield(lua, -1, "__index") == LUA_TNIL) {
            lua_pushnil(lua);
            lua_replace(lua, -2);
            return true;
        }
        lua_replace(lua, -2);
        lua_pushvalue(lua, key);
        if (lua_istable(lua, -2) && lua_rawget(lua, -2) != LUA_TNIL) {
            lua_replace(lua, -2);
            return true;
        }
        lua_pop(lua, 1);
    }
    return false;
}

/* Pushes one value, whether or not it could be worked out. */
static bool follow(lua_State *lua, const Uniforms *uniforms, uint32_t number)
{
    const Uniform *uniform = &uniforms->list.items[number];
    int first = uniforms_stack_index(uniforms, uniform->operands[0]);
    if (uniform->source == UNIFORM_CONSTANT) {
        lua_rawgeti(lua, uniforms->base, number);
        return true;
    }
    if (vm_of(lua)->knows_layout && uniforms_push_in_place(lua, uniforms, number)) {
        return true;
    }
    if (uniform->source == UNIFORM_UPVALUE) {
        lua_getupvalue(lua, first, uniform->upvalue);
        return true;
    }
    if (uniform->source == UNIFORM_FIELD && lua_istable(lua, first)) {
        return push_table_field(lua, first, uniforms_stack_index(uniforms, uniform->operands[1]));
    }
    /* Scripts can't give a userdata a metatable, so indexing one runs only our own code. */
    if (uniform->source == UNIFORM_FIELD) {
        lua_pushcfunction(lua, index_plainly);
    }
    for (uint32_t i = 0; i < uniform->operand_count; i++) {
        lua_pushvalue(lua, uniforms_stack_index(uniforms, uniform->operands[i]));
    }
    return call_quietly(lua, (int)uniform->operand_count - (uniform->source == UNIFORM_CALL));
}

static Shape shape_of_top(lua_State *lua, uint64_t *identity, Value *value)
{
    *identity = 0;
    switch (lua_type(lua, -1)) {
    case LUA_TNIL:
        return SHAPE_NIL;
    case LUA_TBOOLEAN:
        value->integer = lua_toboolean(lua, -1);
        return SHAPE_BOOLEAN;
    case LUA_TNUMBER:
        if (lua_isinteger(lua, -1)) {
            value->integer = lua_tointeger(lua, -1);
            return SHAPE_INTEGER;
        }
        value->real = lua_tonumber(lua, -1);
        return SHAPE_FLOAT;
    case LUA_TSTRING:
        /* Only a short string is known by its address. */
        *identity = lua_rawlen(lua, -1) <= MAX_NAME_BYTES ? (uintptr_t)lua_topointer(lua, -1) : 0;
        return *identity != 0 ? SHAPE_STRING : SHAPE_UNKNOWN;
    case LUA_TFUNCTION:
        *identity = (uintptr_t)lua_topointer(lua, -1);
        return SHAPE_FUNCTION;
    case LUA_TLIGHTUSERDATA:
        value->entity = handle_at(lua, -1);
        *identity = value->entity >> HANDLE_NUMBER_SHIFT;
        return *identity != 0 ? SHAPE_COMPONENT : SHAPE_ENTITY;
    default:
        return SHAPE_TABLE;
    }
}

static Shape push_shaped(lua_State *lua, const Uniforms *uniforms, uint32_t number,
                         uint64_t *identity, Value *value)
{
    *identity = 0;
    if (!follow(lua, uniforms, number)) {
        return SHAPE_UNKNOWN;
    }
    return shape_of_top(lua, identity, value);
}

void uniforms_begin(lua_State *lua, Uniforms *uniforms)
{
    error_check_stack(lua, MAX_UNIFORMS + 2 * LUA_MINSTACK);
    lua_newtable(lua);
    lua_pushvalue(lua, -1);
    uniforms->anchors = luaL_ref(lua, LUA_REGISTRYINDEX);
    uniforms->base = lua_gettop(lua);
}

static bool same_source(lua_State *lua, const Uniforms *uniforms, uint32_t number,
                        const Uniform *wanted)
{
    const Uniform *known = &uniforms->list.items[number];
    int index = uniforms_stack_index(uniforms, number);
    if (known->source != wanted->source) {
        return false;
    }
    if (wanted->source == UNIFORM_CONSTANT) {
        return lua_rawequal(lua, index, -1) && lua_isinteger(lua, index) == lua_isinteger(lua, -1);
    }
    return known->upvalue == wanted->upvalue && known->operand_count == wanted->operand_count &&
           memcmp(known->operands, wanted->operands, sizeof known->operands) == 0;
}

uint32_t uniforms_add(lua_State *lua, Uniforms *uniforms, Arena *arena, Uniform uniform)
{
    for (uint32_t i = 0; i < uniforms->list.count; i++) {
        if (same_source(lua, uniforms, i, &uniform)) {
            lua_pop(lua, uniform.source == UNIFORM_CONSTANT);
            return i;
        }
    }
    uint32_t number = uniforms->list.count;
    arena_require(arena, number < MAX_UNIFORMS);
    uniform.input = NOT_FOUND;
    if (uniform.source == UNIFORM_CALL) {
        uniform.direct_call = direct_call_find(
            vm_of(lua), lua_tocfunction(lua, uniforms_stack_index(uniforms, uniform.operands[0])));
    }
    ARENA_PUSH(arena, uniforms->list, uniform);
    if (uniform.source == UNIFORM_CONSTANT) {
        lua_rawseti(lua, uniforms->base, number);
    }
    Uniform *added = &uniforms->list.items[number];
    Value value;
    added->shape = push_shaped(lua, uniforms, number, &added->identity, &value);
    if (added->shape == SHAPE_STRING || added->shape == SHAPE_FUNCTION) {
        lua_pushvalue(lua, -1);
        lua_rawseti(lua, uniforms->base, number);
    }
    return number;
}

/* Returns whether any is another entity now. */
static bool note_observed(lua_State *lua, const Uniforms *uniforms)
{
    bool changed = false;
    for (uint32_t i = 0; i < uniforms->observed.count; i++) {
        uint32_t slot = entity_slot(
            handle_at(lua, uniforms_stack_index(uniforms, uniforms->observed.items[i])));
        changed |= slot != uniforms->observed_slots[i];
        uniforms->observed_slots[i] = slot;
    }
    return changed;
}

/* Pushes the uniform's present value, and gives that to its input. */
static GuardResult evaluate(lua_State *lua, const Uniforms *uniforms, uint32_t number)
{
    const Uniform *uniform = &uniforms->list.items[number];
    uint64_t identity;
    Value value = {0};
    if (push_shaped(lua, uniforms, number, &identity, &value) != uniform->shape ||
        identity != uniform->identity) {
        return UNIFORMS_UNSUITED;
    }
    return uniforms_set_input(uniforms, uniform, value) ? UNIFORMS_CHANGED : UNIFORMS_SAME;
}

bool uniforms_push(lua_State *lua, Uniforms *uniforms)
{
    error_check_stack(lua, (int)uniforms->list.count + LUA_MINSTACK);
    lua_rawgeti(lua, LUA_REGISTRYINDEX, uniforms->anchors);
    uniforms->base = lua_gettop(lua);
    for (uint32_t i = 0; i < uniforms->list.count; i++) {
        if (uniforms->list.items[i].source == UNIFORM_CONSTANT) {
            follow(lua, uniforms, i);
        } else if (evaluate(lua, uniforms, i) == UNIFORMS_UNSUITED) {
            return false;
        }
    }
    note_observed(lua, uniforms);
    return true;
}

GuardResult uniforms_refresh(lua_State *lua, Uniforms *uniforms)
{
    bool changed = false;
    for (uint32_t i = 0; i < uniforms->list.count; i++) {
        if (vm_of(lua)->knows_layout) {
            i = uniforms_refresh_in_place(lua, uniforms, i, &changed);
        }
        if (i == uniforms->list.count || uniforms->list.items[i].source == UNIFORM_CONSTANT) {
            continue;
        }
        GuardResult guard = evaluate(lua, uniforms, i);
        lua_replace(lua, uniforms_stack_index(uniforms, i));
        if (guard == UNIFORMS_UNSUITED) {
            return guard;
        }
        changed |= guard == UNIFORMS_CHANGED;
    }
    changed |= note_observed(lua, uniforms);
    return changed ? UNIFORMS_CHANGED : UNIFORMS_SAME;
}
