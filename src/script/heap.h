/* A Lua state's memory, which counts against the world's cap. */
#ifndef SCRIPT_HEAP_H
#define SCRIPT_HEAP_H

#include "script/script.h"

#include <lua.h>

typedef struct Heap {
    const void *stack; /* The block that holds Lua's stack, as long as Lua only resizes it. */
    uint32_t refusals;
} Heap;

/* A state that allocates from `vm->heap`. NULL when memory ran out. */
lua_State *heap_new_state(Vm *vm);

#endif
