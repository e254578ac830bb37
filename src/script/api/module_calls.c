/* Offers scripts the functions of the modules in use, and makes their calls. */
#include "script/api/module_calls.h"

#include "base/bytes.h"
#include "base/suggest.h"
#include "module/module.h"
#include "script/api/direct_modules.h"
#include "script/api/module_values.h"
#include "script/api/world.h"
#include "script/compiler/vector/intrinsics.h"
#include "script/compiler/vector/kernel_cache.h"
#include "script/errors.h"
#include "script/sandbox.h"
#include "script/vm.h"

#include <string.h>

static const char METHODS[] = "tessera.world methods";
static const char WORLD_PREFIX[] = "world:";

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
        arguments[i] = module_value_check(lua, first + i, function, &function->parameters[i]);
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
        module_value_push(lua, &call.results[i]);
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

static bool is_in_library(const ModuleFunction *function, const char *library)
{
    const char *dot = strchr(function->name, '.');
    return dot && bytes_spell(function->name, (size_t)(dot - function->name), library);
}

static int index_library(lua_State *lua)
{
    const char *library = lua_tostring(lua, lua_upvalueindex(1));
    Suggestion suggestion = suggestion_for(luaL_tolstring(lua, 2, NULL));
    for (const Module *const *module = vm_of(lua)->config->modules; *module; module++) {
        for (const ModuleFunction *function = (*module)->functions; function && function->name;
             function++) {
            if (is_in_library(function, library)) {
                suggestion_offer(&suggestion, function->name + strlen(library) + 1);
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
            if (is_in_library(function, global)) {
                return (*module)->extension.name;
            }
        }
    }
    return NULL;
}
