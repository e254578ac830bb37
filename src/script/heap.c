/* Lua's allocator. */
#include "script/heap.h"

#include "script/error_reports.h"
#include "script/vm.h"

enum {
    /* When the world fills the cap, Lua must still be able to say so. */
    ROOM_FOR_ERRORS = 256 * 1024,
    MORE_CELLS_THAN_AT_FIRST = 4 * LUA_MINSTACK,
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

static void *allocate(void *context, void *block, size_t old_size, size_t new_size)
{
    Vm *vm = context;
    Memory *memory = vm->config->memory;
    if (!block) {
        old_size = 0; /* Lua passes the kind of object instead. */
    }
    bool is_stack = block && block == vm->heap.stack;
    size_t limit = memory->limit;
    if (limit != 0) {
        memory->limit += ROOM_FOR_ERRORS;
    }
    void *resized = mem_resize_sized(memory, block, old_size, new_size);
    memory->limit = limit;
    if (!resized && new_size > 0) {
        note_refusal(vm, block);
        return NULL;
    }
    vm->config->lua_bytes += new_size - old_size;
    if (is_stack) {
        vm->heap.stack = resized;
    }
    return resized;
}

static void *allocate_stack(void *context, void *block, size_t old_size, size_t new_size)
{
    Vm *vm = context;
    void *resized = allocate(vm, block, old_size, new_size);
    if (resized) {
        vm->heap.stack = resized;
    }
    return resized;
}

/* Lua doesn't say which block is its stack, but growing the stack allocates nothing else. */
static bool find_stack(Vm *vm, lua_State *lua)
{
    lua_setallocf(lua, allocate_stack, vm);
    bool grown = lua_checkstack(lua, MORE_CELLS_THAN_AT_FIRST);
    lua_setallocf(lua, allocate, vm);
    ASSERT(!grown || vm->heap.stack);
    return grown;
}

lua_State *heap_new_state(Vm *vm)
{
    lua_State *lua = lua_newstate(allocate, vm);
    if (lua && !find_stack(vm, lua)) {
        lua_close(lua);
        return NULL;
    }
    return lua;
}
