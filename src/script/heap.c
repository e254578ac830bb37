/* Lua's allocator. */
#include "script/heap.h"

#include "script/error_reports.h"
#include "script/internals/layout.h"
#include "script/vm.h"

#include <string.h>

enum {
    /* When the world fills the cap, Lua must still be able to say so. */
    ROOM_FOR_ERRORS = 256 * 1024,
    /* Debian 12's Lua uses freed memory if the stack moves during a __concat. With this many cells,
     * which the collector never takes back, only deep recursion moves it. */
    LEAST_STACK_CELLS = 2000,
    /* More would save few collections, and the garbage would outgrow the processor's cache. */
    MOST_BALLAST = 512 * 1024,
    CAP_OVER_BALLAST = 32,
};

/* Lua calls no message handler for lack of memory, and has dropped its frames by the time that
 * lua_pcall returns, so the line can only be noted now. The frames can be read during any
 * allocation but one: while later 5.4 releases resize the stack's own block, the frames hold
 * offsets in place of pointers. Releases that copy the stack to a new block never do that. */
static void note_refusal(Vm *vm, const void *block)
{
    vm->heap.refusals++;
    if (!vm->lua || (block && block == vm->heap.stack)) {
        vm->stopped_at = (SourceLoc){0};
    } else {
        error_report_note_stop(vm);
    }
}

static void *new_block(Heap *heap, size_t size)
{
    if (!heap_is_small(heap, size)) {
        return mem_resize_sized(heap->memory, NULL, 0, size);
    }
    void *block = slab_alloc(&heap->slabs, size);
    if (block) {
        heap->memory->used += size;
    } else {
        heap->memory->hit_limit = false;
    }
    return block;
}

static void free_block(Heap *heap, void *block, size_t size)
{
    if (heap_is_small(heap, size)) {
        heap->memory->used -= size;
        slab_free(&heap->slabs, block);
    } else {
        mem_resize_sized(heap->memory, block, size, 0);
    }
}

static void *resize_block(Heap *heap, void *block, size_t old_size, size_t new_size)
{
    if (!heap_is_small(heap, old_size) && !heap_is_small(heap, new_size)) {
        return mem_resize_sized(heap->memory, block, old_size, new_size);
    }
    void *moved = new_block(heap, new_size);
    if (moved && block) {
        memcpy(moved, block, old_size < new_size ? old_size : new_size);
        free_block(heap, block, old_size);
    }
    return moved;
}

static bool has_room(const Memory *memory, size_t growth)
{
    size_t limit = memory->limit + ROOM_FOR_ERRORS;
    return memory->limit == 0 || (memory->used <= limit && growth <= limit - memory->used);
}

static NOINLINE void *resize(Heap *heap, void *block, size_t old_size, size_t new_size)
{
    Memory *memory = heap->memory;
    bool is_stack = block && block == heap->stack;
    void *resized = NULL;
    if (new_size > old_size && !has_room(memory, new_size - old_size)) {
        memory->hit_limit = true;
    } else {
        /* A block that moves is held twice for a moment, which mustn't count. */
        size_t limit = memory->limit;
        memory->limit = 0;
        resized = resize_block(heap, block, old_size, new_size);
        memory->limit = limit;
    }
    if (!resized && new_size > 0) {
        note_refusal(heap->vm, block);
        return NULL;
    }
    *heap->lua_bytes += new_size - old_size;
    if (is_stack) {
        heap->stack = resized;
    }
    return resized;
}

/* For a new block, Lua passes the kind of object as `old_size`. */
static void *allocate(void *context, void *block, size_t old_size, size_t new_size)
{
    Heap *heap = context;
    if (!block && new_size == 0) {
        return NULL;
    }
    if (!block) {
        void *ready = heap_alloc_ready(heap, new_size);
        return ready ? ready : resize(heap, NULL, 0, new_size);
    }
    if (new_size == 0 && heap_is_small(heap, old_size)) {
        *heap->lua_bytes -= old_size;
        free_block(heap, block, old_size);
        return NULL;
    }
    return resize(heap, block, old_size, new_size);
}

static void *allocate_stack(void *context, void *block, size_t old_size, size_t new_size)
{
    Heap *heap = context;
    void *resized = allocate(heap, block, old_size, new_size);
    if (resized) {
        heap->stack = resized;
    }
    return resized;
}

/* Lua doesn't say which block is its stack, but growing the stack allocates nothing else. */
static bool find_stack(Heap *heap, lua_State *lua)
{
    lua_setallocf(lua, allocate_stack, heap);
    bool grown = lua_checkstack(lua, LEAST_STACK_CELLS);
    lua_setallocf(lua, allocate, heap);
    ASSERT(!grown || heap->stack);
    return grown;
}

lua_State *heap_new_state(Vm *vm)
{
    vm->heap = (Heap){.vm = vm,
                      .memory = vm->config->memory,
                      .lua_bytes = &vm->config->lua_bytes,
                      .slab_limit = slab_size_limit()};
    lua_State *lua = lua_newstate(allocate, &vm->heap);
    if (lua && !find_stack(&vm->heap, lua)) {
        lua_close(lua);
        return NULL;
    }
    return lua;
}

/* Lua starts a collection when its heap has doubled, and has no setting for a least size. So the
 * heap is made to seem larger. Generational mode measured no faster, and it would leave most tables
 * black, which costs compiled code a barrier at each store. */
void heap_pace_collector(Vm *vm)
{
    if (vm->knows_layout) {
        size_t share = vm->config->script_bytes / CAP_OVER_BALLAST;
        vm->heap.ballast = share < MOST_BALLAST ? share : MOST_BALLAST;
        layout_thread(vm->lua)->heap->total += (ptrdiff_t)vm->heap.ballast;
    }
}

void heap_close_state(Vm *vm)
{
    if (vm->lua) {
        lua_close(vm->lua);
    }
    slab_release_all(&vm->heap.slabs);
}
