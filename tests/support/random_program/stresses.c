#include "support/random_program/stresses.h"

#include "script/compiler/native/native.h"
#include "script/internals/layout.h"
#include "script/sandbox.h"
#include "script/vm.h"
#include "support/random_program/heap_check.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    COLLECTIONS_A_RUN = 16,
    MOST_FILLED_CELLS = 5000,
    STILL_STACK_CELLS = 12000,
};

/* A failed test would jump out through Lua's frames. */
static void require_none(const char *problem)
{
    if (problem) {
        fprintf(stderr, "The heap is damaged: %s.\n", problem);
        abort();
    }
}

void stresses_check_heap(const Stresses *stresses)
{
    const Vm *vm = stresses->world->current.scripts;
    if (vm->knows_layout) {
        require_none(heap_check_references(vm->lua));
        require_none(heap_check_keys(vm->lua));
    }
}

static Stresses *stresses_of(lua_State *lua)
{
    return lua_touserdata(lua, lua_upvalueindex(1));
}

static bool may_collect(lua_State *lua)
{
    Stresses *stresses = stresses_of(lua);
    if (!vm_of(lua)->native || stresses->collections_left == 0) {
        return false;
    }
    stresses->collections_left--;
    return true;
}

static int age(lua_State *lua)
{
    Stresses *stresses = stresses_of(lua);
    if (!may_collect(lua)) {
        return 0;
    }
    require_none(heap_check_references(lua));
    if (stresses->keeps_collector_mode) {
        lua_gc(lua, LUA_GCSTEP, 0);
        return 0;
    }
    /* Entering the mode makes everything old. Once in it, that takes two collections. */
    if (lua_gc(lua, LUA_GCGEN, 0, 0) == LUA_GCGEN) {
        lua_gc(lua, LUA_GCSTEP, 0);
        lua_gc(lua, LUA_GCSTEP, 0);
    }
    stresses->agings++;
    return 0;
}

static int free_cells(lua_State *lua)
{
    const LuaThread *thread = layout_thread(lua);
    return (int)(thread->stack_last - thread->top);
}

/* Returns how many nils it has pushed. */
static int fill_stack(lua_State *lua, int room)
{
    /* Each overflow doubles the stack, and only a full collection shrinks it. */
    if (free_cells(lua) > MOST_FILLED_CELLS && may_collect(lua)) {
        lua_gc(lua, LUA_GCCOLLECT);
    }
    luaL_checkstack(lua, room, NULL);
    int count = free_cells(lua) - room;
    if (count > MOST_FILLED_CELLS) {
        return 0;
    }
    luaL_checkstack(lua, count, NULL);
    lua_settop(lua, lua_gettop(lua) + count);
    stresses_of(lua)->squeezes++;
    return count;
}

static int squeeze(lua_State *lua)
{
    int room = 1 + (int)((lua_Unsigned)luaL_checkinteger(lua, 1) % MOST_FILLED_CELLS);
    luaL_checkany(lua, 2);
    int argument_count = lua_gettop(lua) - 2;
    bool fills = vm_of(lua)->native && !stresses_of(lua)->keeps_stack_still;
    int filled = fills ? fill_stack(lua, room) : 0;
    lua_rotate(lua, 2, filled);
    native_call(lua, argument_count, LUA_MULTRET);
    return lua_gettop(lua) - filled - 1;
}

static int interrupt(lua_State *lua)
{
    tess_interrupt(stresses_of(lua)->world);
    return 0;
}

void stresses_install(Stresses *stresses, tess_world *world, bool keeps_stack_still)
{
    static const luaL_Reg functions[] = {
        {"age", age}, {"squeeze", squeeze}, {"interrupt", interrupt}};
    lua_State *lua = world->current.scripts->lua;
    stresses->world = world;
    stresses->keeps_collector_mode = false;
    stresses->collections_left = COLLECTIONS_A_RUN;
    stresses->keeps_stack_still = keeps_stack_still;
    if (keeps_stack_still) {
        luaL_checkstack(lua, STILL_STACK_CELLS, NULL);
    } else if (vm_of(lua)->knows_layout) {
        /* The collector may now shrink it as far as it can. */
        layout_thread(lua)->call->top = layout_thread(lua)->top + LUA_MINSTACK;
    }
    heap_check_poison_freed(lua);
    for (size_t i = 0; i < COUNT_OF(functions); i++) {
        lua_pushlightuserdata(lua, stresses);
        lua_pushcclosure(lua, functions[i].func, 1);
        sandbox_set_global(lua, functions[i].name);
    }
}
