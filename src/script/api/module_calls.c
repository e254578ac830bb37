/* Offers scripts the functions of the modules in use: checks the arguments against each function's
 * parameters, and turns plain values to and from Lua's. */
#include "script/api/module_calls.h"

#include "base/bytes.h"
#include "base/suggest.h"
#include "module/module.h"
#include "script/api/aspects.h"
#include "script/api/direct_modules.h"
#include "script/api/handles.h"
#include "script/api/proxies.h"
#include "script/api/world.h"
#include "script/arguments.h"
#include "script/compiler/vector/intrinsics.h"
#include "script/compiler/vector/kernel_cache.h"
#include "script/errors.h"
#include "script/sandbox.h"
#include "script/vm.h"

#include <string.h>

static const char METHODS[] = "tessera.world methods";
static const char WORLD_PREFIX[] = "world:";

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

static Variant argument_from_lua(lua_State *lua, int index, const ModuleFunction *function,
                                 const Parameter *parameter);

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
        items[i] = argument_from_lua(lua, lua_gettop(lua), function, &options[i]);
    }
    return (Variant){.kind = VARIANT_TABLE, .count = count, .items = items};
}

static Variant argument_from_lua(lua_State *lua, int index, const ModuleFunction *function,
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

static void push_variant(lua_State *lua, const Variant *variant);

static void push_table(lua_State *lua, const Variant *table)
{
    error_check_stack(lua, 2);
    lua_createtable(lua, table->keys ? 0 : (int)table->count, table->keys ? (int)table->count : 0);
    for (uint32_t i = 0; i < table->count; i++) {
        push_variant(lua, &table->items[i]);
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

static void push_variant(lua_State *lua, const Variant *variant)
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

/* Calls made within the action use the arena too, so this call's is set aside meanwhile. A failure
 * leaves its error on top of the stack, and the call's `caller` unset. */
static bool run_action(ModuleCall *call, const Variant *action)
{
    lua_State *lua = call->caller;
    Vm *vm = vm_of(lua);
    Arena outer = vm->call_arena;
    vm->call_arena = (Arena){.memory = outer.memory};
    lua_pushvalue(lua, (int)action->integer);
    bool succeeded = lua_pcall(lua, 0, 0, 0) == LUA_OK;
    arena_free(&vm->call_arena);
    vm->call_arena = outer;
    call->caller = succeeded ? lua : NULL;
    return succeeded;
}

static void check_effect(lua_State *lua, const ModuleFunction *function)
{
    if (function->effect == EFFECT_WRITES) {
        vm_world_to_change(lua);
    }
    vm_world(lua);
    if (function->effect == EFFECT_DRAWS && !vm_of(lua)->drawing) {
        error_raise(lua, "%s works only in a system with phase = \"draw\"", function->name);
    }
}

static int make_call(lua_State *lua, const OfferedFunction *offered, void *instance)
{
    Vm *vm = vm_of(lua);
    const ModuleFunction *function = offered->function;
    int first = offered->is_method ? 2 : 1;
    Variant arguments[MAX_PARAMETERS];
    int given = lua_gettop(lua) - first + 1;
    int count = offered->parameter_count;
    if (given > count) {
        error_raise(lua, "%s takes %d argument%s at most, not %d", function->name, count,
                    count == 1 ? "" : "s", given);
    }
    lua_settop(lua, first + count - 1);
    for (int i = 0; i < count; i++) {
        arguments[i] = argument_from_lua(lua, first + i, function, &function->parameters[i]);
    }
    ModuleCall call = {.instance = instance,
                       .arguments = arguments,
                       .argument_count = (uint32_t)given,
                       .drawing = vm->drawing,
                       .arena = &vm->call_arena,
                       .error = error_message(vm),
                       .run_action = run_action,
                       .caller = lua};
    if (!function->call(&call)) {
        if (!call.caller) {
            lua_error(lua);
        }
        error_raise_message(lua);
    }
    error_check_stack(lua, MAX_RESULTS);
    for (uint32_t i = 0; i < call.result_count; i++) {
        push_variant(lua, &call.results[i]);
    }
    return (int)call.result_count;
}

static int check_and_call(lua_State *lua, const OfferedFunction *offered)
{
    Vm *vm = vm_of(lua);
    const ModuleFunction *function = offered->function;
    const Module *module = offered->module;
    if (offered->is_method) {
        world_api_check_self(lua, function->name + strlen(WORLD_PREFIX));
    } else if (lua_istable(lua, 1) && lua_rawequal(lua, 1, lua_upvalueindex(2))) {
        error_raise(lua, "call '%s' with a dot, as in %s(...)", strchr(function->name, '.') + 1,
                    function->name);
    }
    check_effect(lua, function);
    void *instance = vm->config->instance_of(vm->config->context, module);
    if (!instance) {
        error_raise(lua, "%s needs 'use: [%s]' in the scene", function->name,
                    module->extension.name);
    }
    jmp_buf escape;
    arena_reset(&vm->call_arena);
    vm->call_arena.escape = &escape;
    if (setjmp(escape)) {
        error_raise_out_of_memory(lua);
    }
    return make_call(lua, offered, instance);
}

/* Upvalues: an OfferedFunction, and its library's table if it has one. */
static int call_function(lua_State *lua)
{
    const OfferedFunction *offered = lua_touserdata(lua, lua_upvalueindex(1));
    if (direct_call_try(lua, direct_module_call, offered->result_count)) {
        return offered->result_count;
    }
    return check_and_call(lua, offered);
}

/* Compiled code tells how many results a call has by its C function. */
static int call_for_no_result(lua_State *lua)
{
    return call_function(lua);
}

static int call_for_one_result(lua_State *lua)
{
    return call_function(lua);
}

const DirectCall MODULE_DIRECT_CALLS[] = {
    {call_for_no_result, direct_module_call, 0, DIRECT_KEEPS_NO_TABLE},
    {call_for_one_result, direct_module_call, 1, DIRECT_KEEPS_NO_TABLE},
    {0},
};

static lua_CFunction function_for(const OfferedFunction *offered)
{
    if (!offered->is_direct || offered->result_count > 1) {
        return call_function;
    }
    return offered->result_count == 0 ? call_for_no_result : call_for_one_result;
}

static int index_library(lua_State *lua)
{
    const char *library = lua_tostring(lua, lua_upvalueindex(1));
    Suggestion suggestion = suggestion_for(luaL_tolstring(lua, 2, NULL));
    for (const Module *const *module = vm_of(lua)->config->modules; *module; module++) {
        for (const ModuleFunction *function = (*module)->functions; function && function->name;
             function++) {
            const char *dot = strchr(function->name, '.');
            if (dot && bytes_spell(function->name, (size_t)(dot - function->name), library)) {
                suggestion_offer(&suggestion, dot + 1);
            }
        }
    }
    error_raise(lua, "%s has no '%s'%s", library, suggestion.typed, suggestion_hint(&suggestion));
}

static int assign_to_library(lua_State *lua)
{
    const Catalog *catalog = &vm_of(lua)->definition->catalog;
    const char *library = lua_tostring(lua, lua_upvalueindex(1));
    size_t length;
    const char *key = luaL_tolstring(lua, 2, &length);
    for (uint32_t i = 0; i < catalog->schemas[SCHEMA_RESOURCE].count; i++) {
        const Schema *resource = catalog->schemas[SCHEMA_RESOURCE].items[i];
        if (type_find_field(&resource->record, key, length) != NOT_FOUND) {
            error_raise(lua, "%s.%s can't be assigned; did you mean world.%s.%s?", library, key,
                        resource->name, key);
        }
    }
    error_raise(lua, "%s.%s can't be assigned: '%s' is read-only", library, key, library);
}

static int library_pairs(lua_State *lua)
{
    lua_getglobal(lua, "pairs");
    luaL_getmetafield(lua, 1, "__index");
    lua_call(lua, 1, 3);
    return 3;
}

/* Pushes an empty table whose metatable has these functions, with the name as their upvalue. */
static void push_guarded_table(lua_State *lua, const char *library, const luaL_Reg *functions)
{
    lua_newtable(lua);
    lua_newtable(lua);
    lua_pushstring(lua, library);
    luaL_setfuncs(lua, functions, 1);
    lua_pushstring(lua, library);
    lua_setfield(lua, -2, "__metatable");
    lua_setmetatable(lua, -2);
}

/* The global stays empty, since __newindex sees only the keys that a table lacks. Its __index is a
 * table, which kernels can look through. */
static void push_new_library(lua_State *lua, const char *library)
{
    static const luaL_Reg outer[] = {
        {"__newindex", assign_to_library}, {"__pairs", library_pairs}, {NULL, NULL}};
    static const luaL_Reg inner[] = {{"__index", index_library}, {NULL, NULL}};
    push_guarded_table(lua, library, outer);
    lua_getmetatable(lua, -1);
    push_guarded_table(lua, library, inner);
    lua_setfield(lua, -2, "__index");
    lua_pop(lua, 1);
}

/* Pushes the global of that name, made if need be, and then the table of its functions. */
static void push_library(lua_State *lua, const char *name, size_t length)
{
    const char *library = lua_pushlstring(lua, name, length);
    lua_pushglobaltable(lua);
    lua_pushvalue(lua, -2);
    if (lua_rawget(lua, -2) != LUA_TTABLE) {
        push_new_library(lua, library);
        lua_pushvalue(lua, -1);
        sandbox_set_global(lua, library);
    }
    luaL_getmetafield(lua, -1, "__index");
}

static void offer(lua_State *lua, const Module *module, const ModuleFunction *function)
{
    int top = lua_gettop(lua);
    size_t prefix = strcspn(function->name, ".:");
    char separator = function->name[prefix];
    if (separator == ':') {
        luaL_getsubtable(lua, LUA_REGISTRYINDEX, METHODS);
    } else if (separator == '.') {
        push_library(lua, function->name, prefix);
    } else {
        lua_pushglobaltable(lua);
    }
    lua_pushstring(lua, separator ? function->name + prefix + 1 : function->name);
    OfferedFunction *offered = lua_newuserdatauv(lua, sizeof *offered, 0);
    *offered = direct_module_offer(module, function);
    if (separator == '.') {
        lua_pushvalue(lua, -4);
    }
    lua_pushcclosure(lua, function_for(offered), separator == '.' ? 2 : 1);
    if (function->effect == EFFECT_UNIFORM) {
        intrinsics_declare_look_up(lua);
    }
    lua_rawset(lua, -3);
    lua_settop(lua, top);
}

void module_calls_open(lua_State *lua)
{
    Vm *vm = vm_of(lua);
    luaL_getsubtable(lua, LUA_REGISTRYINDEX, METHODS);
    vm->module_methods = lua_topointer(lua, -1);
    lua_pop(lua, 1);
    for (const Module *const *module = vm->config->modules; *module; module++) {
        bool used =
            !(*module)->extension.name || definition_uses(vm->definition, &(*module)->extension);
        for (const ModuleFunction *function = (*module)->functions; function && function->name;
             function++) {
            /* The others say what they need when they are called. */
            bool is_offered =
                used || function->effect == EFFECT_CONSOLE || strchr(function->name, ':');
            if (is_offered && (vm->is_console || function->effect != EFFECT_CONSOLE)) {
                offer(lua, *module, function);
            }
        }
    }
}

bool module_calls_push_method(lua_State *lua, int key)
{
    luaL_getsubtable(lua, LUA_REGISTRYINDEX, METHODS);
    lua_pushvalue(lua, key);
    return lua_rawget(lua, -2) != LUA_TNIL;
}

const char *module_calls_provider(const Vm *vm, const char *global)
{
    for (const Module *const *module = vm->config->modules; *module; module++) {
        for (const ModuleFunction *function = (*module)->functions; function && function->name;
             function++) {
            const char *dot = strchr(function->name, '.');
            if (dot && bytes_spell(function->name, (size_t)(dot - function->name), global)) {
                return (*module)->extension.name;
            }
        }
    }
    return NULL;
}
