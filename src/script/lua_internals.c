#include "script/lua_internals.h"

/* Only addresses are compared, so a wrong guess at the offset follows no pointer. */
static bool top_moves_by_cells(lua_State *lua)
{
    uintptr_t before = (uintptr_t)stack_top(lua);
    lua_pushnil(lua);
    uintptr_t after = (uintptr_t)stack_top(lua);
    lua_pop(lua, 1);
    return after - before == sizeof(StackCell) && (uintptr_t)stack_top(lua) == before;
}

static bool cells_hold_what_is_pushed(lua_State *lua)
{
    int base = lua_gettop(lua);
    lua_pushboolean(lua, false);
    lua_pushboolean(lua, true);
    lua_pushlightuserdata(lua, lua);
    lua_pushinteger(lua, INT64_MIN + 1);
    lua_pushnumber(lua, 0.1);
    lua_pushliteral(lua, "x");
    const StackCell *cells = stack_top(lua) - (lua_gettop(lua) - base);
    bool held = cells[0].tag == CELL_FALSE && cells[1].tag == CELL_TRUE &&
                cells[2].tag == CELL_HANDLE && cells[2].handle == (uintptr_t)lua &&
                cells[3].tag == CELL_INTEGER && cells[3].integer == INT64_MIN + 1 &&
                cells[4].tag == CELL_REAL && cells[4].real == 0.1 &&
                cells[5].tag == CELL_SHORT_STRING && cells[5].interned == lua_topointer(lua, -1);
    lua_settop(lua, base);
    return held;
}

bool stack_layout_is_known(lua_State *lua)
{
    return top_moves_by_cells(lua) && cells_hold_what_is_pushed(lua);
}
