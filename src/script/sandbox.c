/* The standard library as scripts get it: nothing that reaches outside the world, that differs
 * between runs, or that an interrupt couldn't stop. It catches accidents, not attacks. */
#include "script/sandbox.h"

#include "base/suggest.h"
#include "script/api/module_calls.h"
#include "script/compiler/native/native.h"
#include "script/compiler/rewrite.h"
#include "script/errors.h"
#include "script/require.h"
#include "script/vm.h"

#include <lualib.h>
#include <string.h>

void sandbox_set_global(lua_State *lua, const char *name)
{
    lua_pushglobaltable(lua);
    lua_pushstring(lua, name);
    lua_rotate(lua, -3, -1);
    lua_rawset(lua, -3);
    lua_pop(lua, 1);
}

int sandbox_call_original(lua_State *lua)
{
    return lua_tocfunction(lua, lua_upvalueindex(1))(lua);
}

void sandbox_wrap(lua_State *lua, const char *library, const char *name, lua_CFunction wrapper)
{
    lua_getglobal(lua, library);
    lua_getfield(lua, -1, name);
    lua_pushcclosure(lua, wrapper, 1);
    lua_setfield(lua, -2, name);
    lua_pop(lua, 1);
}

static int script_print(lua_State *lua)
{
    const VmConfig *config = vm_of(lua)->config;
    int count = lua_gettop(lua);
    luaL_Buffer line;
    luaL_buffinit(lua, &line);
    for (int i = 1; i <= count; i++) {
        luaL_addstring(&line, i > 1 ? "\t" : "");
        luaL_tolstring(lua, i, NULL);
        luaL_addvalue(&line);
    }
    luaL_addchar(&line, '\n');
    config->print(config->context, luaL_buffaddr(&line), luaL_bufflen(&line));
    return 0;
}

static Random *generator(lua_State *lua)
{
    Vm *vm = vm_of(lua);
    if (!vm->instance) {
        error_raise(lua, "math.random is the world's generator, and there is no world while a "
                         "script's top level runs; use it in 'start' or 'loaded'");
    }
    return vm_random(vm);
}

static int script_random(lua_State *lua)
{
    Random *random = generator(lua);
    int count = lua_gettop(lua);
    if (count == 0) {
        lua_pushnumber(lua, random_unit(random));
        return 1;
    }
    luaL_argcheck(lua, count <= 2, 3, "no value expected");
    lua_Integer least = count == 2 ? luaL_checkinteger(lua, 1) : 1;
    lua_Integer most = luaL_checkinteger(lua, count);
    if (count == 1 && most == 0) {
        lua_pushinteger(lua, (lua_Integer)random_next(random));
        return 1;
    }
    luaL_argcheck(lua, least <= most, count, "interval is empty");
    uint64_t chosen = (uint64_t)least + random_up_to(random, (uint64_t)most - (uint64_t)least);
    lua_pushinteger(lua, (lua_Integer)chosen);
    return 1;
}

static int script_randomseed(lua_State *lua)
{
    Random *random = generator(lua);
    if (lua_isnoneornil(lua, 1)) {
        error_raise(lua,
                    "math.randomseed needs a seed, so that runs repeat; for a new one each run, "
                    "write 'settings: {seed: random}'");
    }
    lua_Integer first = luaL_checkinteger(lua, 1);
    lua_Integer second = luaL_optinteger(lua, 2, 0);
    *random = random_seeded_by_two((uint64_t)first, (uint64_t)second);
    lua_pushinteger(lua, first);
    lua_pushinteger(lua, second);
    return 2;
}

static int load_text_only(lua_State *lua)
{
    if (lua_gettop(lua) < 3) {
        lua_settop(lua, 3);
    }
    lua_pushliteral(lua, "t");
    lua_replace(lua, 3);
    int count = sandbox_call_original(lua);
    if (count == 1) {
        rewrite_chunk(lua);
        native_add_chunk(lua, false);
    }
    return count;
}

static int collect_garbage_without_ballast(lua_State *lua)
{
    bool is_count = strcmp(luaL_optstring(lua, 1, ""), "count") == 0;
    int count = sandbox_call_original(lua);
    if (is_count && lua_isnumber(lua, -1)) {
        lua_pushnumber(lua, lua_tonumber(lua, -1) - (double)vm_of(lua)->heap.ballast / 1024);
    }
    return count;
}

static int set_metatable_without_finalizer(lua_State *lua)
{
    if (lua_istable(lua, 2)) {
        lua_pushliteral(lua, "__gc");
        if (lua_rawget(lua, 2) != LUA_TNIL) {
            error_raise(lua, "'__gc' isn't available: it would run at no repeatable time");
        }
        lua_pop(lua, 1);
    }
    return sandbox_call_original(lua);
}

/* Hooks are off while the handler of an error from a hook runs, so it could loop for ever. */
static int handle_unless_interrupted(lua_State *lua)
{
    if (!atomic_load(&vm_of(lua)->config->interrupted)) {
        lua_pushvalue(lua, lua_upvalueindex(1));
        lua_insert(lua, 1);
        lua_call(lua, lua_gettop(lua) - 1, 1);
    }
    return 1;
}

static int interruptible_xpcall(lua_State *lua)
{
    luaL_checktype(lua, 2, LUA_TFUNCTION);
    lua_pushvalue(lua, 2);
    lua_pushcclosure(lua, handle_unless_interrupted, 1);
    lua_replace(lua, 2);
    return native_takes_callback(lua, 1) ? native_protected_call(lua, true)
                                         : sandbox_call_original(lua);
}

static int compiled_pcall(lua_State *lua)
{
    return native_takes_callback(lua, 1) ? native_protected_call(lua, false)
                                         : sandbox_call_original(lua);
}

/* Repeating nothing 2^40 times needs no memory, so nothing else would stop it. */
int sandbox_bounded_rep(lua_State *lua)
{
    size_t length;
    size_t separator;
    luaL_checklstring(lua, 1, &length);
    luaL_optlstring(lua, 3, "", &separator);
    if (length + separator == 0 && luaL_checkinteger(lua, 2) > 0) {
        lua_pushinteger(lua, 0);
        lua_replace(lua, 2);
    }
    return sandbox_call_original(lua);
}

static int bounded_move(lua_State *lua)
{
    lua_Integer first = luaL_checkinteger(lua, 2);
    lua_Integer last = luaL_checkinteger(lua, 3);
    luaL_argcheck(lua, last < first || (lua_Unsigned)last - (lua_Unsigned)first < (1U << 28), 3,
                  "too many elements to move");
    return sandbox_call_original(lua);
}

static void offer_locals(lua_State *lua, Suggestion *suggestion)
{
    lua_Debug frame;
    const char *name;
    if (!lua_getstack(lua, 1, &frame)) {
        return;
    }
    for (int i = 1; (name = lua_getlocal(lua, &frame, i)); i++, lua_pop(lua, 1)) {
        suggestion_offer(suggestion, name);
    }
    lua_getinfo(lua, "f", &frame);
    for (int i = 1; (name = lua_getupvalue(lua, -1, i)); i++, lua_pop(lua, 1)) {
        suggestion_offer(suggestion, name);
    }
}

void sandbox_offer_globals(lua_State *lua, Suggestion *suggestion)
{
    /* In Lua's order a tie would go either way, so an equally near one that sorts first wins. */
    const char *nearest_local = suggestion->nearest;
    lua_pushglobaltable(lua);
    for (lua_pushnil(lua); lua_next(lua, -2); lua_pop(lua, 1)) {
        Suggestion trial = suggestion_for(suggestion->typed);
        suggestion_offer(&trial, lua_type(lua, -2) == LUA_TSTRING ? lua_tostring(lua, -2) : "");
        bool ties = trial.nearest && suggestion->nearest != nearest_local &&
                    trial.distance == suggestion->distance;
        if (ties && strcmp(trial.nearest, suggestion->nearest) < 0) {
            suggestion->nearest = trial.nearest;
        } else if (trial.nearest) {
            suggestion_offer(suggestion, trial.nearest);
        }
    }
    lua_pop(lua, 1);
}

static const char *advice_for_global(const char *name)
{
    static const char *const advice[][2] = {
        {"io", "scripts have no 'io'; use print, and keep state in components and resources"},
        {"os", "scripts have no 'os'; for time use world.time, and to stop, world:quit()"},
        {"debug", "scripts have no 'debug'"},
        {"coroutine", "scripts have no 'coroutine', which couldn't be saved or reloaded; to wait, "
                      "emit an event with a delay"},
        {"package",
         "scripts have no 'package'; require looks beside the script, then beside the scene"},
        {"dofile", "scripts have no 'dofile'; use require"},
        {"loadfile", "scripts have no 'loadfile'; use require"},
        {"unpack", "there is no 'unpack' in Lua 5.4; use table.unpack"},
    };
    for (size_t i = 0; i < COUNT_OF(advice); i++) {
        if (strcmp(name, advice[i][0]) == 0) {
            return advice[i][1];
        }
    }
    return NULL;
}

static int read_undeclared(lua_State *lua)
{
    const Vm *vm = vm_of(lua);
    const char *name = luaL_tolstring(lua, 2, NULL);
    const char *advice = advice_for_global(name);
    if (advice) {
        error_raise(lua, "%s", advice);
    }
    if (module_calls_provider(vm, name)) {
        error_raise(lua, "'%s' isn't declared; for the built-in one, add 'use: [%s]' to the scene",
                    name, module_calls_provider(vm, name));
    }
    if (catalog_find(&vm->definition->catalog, SCHEMA_RESOURCE, name, strlen(name))) {
        error_raise(lua, "'%s' isn't declared; the resource is world.%s", name, name);
    }
    if (catalog_find(&vm->definition->catalog, SCHEMA_COMPONENT, name, strlen(name)) ||
        definition_find_prefab(vm->definition, name, strlen(name))) {
        error_raise(
            lua, "'%s' isn't declared; components and prefabs are named by strings, as in \"%s\"",
            name, name);
    }
    Suggestion suggestion = suggestion_for(name);
    offer_locals(lua, &suggestion);
    sandbox_offer_globals(lua, &suggestion);
    error_raise(lua, "'%s' isn't declared%s", name, suggestion_hint(&suggestion));
}

static int write_undeclared(lua_State *lua)
{
    const char *name = luaL_tolstring(lua, 2, NULL);
    Suggestion suggestion = suggestion_for(name);
    offer_locals(lua, &suggestion);
    error_raise(lua, "'%s' isn't declared%s", name,
                suggestion.nearest
                    ? suggestion_hint(&suggestion)
                    : "; scripts have no globals of their own, so put 'local' before it");
}

static void remove_all(lua_State *lua, const char *library, const char *const *names)
{
    lua_getglobal(lua, library);
    for (; *names; names++) {
        lua_pushnil(lua);
        lua_setfield(lua, -2, *names);
    }
    lua_pop(lua, 1);
}

static void open_standard_libraries(lua_State *lua)
{
    static const luaL_Reg libraries[] = {{LUA_GNAME, luaopen_base},
                                         {LUA_TABLIBNAME, luaopen_table},
                                         {LUA_STRLIBNAME, luaopen_string},
                                         {LUA_MATHLIBNAME, luaopen_math},
                                         {LUA_UTF8LIBNAME, luaopen_utf8}};
    for (size_t i = 0; i < COUNT_OF(libraries); i++) {
        luaL_requiref(lua, libraries[i].name, libraries[i].func, true);
        lua_pop(lua, 1);
    }
    remove_all(lua, LUA_GNAME, (const char *const[]){"dofile", "loadfile", "warn", NULL});
    remove_all(lua, LUA_STRLIBNAME, (const char *const[]){"dump", NULL});
    /* Only some builds of Lua 5.4 have these, and a script should run on all. */
    remove_all(lua, LUA_MATHLIBNAME,
               (const char *const[]){"cosh", "sinh", "tanh", "pow", "frexp", "ldexp", "log10",
                                     "atan2", NULL});
}

void sandbox_open(lua_State *lua)
{
    static const luaL_Reg strict[] = {
        {"__index", read_undeclared}, {"__newindex", write_undeclared}, {NULL, NULL}};
    open_standard_libraries(lua);
    sandbox_wrap(lua, LUA_GNAME, "collectgarbage", collect_garbage_without_ballast);
    sandbox_wrap(lua, LUA_GNAME, "load", load_text_only);
    sandbox_wrap(lua, LUA_GNAME, "setmetatable", set_metatable_without_finalizer);
    sandbox_wrap(lua, LUA_GNAME, "pcall", compiled_pcall);
    sandbox_wrap(lua, LUA_GNAME, "xpcall", interruptible_xpcall);
    sandbox_wrap(lua, LUA_STRLIBNAME, "rep", sandbox_bounded_rep);
    sandbox_wrap(lua, LUA_TABLIBNAME, "move", bounded_move);
    sandbox_wrap(lua, LUA_MATHLIBNAME, "random", script_random);
    sandbox_wrap(lua, LUA_MATHLIBNAME, "randomseed", script_randomseed);
    lua_register(lua, "print", script_print);
    lua_register(lua, "require", require_module);
    if (!vm_of(lua)->is_console || vm_of(lua)->for_tests) {
        lua_pushglobaltable(lua);
        vm_new_metatable(lua, "globals", strict);
        lua_setmetatable(lua, -2);
        lua_pop(lua, 1);
    }
}
