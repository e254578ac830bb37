#include "script/api/module_values.h"

#include "script/api/aspects.h"
#include "script/api/handles.h"
#include "script/api/proxies.h"
#include "script/arguments.h"
#include "script/errors.h"

#include <math.h>

static const char *expectation(VariantKind kind)
{
    static const char *const expectations[] = {
        [VARIANT_BOOL] = "true or false",
        [VARIANT_INTEGER] = "a whole number",
        [VARIANT_NUMBER] = "a finite number",
        [VARIANT_STRING] = "a string",
        [VARIANT_ENTITY] = "a living entity",
        [VARIANT_COLOR] = "a color, \"#rrggbb\" or \"#rrggbbaa\"",
        [VARIANT_ACTION] = "a function",
        [VARIANT_TABLE] = "a table of options",
        [VARIANT_ANY] = "nil, a boolean, a number, a string or an entity"};
    return expectations[kind];
}

static VariantKind kind_at(lua_State *lua, int index)
{
    switch (lua_type(lua, index)) {
    case LUA_TBOOLEAN:
        return VARIANT_BOOL;
    case LUA_TNUMBER:
        return lua_isinteger(lua, index) ? VARIANT_INTEGER : VARIANT_NUMBER;
    case LUA_TSTRING:
        return VARIANT_STRING;
    case LUA_TFUNCTION:
        return VARIANT_ACTION;
    case LUA_TTABLE:
        return VARIANT_TABLE;
    default:
        if (handle_entity_at(lua, index) != 0) {
            return VARIANT_ENTITY;
        }
        return lua_isnoneornil(lua, index) ? VARIANT_NIL : VARIANT_ANY;
    }
}

/* Fills in a variant whose kind is a string or a color. */
static bool text_from_lua(lua_State *lua, int index, Variant *out)
{
    if (lua_type(lua, index) != LUA_TSTRING) {
        return false;
    }
    size_t length;
    const char *text = lua_tolstring(lua, index, &length);
    if (out->kind == VARIANT_STRING) {
        out->string = text;
        out->count = (uint32_t)length;
        return length <= UINT32_MAX;
    }
    Value color;
    if (scalar_parse(&(Type){.kind = KIND_COLOR}, text, length, &color) != FIT_OK) {
        return false;
    }
    out->integer = color.integer;
    return true;
}

static bool plain_from_lua(lua_State *lua, int index, VariantKind wanted, Variant *out)
{
    VariantKind given = kind_at(lua, index);
    int whole = false;
    *out = (Variant){.kind = wanted == VARIANT_ANY ? given : wanted};
    switch (out->kind) {
    case VARIANT_NUMBER:
        out->number = lua_tonumber(lua, index);
        return lua_type(lua, index) == LUA_TNUMBER &&
               (wanted == VARIANT_ANY || isfinite(out->number));
    case VARIANT_INTEGER:
        out->integer = lua_tointegerx(lua, index, &whole);
        return whole && given != VARIANT_STRING;
    case VARIANT_STRING:
    case VARIANT_COLOR:
        return text_from_lua(lua, index, out);
    case VARIANT_ENTITY:
        out->entity = handle_entity_at(lua, index);
        return wanted == VARIANT_ANY || store_alive(vm_of(lua)->store, out->entity);
    case VARIANT_BOOL:
        out->boolean = lua_toboolean(lua, index);
        return given == VARIANT_BOOL;
    default:
        out->integer = index;
        return given == out->kind && (wanted != VARIANT_ANY || given <= VARIANT_ENTITY);
    }
}

static bool is_list_field(lua_State *lua, int index)
{
    const ContainerProxy *proxy = proxy_at(lua, index);
    return proxy && proxy->type && proxy->type->kind == KIND_LIST;
}

static bool is_component(lua_State *lua, int index)
{
    return handle_at(lua, index) != 0 && handle_entity_at(lua, index) == 0;
}

static void push_coordinate(lua_State *lua, int point, int axis)
{
    const char *name = axis == 0 ? "x" : "y";
    if (lua_istable(lua, point) && lua_rawlen(lua, point) > 0) {
        lua_rawgeti(lua, point, axis + 1);
    } else if (lua_istable(lua, point)) {
        lua_pushstring(lua, name);
        lua_rawget(lua, point);
    } else if (is_list_field(lua, point)) {
        lua_geti(lua, point, axis + 1);
    } else if (proxy_at(lua, point) || is_component(lua, point)) {
        lua_getfield(lua, point, name);
    } else {
        lua_pushnil(lua);
    }
}

/* Of the point on top of the stack. */
static bool read_point(lua_State *lua, double *coordinates)
{
    int point = lua_gettop(lua);
    bool is_point = true;
    for (int axis = 0; axis < 2; axis++) {
        push_coordinate(lua, point, axis);
        coordinates[axis] = lua_tonumber(lua, -1);
        is_point &= lua_type(lua, -1) == LUA_TNUMBER && isfinite(coordinates[axis]);
        lua_pop(lua, 1);
    }
    return is_point;
}

/* Tables are read raw: a script's metamethod could make a call that resets the call's arena. */
static Variant points_from_lua(lua_State *lua, int index, const char *parameter,
                               const char *function)
{
    error_check_stack(lua, LUA_MINSTACK);
    bool is_table = lua_istable(lua, index);
    if (is_table ? !argument_is_plain_list(lua, index) : !is_list_field(lua, index)) {
        argument_error(lua, index, lua_pushfstring(lua, "'%s' of %s", parameter, function),
                       "a list of points, as in {{0, 0}, {9, 0}, {0, 9}}");
    }
    uint32_t count =
        (uint32_t)(is_table ? (lua_Integer)lua_rawlen(lua, index) : luaL_len(lua, index));
    double *coordinates = ARENA_NEW(&vm_of(lua)->call_arena, double, 2 * (size_t)count);
    for (size_t i = 0; i < count; i++) {
        if (is_table) {
            lua_rawgeti(lua, index, (lua_Integer)i + 1);
        } else {
            lua_geti(lua, index, (lua_Integer)i + 1);
        }
        if (!read_point(lua, &coordinates[2 * i])) {
            error_raise(lua,
                        "item %zu of '%s' of %s must be a point of two finite numbers, as in "
                        "{10, 20} or {x = 10, y = 20}",
                        i + 1, parameter, function);
        }
        lua_pop(lua, 1);
    }
    return (Variant){.kind = VARIANT_POINTS, .count = count, .coordinates = coordinates};
}

/* A table is read raw, as for points. */
static Variant strings_from_lua(lua_State *lua, int index, const char *parameter,
                                const char *function)
{
    error_check_stack(lua, LUA_MINSTACK);
    bool is_lone = lua_type(lua, index) == LUA_TSTRING;
    bool is_table = lua_istable(lua, index) && argument_is_plain_list(lua, index);
    if (!is_lone && !is_table && !is_list_field(lua, index)) {
        argument_error(lua, index, lua_pushfstring(lua, "'%s' of %s", parameter, function),
                       "a list of strings");
    }
    uint32_t count = 1;
    if (!is_lone) {
        count = (uint32_t)(is_table ? (lua_Integer)lua_rawlen(lua, index) : luaL_len(lua, index));
    }
    Arena *arena = &vm_of(lua)->call_arena;
    Variant *items = ARENA_NEW(arena, Variant, count);
    for (uint32_t i = 0; i < count; i++) {
        if (is_lone) {
            lua_pushvalue(lua, index);
        } else if (is_table) {
            lua_rawgeti(lua, index, (lua_Integer)i + 1);
        } else {
            lua_geti(lua, index, (lua_Integer)i + 1);
        }
        if (!plain_from_lua(lua, lua_gettop(lua), VARIANT_STRING, &items[i])) {
            error_raise(lua, "item %u of '%s' of %s must be a string", i + 1, parameter, function);
        }
        items[i].string = arena_string(arena, items[i].string, items[i].count);
        lua_pop(lua, 1);
    }
    return (Variant){.kind = VARIANT_STRINGS, .count = count, .items = items};
}

static Variant options_from_lua(lua_State *lua, int index, const ModuleFunction *function,
                                const Parameter *options)
{
    const char *names[2 * MAX_PARAMETERS];
    uint32_t count = 0;
    for (; options[count].name; count++) {
        ASSERT(count < COUNT_OF(names));
        names[count] = options[count].name;
    }
    argument_check_keys(lua, index, function->name, names, count);
    error_check_stack(lua, (int)count + LUA_MINSTACK);
    Variant *items = ARENA_NEW(&vm_of(lua)->call_arena, Variant, count);
    for (uint32_t i = 0; i < count; i++) {
        /* It stays on the stack, which keeps a string alive. */
        lua_pushstring(lua, names[i]);
        lua_rawget(lua, index);
        items[i] = module_value_check(lua, lua_gettop(lua), function, &options[i]);
    }
    return (Variant){.kind = VARIANT_TABLE, .count = count, .items = items};
}

Variant module_value_check(lua_State *lua, int index, const ModuleFunction *function,
                           const Parameter *parameter)
{
    Arena *arena = &vm_of(lua)->call_arena;
    Variant variant = {0};
    if (lua_isnoneornil(lua, index) && (parameter->optional || parameter->kind == VARIANT_ANY)) {
        return variant;
    }
    if (parameter->kind == VARIANT_ASPECT) {
        Aspect aspect = aspect_api_check(lua, index, function->name);
        aspect.steps = arena_duplicate(arena, aspect.steps, aspect.count, sizeof(AspectStep));
        return (Variant){.kind = VARIANT_ASPECT,
                         .aspect = arena_duplicate(arena, &aspect, 1, sizeof aspect)};
    }
    if (parameter->kind == VARIANT_POINTS) {
        return points_from_lua(lua, index, parameter->name, function->name);
    }
    if (parameter->kind == VARIANT_STRINGS) {
        return strings_from_lua(lua, index, parameter->name, function->name);
    }
    if (!plain_from_lua(lua, index, parameter->kind, &variant)) {
        if (parameter->kind == VARIANT_ENTITY && variant.entity != 0) {
            error_raise(lua, "'%s' of %s takes a living entity, and this one was destroyed",
                        parameter->name, function->name);
        }
        argument_error(lua, index,
                       lua_pushfstring(lua, "'%s' of %s", parameter->name, function->name),
                       expectation(parameter->kind));
    }
    if (parameter->kind == VARIANT_TABLE) {
        return options_from_lua(lua, index, function, parameter->options);
    }
    return variant;
}

static void push_table(lua_State *lua, const Variant *table)
{
    error_check_stack(lua, 2);
    lua_createtable(lua, table->keys ? 0 : (int)table->count, table->keys ? (int)table->count : 0);
    for (uint32_t i = 0; i < table->count; i++) {
        module_value_push(lua, &table->items[i]);
        if (table->keys) {
            lua_setfield(lua, -2, table->keys[i]);
        } else {
            lua_rawseti(lua, -2, i + 1);
        }
    }
}

static void push_entities(lua_State *lua, const Variant *list)
{
    error_check_stack(lua, 2);
    lua_createtable(lua, (int)list->count, 0);
    for (uint32_t i = 0; i < list->count; i++) {
        handle_push_entity(lua, list->entities[i]);
        lua_rawseti(lua, -2, i + 1);
    }
}

void module_value_push(lua_State *lua, const Variant *variant)
{
    switch (variant->kind) {
    case VARIANT_BOOL:
        lua_pushboolean(lua, variant->boolean);
        break;
    case VARIANT_INTEGER:
        lua_pushinteger(lua, variant->integer);
        break;
    case VARIANT_NUMBER:
        lua_pushnumber(lua, variant->number);
        break;
    case VARIANT_STRING:
        lua_pushlstring(lua, variant->string, variant->count);
        break;
    case VARIANT_ENTITY:
        handle_push_entity(lua, variant->entity);
        break;
    case VARIANT_TABLE:
        push_table(lua, variant);
        break;
    case VARIANT_ENTITIES:
        push_entities(lua, variant);
        break;
    default:
        lua_pushnil(lua);
        break;
    }
}
