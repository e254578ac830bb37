/* A system's `each` as a kernel: making one, choosing one for a turn, and backing off when it
 * doesn't pay. */
#ifndef SCRIPT_COMPILER_VECTOR_KERNEL_CACHE_H
#define SCRIPT_COMPILER_VECTOR_KERNEL_CACHE_H

#include "ecs/turn.h"
#include "kernel/blocks/program.h"
#include "kernel/fused/fused.h"
#include "script/compiler/vector/uniforms.h"

enum {
    KERNEL_VARIANTS = 4,
    DT_INPUT = 0,
};

/* Something in the source that sends a lane to the VM. */
typedef struct BailNote {
    SourceLoc place;
    const char *reason;
} BailNote;

/* `each`, translated for one set of shapes. */
typedef struct Kernel {
    Arena arena;
    Arena scratch; /* For the translation. It is here so that an error from Lua can't lose it. */
    Uniforms uniforms;
    /* Beside compiled code it is a fused loop, and otherwise it runs by blocks. */
    FusedKernel *fused;
    Program *blocks;
    /* It is only for its notes, so it also goes where a string, a nil or an entity from outside
     * would lead if it had another value. */
    bool explores;
    bool is_whole;
    bool is_too_large;
    ARRAY(BailNote) notes;
} Kernel;

typedef struct KernelSet {
    Kernel variants[KERNEL_VARIANTS];
    Kernel explored;
    uint32_t translations;
    uint32_t backoff;      /* Turns to go without a kernel before trying again. */
    uint32_t last_backoff; /* It doubles while trying keeps failing. */
} KernelSet;

/* False if every lane would bail. */
static inline bool kernel_can_run(const Kernel *kernel)
{
    return kernel->fused || kernel->blocks;
}

/* False for compiled code on a processor without AVX2: blocks can't be run beside that. */
bool kernel_cache_is_usable(const Vm *vm);

/* A translation of the function on top of the stack that `explores`. */
const Kernel *kernel_cache_explore(lua_State *lua, KernelSet *kernels, Aspect aspect);

/* Visits the matches of the turn's cursor with the function on top of the stack. */
void kernel_cache_visit(lua_State *lua, KernelSet *kernels, Turn *turn);

/* The kernel for the function on top of the stack as things are now, with its uniforms pushed. */
Kernel *kernel_cache_choose(lua_State *lua, KernelSet *kernels, Aspect aspect);

/* With no state, for when that is about to be closed. */
void kernel_cache_evict(lua_State *lua, Kernel *kernel);

#endif
