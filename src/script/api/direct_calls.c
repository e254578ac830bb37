#include "script/api/direct_calls.h"

static const DirectCall *const LISTS[] = {NULL};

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
