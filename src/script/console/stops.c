#include "script/console/stops.h"

#include "base/suggest.h"
#include "script/api/handles.h"
#include "script/arguments.h"
#include "script/compiler/native/native.h"
#include "script/console/console.h"
#include "script/error_reports.h"
#include "script/errors.h"
#include "script/sandbox.h"

#include <string.h>

enum {
    AT_NAME = 2,
    AT_VALUE,
};

static const char SCOPE = 0; /* In the registry. */

/* The last of that name hides the others. Zero if there is none. */
static int find_local(lua_State *lua, const Stop *stop, const char *wanted)
{
    int found = 0;
    const char *name;
    for (int i = 1; (name = lua_getlocal(lua, &stop->frame, i)); i++, lua_pop(lua, 1)) {
        if (strcmp(name, wanted) == 0) {
            found = i;
        }
    }
    return found;
}

/* If there is one, its value is left on top. */
static bool push_upvalue(lua_State *lua, Stop *stop, const char *wanted)
{
    const char *name;
    lua_getinfo(lua, "f", &stop->frame);
    for (int i = 1; (name = lua_getupvalue(lua, -1, i)); i++, lua_pop(lua, 1)) {
        if (strcmp(name, wanted) == 0) {
            return true;
        }
    }
    return false;
}

/* Lua's own temporaries are called such things as "(for state)". */
static bool is_variable(const char *name)
{
    return name[0] != '(' && strcmp(name, "_ENV") != 0;
}

int stops_copy_variables(lua_State *lua)
{
    Stop *stop = vm_of(lua)->stop;
    lua_newtable(lua);
    if (!stop) {
        return 1;
    }
    int variables = lua_gettop(lua);
    const char *name;
    lua_getinfo(lua, "f", &stop->frame);
    for (int i = 1; (name = lua_getupvalue(lua, variables + 1, i)); i++) {
        if (is_variable(name)) {
            lua_setfield(lua, variables, name);
        }
        lua_settop(lua, variables + 1);
    }
    for (int i = 1; (name = lua_getlocal(lua, &stop->frame, i)); i++) {
        if (is_variable(name)) {
            lua_setfield(lua, variables, name);
        }
        lua_settop(lua, variables + 1);
    }
    lua_pop(lua, 1);
    return 1;
}

/* Nothing protects the console's state here, so this only walks it, which allocates nothing. The
 * value is left on its stack. */
static bool find_global(lua_State *console, const char *name)
{
    if (!lua_checkstack(console, 3)) {
        return false;
    }
    lua_pushglobaltable(console);
    for (lua_pushnil(console); lua_next(console, -2); lua_pop(console, 1)) {
        if (lua_type(console, -2) == LUA_TSTRING && strcmp(lua_tostring(console, -2), name) == 0) {
            return true;
        }
    }
    return false;
}

/* Only some values mean the same in both states. */
static bool push_console_global(lua_State *lua, lua_State *console, const char *name)
{
    int top = lua_gettop(console);
    int type = find_global(console, name) ? lua_type(console, -1) : LUA_TNONE;
    size_t length = 0;
    const char *text = NULL; /* The console's globals keep it alive. */
    bool crosses = true;
    if (type == LUA_TSTRING) {
        text = lua_tolstring(console, -1, &length);
    } else if (type == LUA_TBOOLEAN) {
        lua_pushboolean(lua, lua_toboolean(console, -1));
    } else if (type == LUA_TNUMBER && lua_isinteger(console, -1)) {
        lua_pushinteger(lua, lua_tointeger(console, -1));
    } else if (type == LUA_TNUMBER) {
        lua_pushnumber(lua, lua_tonumber(console, -1));
    } else if (type == LUA_TLIGHTUSERDATA && handle_entity_at(console, -1) != 0) {
        handle_push_entity(lua, handle_entity_at(console, -1));
    } else {
        crosses = false;
    }
    lua_settop(console, top);
    if (text) {
        lua_pushlstring(lua, text, length);
    }
    if (type != LUA_TNONE && !crosses) {
        error_raise(lua, "'%s' is out of reach while a script is stopped; continue() first", name);
    }
    return crosses;
}

static bool push_raw(lua_State *lua, int table)
{
    lua_pushvalue(lua, AT_NAME);
    return lua_rawget(lua, table) != LUA_TNIL;
}

static void check_for_slip(lua_State *lua, const Stop *stop, const char *wanted)
{
    Suggestion suggestion = suggestion_for(wanted);
    const char *name;
    for (int i = 1; (name = lua_getlocal(lua, &stop->frame, i)); i++, lua_pop(lua, 1)) {
        suggestion_offer(&suggestion, name);
    }
    if (suggestion.nearest) {
        error_raise(lua, "'%s' isn't declared%s", wanted, suggestion_hint(&suggestion));
    }
}

/* Its upvalue, as the next one's, is the table of what statements have assigned. */
static int read_name(lua_State *lua)
{
    Stop *stop = vm_of(lua)->stop;
    const char *name = luaL_checkstring(lua, AT_NAME);
    int local = stop ? find_local(lua, stop, name) : 0;
    if (local != 0) {
        lua_getlocal(lua, &stop->frame, local);
        return 1;
    }
    if ((stop && push_upvalue(lua, stop, name)) || push_raw(lua, lua_upvalueindex(1))) {
        return 1;
    }
    lua_pushglobaltable(lua);
    if (push_raw(lua, lua_gettop(lua)) ||
        (stop && push_console_global(lua, stop->console->lua, name))) {
        return 1;
    }
    if (stop) {
        check_for_slip(lua, stop, name);
    }
    lua_getglobal(lua, name); /* Which says that it isn't declared. */
    return 1;
}

static int assign_name(lua_State *lua)
{
    Vm *vm = vm_of(lua);
    Stop *stop = vm->stop;
    const char *name = luaL_checkstring(lua, AT_NAME);
    int local = stop ? find_local(lua, stop, name) : 0;
    if (local == 0 && stop && push_upvalue(lua, stop, name)) {
        /* Compiled code takes such a variable for a constant unless the script assigns it. */
        error_raise(lua, "'%s' is declared outside this function, so here it can only be read",
                    name);
    }
    lua_settop(lua, AT_VALUE);
    if (local == 0) {
        lua_rawset(lua, lua_upvalueindex(1));
        return 0;
    }
    vm_world_to_change(lua);
    if (!stop->may_assign) {
        error_raise(lua, "'%s' can be assigned only at a plain call, as in breakpoint()", name);
    }
    lua_setlocal(lua, &stop->frame, local);
    return 0;
}

static int script_continue(lua_State *lua)
{
    Stop *stop = vm_of(lua)->stop;
    argument_check_no_surplus(lua, 0, "continue()");
    if (!stop) {
        error_raise(lua, "no script is stopped, so there is nothing to continue");
    }
    stop->continues = true;
    return 0;
}

void stops_push_scope(lua_State *lua)
{
    static const luaL_Reg commands[] = {
        {"continue", script_continue}, {"log_changes", console_log_changes}, {NULL, NULL}};
    static const luaL_Reg access[] = {
        {"__index", read_name}, {"__newindex", assign_name}, {NULL, NULL}};
    if (lua_rawgetp(lua, LUA_REGISTRYINDEX, &SCOPE) != LUA_TNIL) {
        return;
    }
    lua_pop(lua, 1);
    lua_newtable(lua);
    lua_newtable(lua);
    lua_newtable(lua);
    luaL_setfuncs(lua, commands, 0);
    luaL_setfuncs(lua, access, 1);
    lua_setmetatable(lua, -2);
    lua_pushvalue(lua, -1);
    lua_rawsetp(lua, LUA_REGISTRYINDEX, &SCOPE);
}

static void list_locals(lua_State *lua, const Stop *stop, Buffer *out)
{
    const char *gap = "\n  locals: ";
    const char *name;
    for (int i = 1; (name = lua_getlocal(lua, &stop->frame, i)); i++, lua_pop(lua, 1)) {
        if (is_variable(name)) {
            buffer_format(out, "%s%s", gap, name);
            gap = ", ";
        }
    }
}

/* An interrupted script is past its time, and Lua could interrupt no statement on top of it. */
static bool may_stop(const Vm *vm)
{
    return vm->config->stopped && !vm->config->is_rerunning && vm->system && vm->instance &&
           !vm->stop && !atomic_load(&vm->config->interrupted) &&
           lua_checkstack(vm->lua, LUA_MINSTACK);
}

static void stop_here(Vm *vm, const char *error, bool may_assign)
{
    VmConfig *config = vm->config;
    Stop stop = {.may_assign = may_assign};
    int level = 0;
    if (!error_find_lua_frame(vm->lua, &level, &stop.frame)) {
        return;
    }
    size_t limit = config->memory->limit;
    config->memory->limit = 0;
    Buffer locals = {.memory = config->memory};
    Buffer report = {.memory = config->memory};
    list_locals(vm->lua, &stop, &locals);
    if (error) {
        buffer_format(&report, "stopped at that error%s\n", buffer_string(&locals));
    } else {
        error_report_describe_frame(vm, &stop.frame, "stopped at a breakpoint",
                                    buffer_string(&locals), &report);
    }
    config->memory->limit = limit;
    bool error_reported = vm->error_reported;
    vm->stop = &stop;
    config->stopped(config->context, error, report.failed ? "stopped\n" : report.bytes);
    vm->stop = NULL;
    vm->error_reported = error_reported;
    buffer_free(&locals);
    buffer_free(&report);
}

void stops_at_error(Vm *vm, const char *error)
{
    if (may_stop(vm)) {
        stop_here(vm, error, true);
    }
}

static int script_breakpoint(lua_State *lua)
{
    Vm *vm = vm_of(lua);
    if (lua_gettop(lua) > 0) {
        error_raise(lua, "breakpoint takes nothing; for a condition, write "
                         "'if ... then breakpoint() end'");
    }
    if (may_stop(vm)) {
        stop_here(vm, NULL, native_has_left_caller(lua));
    }
    return 0;
}

void stops_open(lua_State *lua)
{
    lua_pushcfunction(lua, script_breakpoint);
    sandbox_set_global(lua, "breakpoint");
    if (vm_of(lua)->is_console) {
        lua_pushcfunction(lua, script_continue);
        sandbox_set_global(lua, "continue");
    }
}

bool vm_is_stopped(const Vm *vm)
{
    return vm->stop && !vm->stop->continues;
}

Vm *vm_for_statements(Vm *scripts, Vm *console)
{
    if (!scripts->stop) {
        return console;
    }
    scripts->stop->console = console;
    return scripts;
}
