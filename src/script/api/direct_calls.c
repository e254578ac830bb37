#include "script/api/direct_calls.h"

#include "script/api/entity.h"
#include "script/api/list_loops.h"
#include "script/api/module_calls.h"
#include "script/api/proxies.h"
#include "script/api/world.h"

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

const DirectCall *direct_call_find(const Vm *vm, lua_CFunction function)
{
    const DirectCall *const lists[] = {
        ENTITY_DIRECT_CALLS,    MODULE_DIRECT_CALLS,    PROXY_DIRECT_CALLS,  WORLD_DIRECT_CALLS,
        NEXT_DIRECT_CALLS,      PAIRS_DIRECT_CALLS,     STRING_DIRECT_CALLS, TABLE_DIRECT_CALLS,
        LIST_LOOP_DIRECT_CALLS, vm->library.stock_calls};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        for (const DirectCall *call = lists[i]; call->function; call++) {
            if (call->function == function) {
                return call;
            }
        }
    }
    return NULL;
}
