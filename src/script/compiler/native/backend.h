/* The seam between the compiler and one kind of processor. Everything that knows an instruction, a
 * register or a calling convention is behind it. */
#ifndef SCRIPT_COMPILER_NATIVE_BACKEND_H
#define SCRIPT_COMPILER_NATIVE_BACKEND_H

#include "script/compiler/native/frames.h"
#include "x64/convention.h"

typedef struct Backend Backend;

/* Code that all of a state's functions share. */
typedef struct Routines {
    /* Runs a function's entry. `function` is its cell, which the arguments follow and the results
     * replace. Returns how many those are. */
    int(X64_CONVENTION *enter)(uintptr_t entry, LuaValue *function, int argument_count);
    uintptr_t call_through_c; /* An entry that does for anything. */
} Routines;

/* Sets the Native's `backend` and `routines`, and returns NULL; or else says why it can't. */
const char *backend_create(Native *native);
void backend_free(Backend *backend);

/* Gives an outermost frame its `entry`, guessing at types from a call that is about to be made.
 * False for lack of memory or of room for code. */
bool backend_compile_entry(Native *native, Frame *frame, const LuaValue *function,
                           int argument_count);

#endif
