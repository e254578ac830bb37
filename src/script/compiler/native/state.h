/* One Lua state's compiler. Compiled code has the addresses of these members. */
#ifndef SCRIPT_COMPILER_NATIVE_STATE_H
#define SCRIPT_COMPILER_NATIVE_STATE_H

#include "base/idmap.h"
#include "script/compiler/native/backend.h"
#include "script/compiler/native/built_ins.h"
#include "script/vm.h"

enum {
    CACHED_ENTRIES = 256,
    ENTRY_HASH_SHIFT = 7, /* A prototype is at least this many bits long. */
};

typedef struct CachedEntry {
    const LuaProto *proto;
    uintptr_t entry;
} CachedEntry;

struct Native {
    Vm *vm;
    lua_State *lua;
    LuaThread *thread;
    NativeProbe *probe; /* Or NULL. */
    Arena arena;        /* For all that the compiler keeps. */
    Backend *backend;
    Routines routines;
    BuiltIns built_ins;
    LuaValue vm_stub;
    ARRAY(Function *) functions;
    IdMap function_numbers; /* By prototype, from 1. */
    uint32_t loaded_chunk_count;
    ARRAY(Site *) sites;
    CachedEntry entries[CACHED_ENTRIES]; /* For calls whose function isn't known. */
    uintptr_t c_stack_floor;             /* Deeper calls are left to the VM, which needs none. */
    int64_t tick;
    uint32_t compilations; /* In that tick. */
    /* Of the `each` that is running. */
    Cursor cursor;
    double dt;
    uint64_t visits;
    bool is_profiling;
    uint32_t timings_open;   /* Slow paths that are being timed. */
    double compiled_seconds; /* In compiled code that those have called. */
    double clock_seconds;    /* What reading the clock adds to a timing. */
    LuaValue absent;         /* What a search finds for a key that a table lacks. */
};

/* The slots that a call needs, from its function's on. */
static inline int state_room_for(const LuaProto *proto)
{
    enum {
        ROOM_FOR_INLINING = 24
    };
    /* A vararg function's frame starts above its parameters, even those that it wasn't given. */
    int moved = proto->is_vararg ? proto->parameter_count : 0;
    return 1 + moved + proto->register_count + ROOM_FOR_INLINING + FRAME_SPARE;
}

#endif
