/* What compiled code calls when it has no faster way. Every value is then in Lua's stack. Each of
 * these pushes the site's frames, so it may raise, run the collector and call any function. */
#ifndef SCRIPT_COMPILER_NATIVE_SLOW_PATHS_H
#define SCRIPT_COMPILER_NATIVE_SLOW_PATHS_H

#include "script/compiler/native/frames.h"

enum {
    /* The instruction would fail, or is a rare case. It hasn't been started, and the VM, which
     * knows the variables' names, is to run it. */
    SLOW_NEEDS_VM = -1
};

/* Runs the instruction through Lua's functions. Returns a comparison's outcome, or else zero. It
 * takes no instruction that moves a value, jumps, calls or makes an object. */
int slow_instruction(Site *site);

/* Makes the site's call. */
void slow_call(Site *site);

/* Tries the direct path that is the site's `detail`, so that a profile can time it. */
bool slow_call_directly(Site *site);

/* Closes the upvalues and variables from the call's `function` slot up. */
void slow_close(Site *site);

/* Makes the table or the closure that the site's `detail` describes, after the collector's step. */
void *slow_new_object(Site *site);

/* As lua_call, where the VM would make the call itself and so not count it as one from C. */
void slow_call_on_vm(lua_State *lua, int argument_count, int wanted);

/* As Lua does when one of its own allocations fails. */
_Noreturn void slow_raise_out_of_memory(lua_State *lua);

#endif
