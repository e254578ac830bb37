/* Calls from C: into compiled code where there is some, and else as Lua would make them. */
#ifndef SCRIPT_COMPILER_NATIVE_CALLS_H
#define SCRIPT_COMPILER_NATIVE_CALLS_H

#include "script/compiler/native/native.h"
#include "script/internals/layout.h"

/* Calls any value, whose arguments run up to the thread's top, as the VM's own instruction would.
 * The results then run up to the top. */
void calls_make(Native *native, LuaValue *function, int wanted);

/* The same, for an entry that can't take a call itself. Returns the number of results. */
int calls_make_for_entry(Native *native, LuaValue *function, int argument_count);

#endif
