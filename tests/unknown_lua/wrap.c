/* Makes the check of Lua's layout fail, as it would with a Lua that we don't know. */
#include "script/internals/layout.h"

bool __real_layout_is_known(lua_State *lua);
bool __wrap_layout_is_known(lua_State *lua);

bool __wrap_layout_is_known(lua_State *lua)
{
    /* With this call, renaming the check breaks the link instead of leaving it unwrapped. */
    __real_layout_is_known(lua);
    return false;
}
