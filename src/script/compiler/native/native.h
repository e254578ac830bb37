/* The native compiler, as the rest of the script layer sees it. It runs Lua functions as machine
 * code on Lua's own stack, with the effects and the errors that the VM would give them.
 * docs/internals/compiler.md describes how. */
#ifndef SCRIPT_COMPILER_NATIVE_NATIVE_H
#define SCRIPT_COMPILER_NATIVE_NATIVE_H

#include "ecs/cursor.h"
#include "script/script.h"

#include <lua.h>

typedef struct Native Native;

/* For the tests that hold compiled code to the VM. Zero is each member's default. */
typedef struct NativeProbe {
    uint64_t instructions;   /* Counts those that ran compiled. */
    uint64_t countdown;      /* After this many instructions, the call goes on in the VM. */
    uint64_t exit_period;    /* The countdown's next value. */
    uint64_t stack_overruns; /* Counts those that relied on cells past the end of the stack. */
    uint32_t slow_period;    /* One instruction in this many takes its slowest path. */
} NativeProbe;

/* Gives the Vm its compiler, or else the reason why it has none. The libraries must be open, and
 * no script can have run. It may raise for lack of memory. */
void native_open(lua_State *lua);

/* Frees all the code. It takes NULL too. */
void native_free(Native *native);

/* Lets the functions of the chunk on top of the stack be compiled. If it `runs_once`, each of its
 * top-level locals is one variable for good. It may raise for lack of memory. */
void native_add_chunk(lua_State *lua, bool runs_once);

/* Comes before a system's turn, from the C frame that all of its calls are under. */
void native_begin_turn(Vm *vm);

/* As lua_call. */
void native_call(lua_State *lua, int argument_count, int result_count);

/* Whether that argument of the running C function is a function that could run compiled. */
bool native_takes_callback(lua_State *lua, int index);

/* If so, replaces it by one that Lua's library can call to have it run compiled. */
void native_prepare_callback(lua_State *lua, int index);

/* Is `pcall`, or `xpcall`, for a first argument that native_takes_callback. */
int native_protected_call(lua_State *lua, bool has_handler);

/* Calls the function at that index with each of the cursor's entities and `dt`. */
void native_each(lua_State *lua, int function, Cursor *cursor, double dt, uint64_t *visits);

/* Whether compiled code has no fast way to call the C function on top of the stack. */
bool native_calls_slowly(lua_State *lua);

/* Something at one line that compiled code leaves to Lua's own functions or to the VM. */
typedef struct SlowLine {
    SourceLoc place;
    const char *what;   /* Such as "joins strings". */
    const char *callee; /* If it calls a function by name. */
    bool leaves_for_vm;
    uint64_t runs;
    double seconds; /* Estimated from samples. */
} SlowLine;

typedef ARRAY(SlowLine) SlowLines;

/* Fills an empty list with those that have run while profiling, the costliest first. False when
 * memory ran out. */
bool native_list_slow_lines(const Vm *vm, SlowLines *lines);

/* For `breakpoint`: whether what called it is sure to go on in the VM. */
bool native_has_left_caller(lua_State *lua);

/* Whether the running function is the stub by which compiled code enters the VM. */
bool native_is_entering_vm(lua_State *lua);

#endif
