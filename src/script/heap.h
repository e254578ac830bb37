/* A Lua state's memory, which counts against the world's cap. Small blocks come from slabs, but
 * count by the sizes that Lua asks for, as the others do. */
#ifndef SCRIPT_HEAP_H
#define SCRIPT_HEAP_H

#include "base/slab.h"
#include "script/script.h"

#include <lua.h>

/* It is the `ud` of the state's lua_Alloc. */
typedef struct Heap {
    Vm *vm;
    Memory *memory;
    size_t *lua_bytes;
    const void *stack; /* The block that holds Lua's stack, as long as Lua only resizes it. */
    uint32_t refusals;
    size_t ballast;    /* Bytes that Lua believes to be in use, and that aren't. */
    size_t slab_limit; /* Larger blocks come from malloc. */
    Slabs slabs;
} Heap;

/* A state that allocates from `vm->heap`. NULL when memory ran out. */
lua_State *heap_new_state(Vm *vm);

/* Keeps the collector from going through a small heap every few kilobytes. Call it once
 * `knows_layout` is set. */
void heap_pace_collector(Vm *vm);

/* Closes the Vm's state, if it has one, and gives back all its memory. */
void heap_close_state(Vm *vm);

static inline bool heap_is_small(const Heap *heap, size_t size)
{
    return size > 0 && size <= heap->slab_limit;
}

/* The common case of allocation. NULL leaves the block to the state's lua_Alloc. */
static inline void *heap_alloc_ready(Heap *heap, size_t size)
{
    Memory *memory = heap->memory;
    size_t used = memory->used + size;
    if (!heap_is_small(heap, size) || (used > memory->limit && memory->limit != 0)) {
        return NULL;
    }
    void *block = slab_alloc_ready(&heap->slabs, size);
    if (block) {
        memory->used = used;
        *heap->lua_bytes += size;
    }
    return block;
}

/* Frees a block that has only just been allocated. False leaves it to the state's lua_Alloc. */
static inline bool heap_put_back(Heap *heap, void *block, size_t size)
{
    if (!heap_is_small(heap, size)) {
        return false;
    }
    slab_put_back(&heap->slabs, block, size);
    heap->memory->used -= size;
    *heap->lua_bytes -= size;
    return true;
}

#endif
