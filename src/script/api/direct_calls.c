#include "script/api/direct_calls.h"

#include "script/api/entity.h"
#include "script/api/module_calls.h"
#include "script/api/proxies.h"
#include "script/api/world.h"

static const DirectCall *const LISTS[] = {ENTITY_DIRECT_CALLS, MODULE_DIRECT_CALLS,
                                          PROXY_DIRECT_CALLS, WORLD_DIRECT_CALLS, NULL};

bool direct_call_try(lua_State *lua, bool (*direct)(Vm *vm, LuaValue *call, int count),
                     int result_count)
{
    Vm *vm = vm_of(lua);
    if (!vm->knows_layout) {
        return false;
    }
    LuaThread *thread = layout_thread(lua);
    LuaValue *call = thread->call->function;
    if (!direct(vm, call, (int)(thread->top - call) - 1)) {
        return false;
    }
    thread->top = call + result_count;
    return true;
}

const DirectCall *direct_call_find(lua_CFunction function)
{
    for (const DirectCall *const *list = LISTS; *list; list++) {
        for (const DirectCall *call = *list; call->function; call++) {
            if (call->function == function) {
                return call;
            }
        }
    }
    return NULL;
}
