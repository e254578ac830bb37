/* Makes the check of Lua's layout fail, as it would with a Lua that we don't know. */
#include "script/lua_internals.h"

bool __real_stack_layout_is_known(lua_State *lua);
bool __wrap_stack_layout_is_known(lua_State *lua);

bool __wrap_stack_layout_is_known(lua_State *lua)
{
    /* With this call, renaming the check breaks the link instead of leaving it unwrapped. */
    __real_stack_layout_is_known(lua);
    return false;
}
