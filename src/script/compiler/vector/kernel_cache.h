/* A system's `each` as a kernel: making one, choosing one for a turn, and resting when it doesn't
 * pay. */
#ifndef SCRIPT_COMPILER_VECTOR_KERNEL_CACHE_H
#define SCRIPT_COMPILER_VECTOR_KERNEL_CACHE_H

#include "ecs/turn.h"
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
    Program *program; /* NULL if every lane would bail. */
    bool is_whole;
    bool is_too_large;
    ARRAY(BailNote) notes;
} Kernel;

typedef struct KernelSet {
    Kernel variants[KERNEL_VARIANTS];
    uint32_t translations;
    uint32_t backoff;   /* Turns to leave to the VM before trying again. */
    uint32_t last_rest; /* It doubles while trying keeps failing. */
} KernelSet;

/* Fills an empty kernel from the function at that index, and leaves the stack as it was. */
void kernel_translate(lua_State *lua, int function, Aspect aspect, Kernel *kernel);

/* Visits the matches of the turn's cursor with the function on top of the stack. */
void visit_matches(lua_State *lua, KernelSet *kernels, Turn *turn);

/* The kernel for the function on top of the stack as things are now, with its uniforms pushed. */
Kernel *kernels_choose(lua_State *lua, KernelSet *kernels, Aspect aspect);

/* With no state, for when that is about to be closed. */
void kernel_free(lua_State *lua, Kernel *kernel);

/* Notes the standard functions that kernels can do, before any script can replace them. */
void open_intrinsics(lua_State *lua);

/* Says of the function on top of the stack that it changes nothing, and that it returns one value,
 * which no kernel's stores can change. */
void declare_look_up(lua_State *lua);

#endif
